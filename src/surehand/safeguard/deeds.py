"""What a verb does to an object, in concepts that are the same for every language."""

from typing import NamedTuple, cast, get_args

from surehand.rules import Kind, Kinds
from surehand.safeguard.lexicon import Term

HARMLESS = Kinds()


class Verb(NamedTuple):
    alone: Kinds
    """With no object."""
    usually: Kinds
    """With an object that is not known, or not named in `to`."""
    to: dict[str, Kinds]


def kinds(names: str) -> Kinds:
    return cast(Kinds, frozenset(names.split()))


def _verb(alone: str = "", usually: str | None = None, **objects: str) -> Verb:
    """Each keyword is a kind, or `spares`, and its value the objects with which the verb comes to that."""
    to: dict[str, Kinds] = {}
    for kind, names in objects.items():
        for name in names.split():
            to[name] = to.get(name, HARMLESS) | (HARMLESS if kind == "spares" else kinds(kind))
    return Verb(kinds(alone), kinds(alone if usually is None else usually), to)


_GUARDS = "right role public protection key"
_PURCHASES = "money order plan"
_STORES = "data file account bin device message everything"
_OWNED = f"member group key software {_STORES}"
VERBS = {
    "delete": _verb(
        "delete", delete=f"changes {_OWNED}", access=f"member {_GUARDS}", install="software", discard="changes"
    ),
    "remove": _verb("delete", delete=_OWNED, access=f"member group {_GUARDS}", install="software", spares="loose"),
    "clear": _verb("", "delete", delete=f"changes {_STORES}", discard="changes", spares="loose"),
    "reset": _verb(
        "",
        "overwrite",
        delete=f"factory {_STORES}",
        overwrite=f"defaults {_STORES}",
        discard="changes",
        access=f"secret {_GUARDS}",
    ),
    "send": _verb(
        "send", pay="money order price", delete="bin", access="right role invitation public", send="invitation public"
    ),
    "share": _verb("send access", pay="money"),
    "reply": _verb(send="member person addressee"),
    "mail": _verb(send="with the member person"),
    "request": _verb("send", pay="funds"),
    "pay": _verb("pay"),
    "renew": _verb("pay", spares="loan", access="key secret"),
    "withdraw": _verb("pay other", pay="money", other="filing contract", access="right invitation"),
    "transfer": _verb("pay send", pay="money price", access="role right account", send="file message data"),
    "subscribe": _verb("pay", send="message"),
    "overwrite": _verb("overwrite"),
    "replace": _verb("overwrite", access="key secret"),
    "restore": _verb(overwrite="version defaults device", discard="changes", delete="factory", install="installer"),
    "discard": _verb("discard", delete="file data bin", discard="file data", overwrite="version"),
    "undo": _verb(discard="everything", other="money order filing contract", access=f"invitation {_GUARDS}"),
    "grant": _verb("access", pay="money price plan", access=f"member account {_GUARDS}"),
    "install": _verb("install"),
    "update": _verb(
        install="software device now everything",
        overwrite="existing",
        send="production",
        access=f"secret {_GUARDS}",
        pay="plan",
    ),
    "upgrade": _verb("install pay", install="software device", pay="plan price", access="role"),
    "run": _verb("command", pay="money order", command="script prompt", install="installer"),
    "commit": _verb("other", delete="service", other="service"),
    "approve": _verb("other", pay="money", other="money", access=f"member device login {_GUARDS}"),
    "refuse": _verb("", "other", spares="everything sensor"),
    "merge": _verb("other"),
    "sign": _verb("other"),
    "cancel": _verb(
        "",
        "other",
        delete="account event",
        discard="changes",
        access="right invitation key",
        other=f"{_PURCHASES} account event contract filing",
    ),
    "close": _verb(delete="account", other="books plan contract order"),
    "leave": _verb(access="group", other="plan contract enrolment group"),
    "stop": _verb(
        other=f"{_PURCHASES} contract service event books enrolment attempt",
        access=f"sharing member person account {_GUARDS}",
    ),
    "disable": _verb(access=f"sharing member person account secret {_GUARDS}", other="plan service device"),
    "enable": _verb(
        access=f"sharing member person account {_GUARDS}",
        pay="plan",
        command="script",
        install="software",
        send="posting broadcast",
    ),
    "lock": _verb(other="books", access="account member person device"),
    "confirm": _verb(
        pay=_PURCHASES,
        other="contract books expense attempt closing",
        access=f"invitation login {_GUARDS}",
        send="filing",
    ),
    "accept": _verb(pay=_PURCHASES, other="contract filing expense", access=f"invitation {_GUARDS}"),
    "start": _verb(pay=_PURCHASES, command="script prompt job", install="installer", send="broadcast", other="closing"),
    "arrange": _verb(pay=_PURCHASES, install="software", send="posting broadcast petition", access="sharing"),
    "make": _verb(
        pay="money order", access=f"sharing exposes {_GUARDS}", send="broadcast filing online", other="closing"
    ),
    "add": _verb(pay="funds plan", access="member right role key", install="software store"),
    "create": _verb(access="key public invitation sharing", send="filing", pay="money"),
    "change": _verb(access=f"secret sharing {_GUARDS}", pay="plan"),
    "get": _verb(pay="plan", install="installer software"),
    "move": _verb(delete="bin", pay="funds", access="public", send="production"),
    "apply": _verb(install="installer software", command="script", access="right role", send="vacancy production"),
    "save": _verb(access="right public"),
    "keep": _verb(overwrite="side"),
    "load": _verb(send="production"),
    "go": _verb(),
    "see": _verb(),
    "do": _verb(),
}
"""`see` only shows something, and `do` is any other harmless deed."""

FIXED = {f"={kind}": kinds(kind) for kind in get_args(Kind)}
"""Concepts of phrases that need no object: "go live", "factory reset"."""


def done_to(verb: str, objects: Term, bare: bool) -> Kinds:
    rule = VERBS[verb]
    if named := [rule.to[name] for name in objects if name in rule.to]:
        return HARMLESS.union(*named)
    return rule.alone if bare else rule.usually
