"""A last judgement of the whole request, from a fresh look."""

from dataclasses import replace

from surehand.actions.move import settled_look
from surehand.agents import briefing
from surehand.agents.replies import Evaluation
from surehand.agents.work import Work
from surehand.events import Judged, Result
from surehand.trace.marks import image_of

_MOST_WINDOWS = 4


def evaluated(work: Work, result: Result) -> Result:
    """It can take "finished" away, and never gives it."""
    run = work.run
    used = [window.id for window in run.desktop.windows() if window.id in (*run.earlier, run.window)]
    looks = [run.secrets.hide(settled_look(run.desktop, window)) for window in used[-_MOST_WINDOWS:]]
    prompt = briefing.for_evaluation(work.request, work.history, run, looks, result.comment)
    pictures = {"the desktop": image_of(run.camera.take(None))} if work.sees("evaluation") else {}
    reply, _ = work.ask("evaluation", Evaluation, prompt, pictures, lambda _: None)
    work.emit(Judged(reply.complete, reply.reason))
    if reply.complete == "no":
        return replace(result, finished=False, saw={"reason": f"The evaluation found it not done: {reply.reason}"})
    return result
