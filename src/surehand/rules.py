"""The kinds of action that cannot be undone, and the rules by which a person allows or denies some."""

from typing import Literal

Kind = Literal["delete", "send", "pay", "overwrite", "discard", "access", "install", "command", "other"]
Kinds = frozenset[Kind]
