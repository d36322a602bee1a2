"""Small applications of several screens."""

import re
from collections.abc import Iterator
from itertools import islice

from benchmarks.miniwob.templates.forms import SUBMIT, complete
from benchmarks.miniwob.templates.hands import Hands, Stopped, first, parts, template
from benchmarks.miniwob.templates.reading import minutes
from surehand.screen import Control


def _after(hands: Hands, text: str, name: str) -> Iterator[Control]:
    """For each place where the text stands, the next control with this name."""
    armed = False
    for control in hands.browse():
        armed |= control.name == text
        if armed and control.name == name:
            armed = False
            yield control


@template(
    *("email-inbox", "email-inbox-noscroll", "email-inbox-delete", "email-inbox-important"),
    *("email-inbox-reply", "email-inbox-star-reply", "email-inbox-forward"),
)
def email(hands: Hands, said: str) -> None:
    sender, deed = parts(r"email by (\S+) and (?:click the )?(\w+)", said)
    hands.click(first(_after(hands, sender, deed if deed in ("star", "trash") else sender), "such email"))
    if deed == "reply":
        hands.do("Click Reply", "Type {} into the text area".format(*parts('(".+")', said)))
    elif deed == "forward":
        hands.do("Click Forward", 'Type "{}" into "to"'.format(*parts(r"to (\S+)\.$", said)))
    if deed in ("reply", "forward"):
        hands.do(f'Click "send {deed}"')


@template("social-media")
def post(hands: Hands, said: str) -> None:
    user, name = parts(r'(@\S+), click on the "(.+)"', said)
    plain = name in ("Reply", "Retweet", "Like")
    hands.click(first(_after(hands, user, name.lower() if plain else "more"), "such post"))
    if not plain:
        hands.do(f'Click "{name} {user}"' if name in ("Mute", "Block") else f'Click "{name}"')


@template("social-media-all", "social-media-some")
def posts(hands: Hands, said: str) -> None:
    name, count, user = parts(r'"(.+)" button on (\w+) posts? by (@\S+)', said)
    for button in islice(_after(hands, user, name.lower()), None if count == "all" else int(count)):
        hands.click(button)
    hands.do(SUBMIT)


@template("order-food")
def order(hands: Hands, said: str) -> None:
    if kind := re.search(r"Order (\d+) items that \w+ (.+)", said):
        plus = first(_after(hands, kind[2], "+"), "such dish")
        hands.do(*[f"Click [{plus.label}]"] * int(kind[1]))
    else:
        wanted, armed = {name.strip() for name in said.partition(": ")[2].split(",")}, False
        for control in hands.browse():
            armed |= control.name in wanted
            wanted.discard(control.name)
            if armed and control.name == "+":
                hands.click(control)
                armed = False
            if not (wanted or armed):
                break
        else:
            raise Stopped("A dish is not on the menu.")
    hands.do('Click "Order!"')


@template("phone-book")
def contact(hands: Hands, said: str) -> None:
    name, detail = parts(r"Find (\S+) in .* their (\w+)", said)
    while all(text.name != name for text in hands.texts()):
        hands.do('Click ">"')
    hands.click(hands.see("Hyperlink")[("phone", "email", "address").index(detail)])


@template("search-engine")
def search(hands: Hands, said: str) -> None:
    words, number = parts(r'enter "(.+?)" .* the (\d+)\w\w search', said)
    page, place = divmod(int(number) - 1, 3)
    hands.do(f'Type "{words}" into the text field', "Click the Search button", *[f'Click "{page + 1}"'] * bool(page))
    hands.click(hands.see("Hyperlink")[place])


@template("book-flight")
def flight(hands: Hands, said: str) -> None:
    best, start, end, month, day, year = parts(r"the (\w+) one-way .*from: (.+) to: (.+) on (\d+)/(\d+)/(\d+)", said)
    for field, place in (("From", start), ("To", end)):
        complete(hands, f'"{field}"', place, rf"\({place}\)" if place.isupper() else f"^{re.escape(place)}")
    hands.do(f'Select "{year}-{month}-{day}" in Departure Date', "Click Search")
    offers = list(hands.browse())
    buttons = [c.name for c in offers if c.name.startswith("Book flight")]
    durations = [minutes(c.name) for c in offers if re.fullmatch(r"\d+h \d+m", c.name)]
    measures = [int(name.partition("$")[2]) for name in buttons] if best == "cheapest" else durations
    hands.do(f'Click "{buttons[measures.index(min(measures))]}"')


@template("terminal")
def terminal(hands: Hands, said: str) -> None:
    ending = re.search(r"extension (\.\S+)", said)
    hands.do('Click "terminal"', "Press l, s, Enter")
    files = parts(r"\$ ls\n([^$]+)\nuser", hands.read("the page"))[0].split()
    if not (fitting := [name for name in files if (name.endswith(ending[1]) if ending else "." not in name)]):
        raise Stopped("There is no such file.")
    hands.do(f"Press r, m, Space, {', '.join(fitting[0])}, Enter")
