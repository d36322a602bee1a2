"""The desktop as MCP tools. The calling agent plans, and its steps go through the same loop as any others."""

import json
import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any

from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.types import CallToolResult, ContentBlock, TextContent, ToolAnnotations
from pydantic import Field

from surehand.desktop import open_desktop
from surehand.errors import SurehandError
from surehand.events import Result
from surehand.mcp.calls import Calls, Reply
from surehand.mcp.hands import Hands, View
from surehand.plan import as_text
from surehand.quoting import quote
from surehand.screen import Value
from surehand.settings import Settings

_LONGEST_READING = 20_000
_LOOKS = ToolAnnotations(read_only_hint=True)

Title = Annotated[str | None, Field(description="Words of a window's title, or its application, to make it current")]
WithPicture = Annotated[bool, Field(description="Also give a screenshot with the labels drawn on it")]
Steps = Annotated[
    list[str | dict[str, Any]],
    Field(description='Each a sentence, or an object with "instruction" and any of the keys described above'),
]
Inputs = Annotated[dict[str, str | int | float] | None, Field(description="Values for {name} in the steps")]


class Tools:
    def __init__(self, settings: Settings, private: bool, yes: bool, task: str | None) -> None:
        self._settings, self._private, self._yes = settings, private, yes
        self._task = task or time.strftime(f"%Y-%m-%d-%H-%M-%S-mcp-{os.getpid()}")
        where = f"`surehand desktops watch {settings.desktop}` shows the desktop." if settings.desktop else ""
        self._calls = Calls(None if private else where)
        self._hands: Hands | None = None

    async def look(self, context: Context, window: Title = None, picture: WithPicture = False) -> Reply:
        return await self._make(context, lambda hands: CallToolResult(content=_shown(hands.view(window, picture))))

    async def list_applications(self, context: Context) -> Reply:
        return await self._make(context, lambda hands: CallToolResult(content=[_text(hands.applications())]))

    async def open_application(
        self,
        context: Context,
        name: Annotated[str, Field(description="An application's name, or a file, folder or web address")],
        arguments: Annotated[Sequence[str], Field(description="Files or addresses for the application to open")] = (),
    ) -> Reply:
        target = " ".join(map(quote, (name, *arguments)))
        return await self.run_plan(context, [{"instruction": f"Open {target}", "action": "open", "target": target}])

    async def run_plan(
        self, context: Context, steps: Steps, inputs: Inputs = None, window: Title = None, picture: WithPicture = False
    ) -> Reply:
        def work(hands: Hands) -> CallToolResult:
            result = hands.follow(steps, inputs or {}, window, self._yes, self._task)
            return self._told(result, hands.view_after(picture))

        return await self._make(context, work, acts=True)

    async def read(
        self,
        context: Context,
        control: Annotated[str, Field(description='Its name, label or kind: Total, [12], "the document", "the table"')],
        window: Title = None,
        start: Annotated[int, Field(ge=0, description="The character to go on from, in a long text")] = 0,
    ) -> Reply:
        def work(hands: Hands) -> CallToolResult:
            step = {"instruction": f"Read {control}", "action": "read", "target": control, "text": "_"}
            result = hands.follow([step], {}, window, self._yes, self._task)
            if "_" not in result.values:
                return self._told(result, hands.view_after(False))
            return CallToolResult(content=[_text(_part(as_text(result.values["_"]), start))])

        return await self._make(context, work)

    async def _make(self, context: Context, work: Callable[[Hands], CallToolResult], acts: bool = False) -> Reply:
        def connected() -> CallToolResult:
            # Late, because a client shows why a tool failed, and seldom why a server did not start.
            settings, private, calls = self._settings, self._private, self._calls
            try:
                self._hands = self._hands or Hands(
                    settings, lambda cancelled: open_desktop(settings, private, cancelled), calls, calls
                )
                return work(self._hands)
            except SurehandError as problem:
                return CallToolResult(content=[_text(_in_its_terms(str(problem)))], is_error=True)

        return await self._calls.make(context, connected, acts)

    def _told(self, result: Result, view: View) -> CallToolResult:
        told = {key: value for key, value in result.to_json().items() if key != "planner_calls"}
        told["values"] = {name: _short(value) for name, value in result.values.items()}
        if result.saw:
            near = result.saw.get("candidates", ())
            saw = {key: value for key, value in result.saw.items() if key != "answers"}
            told["saw"] = saw | {"candidates": [{k: c[k] for k in ("type", "name", "probability")} for c in near]}
        if result.needs_confirmation:
            told["advice"] = self._advice(result)
        said = json.dumps(told, ensure_ascii=False).encode(errors="replace").decode()
        # Some clients show a model only the structured form, and others only the text.
        whole = json.loads(said) | {"look": _text(view.text).text}
        return CallToolResult(content=[_text(said), *_shown(view)], structured_content=whole)

    def _advice(self, result: Result) -> str:
        if (result.stopped_at or {}).get("action") == "ask":
            return (
                "The person gave no answer. A secret is never asked for here, and they can use the desktop only if "
                "it is their own or one of `surehand desktops`. Tell them what you need."
            )
        if self._calls.can_ask:
            return "The person was asked and did not agree, so this was not done. Do not seek another way to do it."
        kinds = ",".join((result.saw or {}).get("kinds", ()))
        ahead = f" They can do it themselves, or start this server with --allow {kinds}." * bool(kinds)
        return f"Only a person can agree, and this client cannot ask one. Do not seek another way: tell them.{ahead}"

    def close(self) -> None:
        self._calls.close()
        if self._hands:
            self._hands.close()


def _text(text: str) -> TextContent:
    """A screen may hold half of a surrogate pair, which cannot be sent."""
    return TextContent(text=text.encode(errors="replace").decode())


def _shown(view: View) -> list[ContentBlock]:
    return [_text(view.text), *([Image(data=view.png, format="png").to_image_content()] if view.png else [])]


def _part(text: str, start: int = 0) -> str:
    end = start + _LONGEST_READING
    return text[start:end] + f"\n({len(text) - end:,} more characters: read with start={end})" * (len(text) > end)


def _short(value: Value) -> Value:
    return value if len(as_text(value)) <= _LONGEST_READING else _part(as_text(value))


def _in_its_terms(message: str) -> str:
    return re.sub(r"--set \w+=VALUE", "`inputs`", message).replace("--window TITLE", "`window`")


def _description(name: str) -> str:
    return files(__package__).joinpath("descriptions", f"{name}.md").read_text(encoding="utf-8").strip()


def serve(settings: Settings, private: bool, yes: bool, task: str | None) -> None:
    """Over standard input and output, until the client hangs up."""
    names = ", ".join(f"{{{name}}}" for name in settings.secrets)
    secrets = f"\nSecrets that a step may type into a password field, and that you are never shown: {names}"
    instructions = _description("server") + secrets * bool(names)
    server = MCPServer("surehand", instructions=instructions, version=version("surehand"), log_level="WARNING")
    with closing(Tools(settings, private, yes, task)) as tools:
        for name in ("list_applications", "open_application", "look", "run_plan", "read"):
            hints = None if name in ("open_application", "run_plan") else _LOOKS
            server.add_tool(getattr(tools, name), description=_description(name), annotations=hints)
        server.run()
