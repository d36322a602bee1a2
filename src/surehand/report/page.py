"""The page. Every text from the log reaches it through the template's escaping."""

import base64
import hashlib
import re
import time
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from surehand.report.lines import Log
from surehand.report.pictures import Album
from surehand.report.rounds import Round, rounds_of

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
"""With the two marks that would show a text backwards."""


def _printable(value: object) -> object:
    return _UNPRINTABLE.sub("�", value) if type(value) is str else value


def _duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _clock(moment: float, form: str = "%H:%M:%S") -> str:
    return time.strftime(form, time.localtime(moment))


def _pictures(rounds: list[Round]) -> list[str]:
    """The latest first, since a stop is at the end."""
    names: list[str | None] = []
    for each in rounds:
        for entry in each.entries:
            names += [entry.before, entry.line.pictures.get("after") if entry.line else None]
        names.append(each.final)
    return [name for name in reversed(names) if name]


def _asset(name: str) -> tuple[Markup, str]:
    """Its text, and how the Content-Security-Policy names it."""
    text = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return Markup(text), f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


@cache
def _template() -> Template:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"duration": _duration, "clock": _clock, "count": "{:,}".format}
    assets = {"style": _asset("report.css"), "early": _asset("early.js"), "script": _asset("report.js")}
    return templates.get_template("report.html", globals=assets)


def render(log: Log) -> str:
    rounds, now = rounds_of(log), time.time()
    album = Album(log, _pictures(rounds))
    return _template().render(log=log, task=log.folder.resolve().name, rounds=rounds, album=album, now=now)
