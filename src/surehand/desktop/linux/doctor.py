"""What this machine has and lacks for driving Linux applications."""

import os
import shutil
import subprocess
from contextlib import closing

from surehand.desktop.linux.desktop import WAYLAND, LinuxDesktop, is_wayland
from surehand.desktop.linux.packages import PACKAGES, install_command, locate
from surehand.desktop.linux.programs import Catalogue
from surehand.desktop.protocol import Finding
from surehand.errors import SurehandError
from surehand.settings import Settings

_SHOW_CONTROLS = (
    "Open them through Surehand, or run `gsettings set org.gnome.desktop.interface toolkit-accessibility true` and "
    "start them again. Chromium also needs --force-renderer-accessibility."
)


def examine() -> list[Finding]:
    own, private = _own_desktop(), _private_desktop()
    names = sorted(program.name for program in Catalogue(os.environ).applications())
    findings = [
        private,
        *own,
        Finding("Applications", bool(names), ", ".join(names) or "none is installed",
                install_command(["mousepad", "galculator"]), essential=False),
    ]  # fmt: skip
    if office := shutil.which("soffice"):
        plugin = os.path.realpath(office).removesuffix("soffice") + "libvclplug_gtk3lo.so"
        has = os.access(plugin, os.R_OK)
        detail = "shows its controls" if has else "shows no controls without its GTK 3 plug-in"
        findings.append(Finding("LibreOffice", has, detail, install_command(["libreoffice-gtk3"]), essential=False))
    if shutil.which("fc-list"):
        has = bool(subprocess.run(["fc-list", ":lang=zh"], capture_output=True, check=False).stdout)
        detail = "Chinese text can be drawn" if has else "Chinese text can be typed, but pictures show it as boxes"
        findings.append(Finding("Fonts", has, detail, install_command(["fonts-wqy-microhei"]), essential=False))
    return findings


def _private_desktop() -> Finding:
    if missing := [program for program in PACKAGES if not locate(program)]:
        cure = install_command(PACKAGES[program] for program in missing)
        return Finding("Private desktop", False, f"lacks {', '.join(missing)}", cure)
    try:
        LinuxDesktop(Settings.model_construct(), True, lambda: False).close()
    except SurehandError as problem:
        return Finding("Private desktop", False, str(problem))
    return Finding("Private desktop", True, "starts and stops")


def _own_desktop() -> list[Finding]:
    if is_wayland(os.environ):
        return [Finding("Your desktop", False, WAYLAND, essential=False)]
    try:
        with closing(LinuxDesktop(Settings.model_construct(), False, lambda: False)) as desktop:
            windows = [window for window in desktop.windows() if not window.ours and not window.dialog]
            blank = ", ".join(f'"{window.title}"' for window in windows if not _shows_controls(desktop, window.id))
    except SurehandError as problem:
        return [Finding("Your desktop", False, str(problem), essential=False)]
    findings = [Finding("Your desktop", True, f"X11 on {os.environ['DISPLAY']}, with the accessibility bus")]
    if blank:
        findings.append(Finding("Open windows", False, f"no controls show in {blank}", _SHOW_CONTROLS, essential=False))
    return findings


def _shows_controls(desktop: LinuxDesktop, window: int) -> bool:
    try:
        return bool(desktop.look(window).controls)
    except SurehandError:
        return False
