"""Tool calls take turns on one thread, and reach the client from there: progress, questions to its human, a stop.

Since protocol 2026-07-28 a question ends the call, and the client repeats it with the answer. The run waits meanwhile.
"""

import asyncio
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from mcp import MCPError
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from mcp.types.version import is_version_at_least

from surehand.events import Event, Planned, StepEnded
from surehand.safeguard.meaning import is_secret

Reply = CallToolResult | InputRequiredResult
_PATIENCE_SECONDS = 600
"""As long as the SDK honours the state that a repeated call brings back."""
_FIELD = "answer"


@dataclass(frozen=True)
class _Question:
    message: str
    kind: dict[str, Any]
    answer: Future[object] = field(default_factory=Future)

    @property
    def schema(self) -> dict[str, Any]:
        """Never an empty form: some clients accept one without showing it."""
        return {"type": "object", "properties": {_FIELD: self.kind}, "required": [_FIELD]}

    def settle(self, reply: object = None) -> None:
        given = reply.content if isinstance(reply, ElicitResult) and reply.action == "accept" else None
        if not self.answer.done():
            self.answer.set_result((given or {}).get(_FIELD))


class _Call:
    def __init__(self, can_ask: bool) -> None:
        self.can_ask, self.stopped = can_ask, threading.Event()
        self.token = secrets.token_urlsafe()
        self.news: asyncio.Queue[_Question | tuple[int, int, str] | Future[CallToolResult]] = asyncio.Queue()
        self.question: _Question | None = None
        self.steps = 0
        self._loop = asyncio.get_running_loop()

    def tell(self, news: Any) -> None:
        with suppress(RuntimeError):  # The connection has ended.
            self._loop.call_soon_threadsafe(self.news.put_nowait, news)

    def ask(self, message: str, kind: dict[str, Any]) -> object:
        if not self.can_ask:
            return None
        self.tell(question := _Question(message, kind))
        while not self.stopped.is_set():
            with suppress(TimeoutError):
                return question.answer.result(0.1)
        return None


class Calls:
    """The Person and the listener of whichever call is running."""

    def __init__(self, where: str | None) -> None:
        """`where` tells the human how to reach the desktop. None if they cannot."""
        self._where, self._thread = where, ThreadPoolExecutor(1, "surehand-mcp")
        self._running: _Call | None = None
        self._waiting: _Call | None = None
        """For the client to come back with its human's answer."""

    @property
    def cancelled(self) -> bool:
        return bool(self._running and self._running.stopped.is_set())

    @property
    def can_ask(self) -> bool:
        return bool(self._running and self._running.can_ask)

    def _yes(self, message: str, title: str) -> bool:
        assert self._running
        return self._running.ask(message, {"type": "boolean", "title": title, "default": False}) is True

    def confirm(self, question: str) -> bool:
        return self._yes(question, "Yes, do it")

    def take_over(self, task: str) -> bool:
        return self._where is not None and self._yes(f"{task}. {self._where}".strip(), "I have done it")

    def answer(self, question: str) -> str | None:
        assert self._running
        # The protocol forbids asking for a secret in a form.
        given = None if is_secret(question) else self._running.ask(question, {"type": "string", "title": "Answer"})
        return given if isinstance(given, str) else None

    def __call__(self, event: Event) -> None:
        call = self._running
        assert call
        if isinstance(event, Planned):
            call.steps = len(event.steps)
        elif isinstance(event, StepEnded):
            call.tell((event.step.number, call.steps, f"{event.outcome}: {event.step.instruction}"))

    async def make(self, context: Context[Any, Any], work: Callable[[], CallToolResult], acts: bool = False) -> Reply:
        if context.request_state is not None:
            call = self._answered(context)
        else:
            if self._waiting and not acts:
                raise ToolError("A plan is waiting for the person's answer. A new plan would give that one up.")
            self._give_up(self._waiting)
            forms = context.client_capabilities.elicitation if context.client_capabilities else None
            call = _Call(forms is not None and (forms.form is not None or forms.url is None))
            self._thread.submit(self._run, call, work).add_done_callback(call.tell)
        try:
            return await self._attend(call, context)
        except BaseException:
            call.stopped.set()
            raise

    def _run(self, call: _Call, work: Callable[[], CallToolResult]) -> CallToolResult:
        self._running = call
        return CallToolResult(content=[]) if call.stopped.is_set() else work()

    def _answered(self, context: Context[Any, Any]) -> _Call:
        call = self._waiting
        if not call or not call.question or call.token != context.request_state:
            raise ToolError("That plan has been given up, and the step that asked was not done. Look before going on.")
        self._waiting = None
        call.question.settle((context.input_responses or {}).get(_FIELD))
        call.token = secrets.token_urlsafe()  # One answer is for one question.
        return call

    def _give_up(self, call: _Call | None, token: str | None = None) -> None:
        if call and call is self._waiting and token in (None, call.token):
            self._waiting = None
            call.stopped.set()

    async def _attend(self, call: _Call, context: Context[Any, Any]) -> Reply:
        while not isinstance(news := await call.news.get(), Future):
            if isinstance(news, tuple):
                await context.report_progress(*news)
            elif is_version_at_least(context.protocol_version or "", "2026-07-28"):
                self._waiting, call.question = call, news
                asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._give_up, call, call.token)
                request = ElicitRequest(
                    params=ElicitRequestFormParams(message=news.message, requested_schema=news.schema)
                )
                return InputRequiredResult(input_requests={_FIELD: request}, request_state=call.token)
            else:
                with suppress(MCPError):
                    news.settle(await context.session.elicit_form(news.message, news.schema, context.request_id))
                news.settle()
        return news.result()

    def close(self) -> None:
        if self._running:
            self._running.stopped.set()
        self._thread.shutdown(cancel_futures=True)
