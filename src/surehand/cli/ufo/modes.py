"""UFO's modes that take a plan file, or a folder of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from surehand.cli.running import connect, exit_code, print_json, report
from surehand.cli.terminal import Terminal, console, plain
from surehand.cli.ufo.follower import Follower
from surehand.cli.ufo.status import Status
from surehand.documents import lower_keys, read_file
from surehand.errors import Cancelled, UsageError
from surehand.events import Result
from surehand.settings import Settings
from surehand.trace import check_task_name
from surehand.ufo.plans import UfoPlan, read_ufo_plan


@dataclass(frozen=True)
class Plans:
    settings: Settings
    by_task: bool
    """batch_normal, and not follower."""
    task: str
    private: bool
    yes: bool
    as_json: bool

    def run(self, path: Path) -> int:
        terminal = Terminal(console(self.as_json))
        if path.is_dir():
            return self._folder(Status(path), terminal)
        plan = self._load(path)
        return report(lambda: self._follow(plan, terminal), terminal, self.as_json, resumable=False)

    def _load(self, file: Path) -> UfoPlan:
        document, has_model = read_file(file), self.settings.has_model
        fields = lower_keys(document) if isinstance(document, Mapping) else {"steps": document or []}
        plan = read_ufo_plan(fields, str(file), self.by_task, has_model)
        if not has_model:
            return plan.without_a_model("To have a model take it, set one with --model PROVIDER:MODEL or --config.")
        if not all(step.action for step in plan.steps):
            from surehand.agents import build_model

            build_model(self.settings)
        return plan

    def _follow(self, plan: UfoPlan, terminal: Terminal) -> Result:
        # A request here is one step of a plan, and means nothing by itself.
        settings = self.settings.model_copy(update={"learn": False, "replay": False})
        with connect(settings, self.private, terminal) as session:
            return Follower(session, terminal, self.settings.has_model, self.yes, self.task).follow(plan)

    def _folder(self, status: Status, terminal: Terminal) -> int:
        waiting = {file.stem: self._load(file) for file in status.plans if not status.finished[file.stem]}
        for name in waiting:
            check_task_name(name)
        status.save(UsageError)
        say, logs = console(self.as_json).print, self.settings.logs and self.settings.logs / self.task
        settings = self.settings.model_copy(update={"logs": logs})
        results: dict[str, Result] = {}
        refusals: list[UsageError] = []
        with terminal.interruptible():
            for name, plan in waiting.items():
                if terminal.cancelled:
                    results[name] = _failed("The run was interrupted.")
                    break
                say(plain(f"\n{name}", "bold"))
                try:
                    results[name] = replace(self, settings=settings, task=name)._follow(plan, terminal)
                except UsageError as problem:
                    refusals.append(problem)
                    results[name] = _failed(str(problem))
                status.finished[name] = results[name].finished
                status.save()
                terminal.show_result(results[name], "")
                if (results[name].error or "").startswith(str(Cancelled()).rstrip(".")):  # As by the stop key.
                    break
        if refusals and len(refusals) == len(results):
            raise refusals[0]
        done = sum(status.finished[file.stem] for file in status.plans)
        say(
            plain(f"\n{done} of {len(status.plans)} plans have finished. {status.file} keeps those from running again.")
        )
        whole = next((result for result in results.values() if not result.finished), Result(finished=True))
        if self.as_json:
            print_json(whole.to_json() | {"plans": {name: result.to_json() for name, result in results.items()}})
        return exit_code(whole)


def _failed(reason: str) -> Result:
    return Result(finished=False, saw={"reason": reason}, error=reason)
