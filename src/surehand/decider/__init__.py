"""The decider: which control, and is the result there. It is never asked what to do next."""

from surehand.decider.protocol import NONE, Decider, Decision, Question

__all__ = ["NONE", "Decider", "Decision", "Question"]
