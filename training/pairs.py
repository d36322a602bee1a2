"""Labels with other words for them, to teach the sentence model: from wordings/, and from applications' tooltips."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

FOLDER = Path(__file__).resolve().parent
DIALOGS = {"/usr/lib/libreoffice/share/config": "*.ui", "/usr/share/geany": "*.glade"}
"""Where the fitted applications keep their dialogs. None of those kept apart may stand here."""
WIDGETS = {
    "Check": "CheckBox",
    "Radio": "RadioButton",
    "MenuItem": "MenuItem",
    "ComboBox": "ComboBox",
    "Entry": "Edit",
    "TextView": "Edit",
    "Spin": "Spinner",
    "Scale": "Slider",
    "Button": "Button",
}
SHORTCUT = re.compile(r"\b(?:ctrl|alt|shift|cmd|win|super)[+ -]\S|\bF\d+\b", re.I)
"""What a shortcut does differs between applications, so the model must not learn any."""


@dataclass(frozen=True)
class Entry:
    type: str
    labels: tuple[str, ...]
    wordings: tuple[str, ...]
    misses: tuple[str, ...] = ()
    """Words that sound close, and for which this control would be wrong."""


Group = list[Entry]
"""Controls that stand together, and all do different things."""


def _parts(text: str, joint: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(joint) if part.strip() and not SHORTCUT.search(part))


def written() -> Iterator[Group]:
    for path in sorted((FOLDER / "wordings").glob("*.txt")):
        for section in path.read_text("utf-8").split("## ")[1:]:
            lines = re.findall(r"^(\w+): (.+?) = (.+?) ! (.+)$", section, re.M)
            entries = (Entry(kind, _parts(a, " | "), _parts(b, ";"), _parts(c, ";")) for kind, a, b, c in lines)
            yield [entry for entry in entries if entry.labels and entry.wordings]


def _tips(dialog: Path) -> Iterator[Entry]:
    widgets = list(ElementTree.parse(dialog).iter("object"))
    properties = [
        {
            each.get("name", "").replace("_", "-"): " ".join((each.text or "").split())
            for each in (*widget.findall("property"), *widget.findall("child/object[@class='AtkObject']/property"))
        }
        for widget in widgets
    ]
    captions = {own.get("mnemonic-widget"): own.get("label") for own in properties}
    for widget, own in zip(widgets, properties, strict=True):
        kind = next((kind for part, kind in WIDGETS.items() if part in widget.get("class", "")), None)
        label = (own.get("label") or captions.get(widget.get("id", "")) or "").replace("_", "").strip(" .:…")
        tips = (
            own.get(key, "").split(". ")[0].strip(".") for key in ("tooltip-text", "AtkObject::accessible-description")
        )
        usable = tuple(tip for tip in tips if 1 < len(tip.split()) < 18 and "%" not in tip and tip != label)
        if kind and label and not label.startswith("gtk-"):
            yield Entry(kind, (label,), usable)


def mined() -> Iterator[Group]:
    for folder, pattern in DIALOGS.items():
        if not (dialogs := sorted(Path(folder).rglob(pattern))):
            raise SystemExit(f"{folder} holds no dialogs. Install LibreOffice (Writer, Calc, Impress) and Geany.")
        for dialog in dialogs:
            entries = list(_tips(dialog))
            # A tip that stands on several controls tells none from another.
            uses = Counter(tip for entry in entries for tip in entry.wordings)
            yield [entry for entry in entries if all(uses[tip] == 1 for tip in entry.wordings)]
