"""Tasks whose answer stands on the page."""

import re
from collections.abc import Callable

from benchmarks.miniwob.templates.forms import SUBMIT
from benchmarks.miniwob.templates.hands import Hands, Stopped, first, parts, quoted, template


def _blank(hands: Hands) -> str:
    """The field for the answer stands before or after the areas that hold the question."""
    return f"the {'first' if 'multiline' in hands.see('Edit', 'Spinner')[-1].states else 'last'} text field"


def _answer(hands: Hands, text: object) -> None:
    hands.do(f"Type {quoted(str(text))} into {_blank(hands)}", SUBMIT)


def _all_text(hands: Hands) -> str:
    return " ".join([*(c.name for c in hands.texts()), *(c.name for c in hands.see("Edit", "Spinner"))])


@template("copy-paste", "copy-paste-2")
def copy(hands: Hands, said: str) -> None:
    which = re.search(r"\d\w\w", said)
    area = f"the {which[0] if which else 'first'} text area"
    hands.do(f"Click {area}", "Press Ctrl+A, Ctrl+C", f"Click {_blank(hands)}", "Press Ctrl+V", SUBMIT)


@template("find-word")
def word(hands: Hands, said: str) -> None:
    _answer(hands, re.findall(r"\w+", _all_text(hands))[int(*parts(r"(\d+)", said)) - 1])


@template("scroll-text")
def last_word(hands: Hands, said: str) -> None:
    _answer(hands, re.findall(r"\w+", hands.read("the text area"))[0 if "first" in said else -1])


@template("text-transform")
def letters(hands: Hands, said: str) -> None:
    _answer(hands, _all_text(hands).replace(" ", ""))


@template("read-table")
def table(hands: Hands, said: str) -> None:
    _answer(hands, dict(hands.read("the table"))[parts("value of (.+) into", said)[0]])


@template("read-table-2")
def table_to_form(hands: Hands, said: str) -> None:
    rows = dict(hands.read("the table"))
    hands.do(*(f'Type "{rows[c.name]}" into the "{c.name}" field' for c in hands.see("Edit")), SUBMIT)


@template("simple-arithmetic")
def arithmetic(hands: Hands, said: str) -> None:
    one, sign, other = parts(r"(-?\d+) ([-+x]) (-?\d+)", _all_text(hands))
    _answer(hands, {"+": int.__add__, "-": int.__sub__, "x": int.__mul__}[sign](int(one), int(other)))


@template("simple-algebra")
def algebra(hands: Hands, said: str) -> None:
    one, sign, other, result = parts(r"(\w+) ([-+]) (\w+) = (-?\d+)", _all_text(hands))
    way = 1 if sign == "+" else -1
    _answer(hands, int(result) - way * int(other) if one == "x" else way * (int(result) - int(one)))


@template("guess-number")
def guess(hands: Hands, said: str) -> None:
    low, high = map(int, parts(r"(\d+)-(\d+)", said))
    while low <= high:
        middle = (low + high) // 2
        hands.do(f'Type "{middle}" into the spinner', SUBMIT)
        if not (hint := re.search("higher|lower", _all_text(hands))):
            return
        low, high = (middle + 1, high) if hint[0] == "higher" else (low, middle - 1)
    raise Stopped("No number fits the hints.")


@template("generate-number")
def generate(hands: Hands, said: str) -> None:
    kind, limit = parts(r"(less|greater|odd|even)\D*(\d*)", said)
    tests: dict[str, Callable[[int], bool]] = {
        "less": lambda number: number < int(limit),
        "greater": lambda number: number > int(limit),
        "odd": lambda number: number % 2 == 1,
        "even": lambda number: number % 2 == 0,
    }
    for _ in range(50):
        hands.do("Click Generate")
        if tests[kind](int(*parts(r"(\d+)", _all_text(hands)))):
            return hands.do(SUBMIT)
    raise Stopped("No such number came.")


@template("odd-or-even")
def parity(hands: Hands, said: str) -> None:
    numbers = [int(c.name) for c in hands.texts()]
    rows = zip(("first", "second", "third"), numbers, strict=True)
    hands.do(*(f"Click the {row} {'Odd' if number % 2 else 'Even'} button" for row, number in rows), SUBMIT)


@template("find-greatest")
def greatest(hands: Hands, said: str) -> None:
    cards, numbers = [c.box for c in hands.see("Button") if "card" in c.name], []
    for card in cards:
        hands.do("Click at {}, {}".format(*card.centre))
        numbers.append(int(first((c for c in hands.texts() if card.holds(*c.box.centre)), "number").name))
    if (best := cards[numbers.index(max(numbers))]) != cards[-1]:
        hands.do("Click at {}, {}".format(*best.centre))
    hands.do(SUBMIT)


def minutes(duration: str) -> int:
    hours, rest = parts(r"(\d+)h (\d+)m", duration)
    return 60 * int(hours) + int(rest)


@template("buy-ticket")
def ticket(hands: Hands, said: str) -> None:
    controls = hands.see()
    buttons = [c for c in controls if c.name.startswith("Book")]
    durations = [minutes(c.name) for c in controls if re.fullmatch(r"\d+h \d+m", c.name)]
    measures = durations if "duration" in said else [int(c.name.partition("$")[2]) for c in buttons]
    hands.click(buttons[measures.index((min if re.search("cheapest|shortest", said) else max)(measures))])
