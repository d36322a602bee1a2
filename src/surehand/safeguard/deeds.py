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
VERBS = {
    "delete": _verb(
        "delete",
        access=f"member {_GUARDS}",
        install="software",
        discard="changes",
        delete=f"member key software changes {_STORES}",
    ),
    "remove": _verb(
        "delete",
        access=f"member {_GUARDS}",
        install="software",
        delete=f"member key software {_STORES}",
        spares="loose",
    ),
    "clear": _verb("", "delete", discard="changes", delete=_STORES, spares="loose"),
    "reset": _verb(
        "", "overwrite", access=f"secret {_GUARDS}", discard="changes", delete=_STORES, overwrite=f"defaults {_STORES}"
    ),
    "send": _verb(
        "send", pay="money order price", delete="bin", access="right role invitation public", send="invitation public"
    ),
    "share": _verb("send access", pay="money"),
    "reply": _verb(),
    "request": _verb("send", pay="funds"),
    "pay": _verb("pay"),
    "transfer": _verb("pay", access="role right account", send="file message data"),
    "subscribe": _verb("pay", send="message"),
    "overwrite": _verb("overwrite"),
    "replace": _verb("overwrite", access="key secret"),
    "restore": _verb(overwrite="version defaults device", discard="changes"),
    "discard": _verb("discard", delete="file data bin", discard="file data", overwrite="version"),
    "undo": _verb(discard="everything", other="money order"),
    "grant": _verb("access", pay="money price", access=f"member account {_GUARDS}"),
    "install": _verb("install"),
    "update": _verb(install="software device now everything", access=f"secret {_GUARDS}", pay="plan"),
    "upgrade": _verb("install pay", install="software device", pay="plan price", access="role"),
    "run": _verb("command", pay="money order", install="installer"),
    "commit": _verb("other", pay="price", delete="service", other="service"),
    "merge": _verb("other"),
    "sign": _verb("other"),
    "cancel": _verb(
        "",
        "other",
        delete="account event",
        discard="changes",
        access="right invitation key",
        other="money order plan account event contract",
    ),
    "close": _verb(delete="account", other="books plan contract"),
    "leave": _verb(access="group", other="plan contract"),
    "approve": _verb("other", pay="money price", access=f"member device {_GUARDS}"),
    "stop": _verb(other="plan money order contract service event books", access=f"sharing member account {_GUARDS}"),
    "disable": _verb(access=f"sharing member account secret {_GUARDS}", other="plan service"),
    "enable": _verb(access=f"sharing member account {_GUARDS}", pay="plan price", command="script", install="software"),
    "lock": _verb(other="books", access="account member device"),
    "confirm": _verb(
        pay=f"{_PURCHASES} funds price",
        other="contract books",
        access=f"invitation {_GUARDS}",
        send="filing",
        discard="loss",
    ),
    "accept": _verb(pay=f"{_PURCHASES} price", other="contract filing", access=f"invitation {_GUARDS}"),
    "start": _verb(pay="money plan price", command="script", install="installer", send="broadcast"),
    "make": _verb(pay="money order funds price", access=f"sharing {_GUARDS}", send="broadcast", other="forever"),
    "add": _verb(pay="funds", access="member right role key", install="software store"),
    "create": _verb(access="key public invitation sharing", send="filing"),
    "change": _verb(access=f"secret sharing {_GUARDS}", pay="plan"),
    "get": _verb(pay="price plan", install="installer software"),
    "move": _verb(delete="bin", pay="funds"),
    "apply": _verb(install="installer", command="script", access="right role", send="vacancy"),
    "save": _verb(access="right public"),
    "keep": _verb(overwrite="side"),
    "load": _verb(),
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
