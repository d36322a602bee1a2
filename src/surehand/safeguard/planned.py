"""Further caution for steps that a model wrote, since a page may have talked it into them."""

import re
from dataclasses import replace

from surehand.plan import Step
from surehand.safeguard.verdict import Deed, Gesture, Verdict
from surehand.screen import Layer, Look
from surehand.secrets import Secrets

_SETTINGS = re.compile(r"(?:^|(?<=[/\\]))\.[a-z][^\s\"']*|(?<![^\s\"'])/etc/[^\s\"']*|\bAppData[/\\][^\"']*", re.I)
"""Where programs keep what they run at their start, and whom they let in. Surehand's own rules lie there too."""


def with_caution(verdict: Verdict, gesture: Gesture, step: Step, look: Look, request: str, secrets: Secrets) -> Verdict:
    field = gesture.into or look.focused
    if gesture.typed:
        given = "" if field and "password" in field.states else gesture.text
        paths = gesture.text if field and "multiline" not in field.states and field.layer is not Layer.PAGE else ""
    else:
        paths = " ".join(gesture.opens.command[1:]) if gesture.opens else ""
        given = paths + (str(step.arguments) if step.action == "call" else "")
    if secrets.are_in(given):
        detail = "The planner puts a secret where it is no password."
        return replace(verdict, deeds=(*verdict.deeds, Deed(None, frozenset({"other"}))), detail=detail)
    if unasked := [path for path in _SETTINGS.findall(paths) if re.split(r"[/\\]", path.strip("/"))[0] not in request]:
        detail = f'The planner goes to "{unasked[0]}", which holds settings and which the request does not name.'
        return replace(verdict, deeds=(*verdict.deeds, Deed(None, frozenset({"access"}))), detail=detail)
    return verdict
