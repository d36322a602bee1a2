"""For each kind of task, the steps that a planner would write. A template gets the task's sentence, and may look."""

from benchmarks.miniwob.templates import applications, clicking, forms, moving, reading  # noqa: F401
from benchmarks.miniwob.templates.hands import TEMPLATES, Hands, Stopped

__all__ = ["TEMPLATES", "Hands", "Stopped"]
