"""The `surehand_desktop` fixture. Every pytest run loads this file, so it imports the rest of the package late."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import surehand

if TYPE_CHECKING:
    from surehand.files import PlanSource


class Desktop:
    """As a Session, except that a run which stops fails the test, unless it is given `check=False`."""

    def __init__(self, session: surehand.Session, task: str) -> None:
        self._session, self._task = session, task
        self.look = session.look
        self.logs: Path | None = None

    def run(
        self, request: str, inputs: Mapping[str, object] | None = None, *, check: bool = True, **options: Any
    ) -> surehand.Result:
        __tracebackhide__ = True
        options.setdefault("task", self._task)
        return self._checked(self._session.run(request, inputs, **options), check)

    def run_plan(
        self, plan: PlanSource, inputs: Mapping[str, object] | None = None, *, check: bool = True, **options: Any
    ) -> surehand.Result:
        __tracebackhide__ = True
        options.setdefault("task", self._task)
        return self._checked(self._session.run_plan(plan, inputs, **options), check)

    def _checked(self, result: surehand.Result, check: bool) -> surehand.Result:
        __tracebackhide__ = True
        self._task, self.logs = result.logs.name if result.logs else self._task, result.logs
        if check and not result.finished:
            pytest.fail(_stop(result))
        return result


_DESKTOP = pytest.StashKey[Desktop]()


def _stop(result: surehand.Result) -> str:
    step, saw = result.stopped_at, result.saw or {}
    where = f" at step {step['number']}, {step['instruction']}" if step else ""
    lines = [f"Stopped{where}: {result.needs_confirmation or saw.get('reason') or result.error}"]
    lines += [f"The window: {saw['window']['title']}"] if saw.get("window") else []
    lines += [f"On the screen: {alert}" for alert in saw.get("alerts", ())]
    lines += [f'{near["probability"]:.2f} {near["type"]} "{near["name"]}"' for near in saw.get("candidates", ())]
    lines += [f"It offers: {', '.join(saw['offered'])}"] if saw.get("offered") else []
    lines += [f"To agree: @pytest.mark.surehand(allow={saw['kinds']})"] if saw.get("kinds") else []
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--surehand-logs", metavar="DIR", help="where surehand_desktop keeps its logs and reports")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "surehand(**settings): settings for the surehand_desktop fixture")


@pytest.fixture
def surehand_desktop(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Desktop]:
    """A private desktop for this test, with `run`, `run_plan` and `look`."""
    import tempfile

    given = request.config.getoption("--surehand-logs")
    logs = request.config.invocation_params.dir / given if given else tmp_path_factory.getbasetemp() / "surehand"
    logs.mkdir(parents=True, exist_ok=True)
    # Tests in other files, and earlier runs of this one, may have the same name.
    task = Path(tempfile.mkdtemp(prefix=re.sub(r"\W+", "_", request.node.name)[:50] + "-", dir=logs)).name
    settings: dict[str, Any] = {"private": True, "logs": logs, "replay": False, "learn": False}
    for mark in reversed(list(request.node.iter_markers("surehand"))):
        settings |= mark.kwargs
    with surehand.connect(**settings) as session:
        request.node.stash[_DESKTOP] = desktop = Desktop(session, task)
        yield desktop


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Also when it was the test's own assertion that failed."""
    report = yield
    if report.failed and (desktop := item.stash.get(_DESKTOP, None)) and desktop.logs:
        from surehand.report import write_report

        try:
            said = f"Report: {write_report(desktop.logs)}"
        except surehand.SurehandError as problem:
            said = str(problem)
        if add_section := getattr(report.longrepr, "addsection", None):
            add_section("Surehand", said)
        else:
            report.sections.append(("Surehand", said))
    return report
