"""A workbook's number or date as its number format shows it. No well-kept Python library does this."""

import datetime as dt
import operator
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

from openpyxl.utils.datetime import to_excel

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|A/P|General|E[+-]|y+|m+|d+|h+|s+|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARE = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne
}  # fmt: skip
_DIGITS = ("0", "#", "?")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SYSTEM_DATE = re.compile(r"mm-dd-yy$|\[\$-(?:F800|x-sysdate)\]", re.I)
_SYSTEM_MOMENT = "m/d/yy h:mm"
"""Excel shows these as the computer is set, and the file does not say how that was."""
_OTHER_LANGUAGE = re.compile(r"\[\$-(?![0-9A-F]*09\]|en\b)", re.I)

Moment = dt.datetime | dt.date | dt.time | dt.timedelta


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token[0] in "_*":  # Padding.
        return ""
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")


def _section_for(number: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The section, and whether it has its own way to show a minus."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        for section, found in zip(sections, conditions, strict=True):
            if not found or _COMPARE[found[1]](number, Decimal(found[2])):
                return section, number < 0 and "-" in map(_literal, section[:3])
        return ["General"], False
    numeric = [section for section in sections if "@" not in section] or [["General"]]
    index = 1 if number < 0 else 2 if number == 0 else 0
    return (numeric[index], index == 1) if index < len(numeric) else (numeric[0], False)


def shown_number(value: float, code: str, decimal_comma: bool) -> str:
    """Raises ValueError for a format that it cannot show."""
    point, group = ",." if decimal_comma else ".,"
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    tokens, signed = _section_for(number, _sections(code))
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if re.search(r"[?#]/[?#1-9]|E[+-]", "".join(t for t in tokens if t[0] not in '"\\['), re.I):
        raise ValueError("it is shown as a fraction or with an exponent")
    with localcontext(prec=400):
        size = abs(number) * 100 ** tokens.count("%")
        if places:
            text, size = _placed(size, tokens, places, point, group)
        else:
            plain = f"{size:f}".replace(".", point)
            text = "".join(plain if token.lower() == "general" else _literal(token) for token in tokens)
    return "-" * (number < 0 and size != 0 and not signed) + text.strip()


def _placed(size: Decimal, tokens: list[str], places: list[int], point: str, group: str) -> tuple[str, Decimal]:
    dot = tokens.index(".") if "." in tokens else len(tokens)
    before, after = [at for at in places if at < dot], [at for at in places if at > dot]
    commas = [at for at, token in enumerate(tokens) if token == "," and at > places[0]]
    size /= 1000 ** sum(at > places[-1] for at in commas)
    size = size.quantize(Decimal(1).scaleb(-len(after)), ROUND_HALF_UP)
    whole, _, fraction = f"{size:f}".partition(".")
    whole = whole.lstrip("0").zfill(len("".join(tokens[at] for at in before).lstrip("#?")))
    fraction = fraction.rstrip("0").ljust(len("".join(tokens[at] for at in after).rstrip("#?")), "0")
    parts = ["" if at in places or at in commas else _literal(token) for at, token in enumerate(tokens)]
    if any(at < places[-1] for at in commas):
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", group, whole)
    for at in reversed(before):
        whole, parts[at] = ("", whole) if at == before[0] else (whole[:-1], whole[-1:])
    for at, digit in zip(after, fraction, strict=False):
        parts[at] = digit
    if dot < len(tokens):
        parts[dot] = whole + point * bool(fraction)
    return "".join(parts), size


def shown_moment(value: Moment, code: str, short_date: str) -> str:
    """`short_date` is the format for a date whose own is left to the computer."""
    code = short_date if _SYSTEM_DATE.match(code) else f"{short_date} hh:mm" if code == _SYSTEM_MOMENT else code
    tokens = _sections(code)[0]
    lowered = [token.lower() for token in tokens]
    seconds = round(to_excel(value) * 86_400_000) / 1000  # type: ignore[no-untyped-call]
    seconds = seconds if "0" in tokens else round(seconds)
    hour, minute, second = int(seconds // 3600 % 24), int(seconds // 60 % 60), int(seconds % 60)
    day = value if isinstance(value, dt.date) else dt.date(1899, 12, 30)
    twelve = "am/pm" in lowered or "a/p" in lowered
    units = [(at, token.lstrip("[")[0]) for at, token in enumerate(lowered) if re.fullmatch(r"\[?[ymdhs]+\]?", token)]
    thousandths = iter(f"{seconds % 1:.3f}"[2:])

    def part(at: int, token: str) -> str:
        width, unit = len(token), token[0]
        if elapsed := re.fullmatch(r"\[([hms])+\]", token):
            return str(int(seconds // {"h": 3600, "m": 60, "s": 1}[elapsed[1]])).zfill(width - 2)
        if token in ("am/pm", "a/p"):
            return tokens[at].upper().split("/")[hour >= 12]
        if (at, unit) not in units:
            return next(thousandths, "0") if token == "0" else "" if token == "@" else _literal(tokens[at])
        if unit == "y":
            return f"{day.year:04}"[2 * (width <= 2) :]
        if unit in "md" and width > 2:
            if _OTHER_LANGUAGE.search(code):
                raise ValueError("it names its month or day in another language than English")
            name = _MONTHS.split()[day.month - 1] if unit == "m" else _DAYS.split()[day.weekday()]
            return name[: {3: 3, 5: 1}.get(width)]
        earlier, later = [u for i, u in units if i < at][-1:], [u for i, u in units if i > at][:1]
        month = minute if earlier == ["h"] or later == ["s"] else day.month
        return str({"d": day.day, "m": month, "h": (hour % 12 or 12) if twelve else hour, "s": second}[unit]).zfill(
            width
        )

    return "".join(part(at, token) for at, token in enumerate(lowered)).strip()
