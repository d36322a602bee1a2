"""One typed question to a language model, through pydantic-ai."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from importlib.resources import files
from typing import TypeVar

import pydantic_ai
from pydantic_ai import Agent, BinaryContent, ModelRetry
from pydantic_ai.exceptions import AgentRunError, ModelAPIError, ModelHTTPError, ModelRateLimitError, ModelTimeoutError
from pydantic_ai.models import Model
from pydantic_ai.usage import RunUsage

from surehand.agents.providers import model_of
from surehand.agents.retries import Patient
from surehand.errors import Cancelled, SurehandError, UsageError
from surehand.settings import AgentModel, Settings

Reply = TypeVar("Reply")
RETRIES = 2

pydantic_ai.BANNER_ENABLED = False


def _chosen(settings: Settings, role: str) -> AgentModel:
    """The agent's own model, else the common one, else another agent's."""
    if own := next((agent for name, agent in settings.agents.items() if name == role), None):
        return own
    if settings.model or not settings.agents:
        provider, _, name = (settings.model or "").partition(":")
        if name and settings.base_url and provider not in ("openai", "openai-chat"):
            raise UsageError(f"base_url is for a server with OpenAI's interface. Name the model openai:{name}.")
        return AgentModel(model=settings.model or "", base_url=settings.base_url)
    return settings.agents.get("host") or settings.agents.get("app") or next(iter(settings.agents.values()))


def sees(settings: Settings, role: str) -> bool:
    """Whether this agent is sent pictures."""
    return settings.vision and _chosen(settings, role).vision


def seeing(settings: Settings) -> list[AgentModel]:
    """The models that take pictures, the one that judges first."""
    own = [settings.agents.get("evaluation"), _chosen(settings, "app"), _chosen(settings, "host")]
    return [agent for agent in dict.fromkeys([*own, settings.agents.get("backup")]) if agent and agent.vision]


def build_model(settings: Settings) -> Model:
    """The host agent's model. Raises UsageError if any agent's model cannot be used."""
    chosen = dict.fromkeys([_chosen(settings, "host"), _chosen(settings, "app"), *settings.agents.values()])
    host, *_ = map(model_of, chosen)
    return host


def _without_keys(text: object, agent: AgentModel) -> str:
    """Servers quote the key that they refuse."""
    keys = [value for name, value in os.environ.items() if name.endswith("_API_KEY") and len(value) > 3]
    shown = str(text)
    for key in [agent.api_key.get_secret_value(), *keys] if agent.api_key else keys:
        shown = shown.replace(key, "•••")
    return " ".join(shown.split())[:300]


def ask(
    settings: Settings,
    role: str,
    reply_type: type[Reply],
    prompt: str,
    pictures: Sequence[bytes],
    check: Callable[[Reply], object],
    cancelled: Callable[[], bool],
    usage: RunUsage,
) -> Reply:
    """A reply that `check` refuses goes back to the model with the reason. Every call is added to `usage`."""

    def validate(reply: Reply) -> Reply:
        try:
            check(reply)
        except UsageError as problem:
            raise ModelRetry(str(problem)) from None
        return reply

    async def converse(chosen: AgentModel, abandoned: threading.Event) -> Reply:
        instructions = files("surehand.agents").joinpath(f"prompts/{role}.md").read_text(encoding="utf-8")
        model = Patient(model_of(chosen), settings.model_timeout)
        agent = Agent(model, output_type=reply_type, instructions=instructions, retries=RETRIES)
        agent.output_validator(validate)
        async with agent:
            shown = [BinaryContent(each, media_type="image/png") for each in pictures if chosen.vision]
            call = asyncio.create_task(agent.run([prompt, *shown] if shown else prompt, usage=usage))
            while not (await asyncio.wait([call], timeout=0.1))[0]:
                if cancelled() or abandoned.is_set():
                    call.cancel()
                    await asyncio.wait([call])
                    raise Cancelled
        return call.result().output

    first = _chosen(settings, role)
    failures: list[str] = []
    for chosen in dict.fromkeys([first, settings.agents.get("backup", first)]):
        try:
            return _on_a_thread(partial(converse, chosen))
        # A provider's library may trip over an answer that is JSON of another shape.
        except (AgentRunError, TypeError, AttributeError, KeyError) as problem:
            usage.requests += isinstance(problem, ModelAPIError)
            failures.append(
                f"The {'backup ' * len(failures)}model {chosen.model} {_failure(problem, chosen, settings)}"
            )
    raise SurehandError(" ".join(failures))


def _on_a_thread(work: Callable[[threading.Event], Coroutine[None, None, Reply]]) -> Reply:
    """The caller's thread may have an event loop. The event tells the work that Ctrl+C has ended the wait for it."""
    abandoned = threading.Event()
    with ThreadPoolExecutor(1, "surehand-model") as thread:
        try:
            future = thread.submit(asyncio.run, work(abandoned))
            while not wait([future], 0.1).done:  # On Windows, a wait without an end does not notice Ctrl+C.
                pass
            return future.result()
        finally:
            abandoned.set()


def _failure(problem: Exception, agent: AgentModel, settings: Settings) -> str:
    if isinstance(problem, ModelTimeoutError):
        return f"did not answer within {settings.model_timeout:g} s. Try again, or raise model_timeout."
    if isinstance(problem, ModelHTTPError) and (isinstance(problem, ModelRateLimitError) or problem.status_code >= 500):
        when = f"in {problem.retry_after:.0f} s" if problem.retry_after else "later"
        return f"answered with HTTP {problem.status_code}: {_without_keys(problem.body, agent)}. Try again {when}."
    if isinstance(problem, ModelHTTPError):
        return (
            f"answered with HTTP {problem.status_code}: {_without_keys(problem.body, agent)}. "
            "Check its name, key and quota; for a model that takes no pictures, set `vision: false`."
        )
    if isinstance(problem, ModelAPIError):
        return f"could not be reached ({_without_keys(problem.message, agent)}). Check its address and the network."
    return f"gave no usable answer ({_without_keys(problem.__cause__ or problem, agent)}). Try a stronger model."
