"""What applications need in order to show their controls, and the fresh profile that they get on a private desktop."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from surehand.desktop.linux.keeper import MARK

ACCESSIBLE = {
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
    "QT_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "SAL_USE_VCLPLUGIN": "gtk3",
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
}
_CHROMIUMS = ("chromium", "google-chrome", "chrome", "microsoft-edge", "brave", "vivaldi")
_CHROMIUM_PREFERENCES = {
    # Each of these bubbles would take the input that is meant for the page.
    "credentials_enable_service": False,
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    "translate": {"enabled": False},
    "browser": {"custom_chrome_frame": False},
}
_FIREFOX_PREFERENCES = {
    "browser.aboutwelcome.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "signon.rememberSignons": False,
    "termsofuse.bypassNotification": True,
}
_LIBREOFFICE_PREFERENCES = (
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
    ("Office.Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments", "AutoCheckEnabled", "false"),
    # What is typed must arrive as it was written.
    ("Office.Writer/AutoFunction/Format/ByInput", "Enable", "false"),
    ("Office.Writer/AutoFunction/Completion", "Enable", "false"),
    ("Office.Calc/Input", "AutoInput", "false"),
    *(
        ("Office.Common/AutoCorrect", option, "false")
        for option in (
            *("UseReplacementTable", "TwoCapitalsAtStart", "CapitalAtStartSentence", "ChangeUnderlineWeight"),
            *("SetInetAttribute", "ChangeDash", "ReplaceSingleQuote", "ReplaceDoubleQuote"),
        )
    ),
)


def data_home(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def config_home(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def data_folders(environment: Mapping[str, str]) -> list[Path]:
    shared = environment.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return [data_home(environment), *map(Path, shared.split(":"))]


def create(folder: Path, environment: Mapping[str, str]) -> None:
    """Lay out a fresh profile. The user's files, fonts and wastebasket stay theirs."""
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop>'
        "</item>"
        for path, name, value in _LIBREOFFICE_PREFERENCES
    )
    files = {
        "config/libreoffice/4/user/registrymodifications.xcu": (
            f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
        ),
        "chromium/Default/Preferences": json.dumps(_CHROMIUM_PREFERENCES),
        "firefox/user.js": "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in _FIREFOX_PREFERENCES.items()),
        # Thunar's icon view shows no files to accessibility.
        "config/xfce4/xfconf/xfce-perchannel-xml/thunar.xml": (
            '<channel name="thunar" version="1.0">'
            '<property name="last-view" type="string" value="ThunarDetailsView"/></channel>'
        ),
        "config/gtk-3.0/settings.ini": "[Settings]\ngtk-enable-animations=false\ngtk-cursor-blink=false\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for name in ("user-dirs.dirs", "mimeapps.list"):
        if (config_home(environment) / name).is_file():
            shutil.copy(config_home(environment) / name, folder / "config")
    for name in ("data", "tmp"):
        (folder / name).mkdir()
    # A wastebasket inside the profile would be emptied with it.
    if os.access(Path.home(), os.W_OK):
        (data_home(environment) / "Trash").mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("Trash", "fonts"):
        (folder / "data" / name).symlink_to(data_home(environment) / name)


def with_profile(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment for an application."""
    result = {name: value for name, value in environment.items() if name != "NO_AT_BRIDGE"} | ACCESSIBLE
    if folder := environment.get(MARK):
        result |= {f"XDG_{kind.upper()}_HOME": f"{folder}/{kind}" for kind in ("config", "data", "state")}
        result["TMPDIR"] = f"{folder}/tmp"
        result["XDG_DATA_DIRS"] = ":".join(map(str, data_folders(environment)))
    return result


def with_arguments(
    command: Sequence[str], environment: Mapping[str, str], settings: Mapping[str, Sequence[str]]
) -> list[str]:
    """The command line for an application, with the user's own `launch_arguments`."""
    program, folder = Path(command[0]).name, environment.get(MARK)
    added = []
    if program.startswith(_CHROMIUMS):
        added += ["--force-renderer-accessibility", "--ozone-platform=x11"]
        if os.geteuid() == 0:  # Chromium refuses to start its sandbox as root.
            added += ["--no-sandbox", "--test-type"]
        if folder:
            added += [f"--user-data-dir={folder}/chromium", "--no-first-run", "--no-default-browser-check"]
            added += ["--password-store=basic", "--disable-background-networking", "--disable-component-update"]
            added += ["--disable-sync", "--disable-gpu", "--disable-smooth-scrolling", "--start-maximized"]
    elif program.startswith("firefox") and folder:
        added += ["--profile", f"{folder}/firefox"]
    elif program.startswith(("libreoffice", "soffice", "lowriter", "localc", "loimpress")):
        added += ["--nologo", "--norestore"] if folder else ["--nologo"]
    return [command[0], *added, *settings.get(program, ()), *command[1:]]
