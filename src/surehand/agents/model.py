"""One typed question to a language model, through pydantic-ai."""

import asyncio
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from typing import TypeVar

import pydantic_ai
from pydantic_ai import Agent, BinaryContent, ModelRetry
from pydantic_ai.exceptions import AgentRunError, ModelAPIError, ModelHTTPError, UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from surehand.errors import Cancelled, SurehandError, UsageError
from surehand.settings import Settings

Reply = TypeVar("Reply")
RETRIES = 2

pydantic_ai.BANNER_ENABLED = False


def build_model(settings: Settings) -> Model:
    provider, _, name = (settings.model or "").partition(":")
    if not name:
        raise UsageError(f'The model "{settings.model}" is not of the form PROVIDER:MODEL, such as openai:gpt-5.')
    try:
        # Servers that copy OpenAI's interface have its chat route, and seldom the newer one.
        if provider in ("openai", "openai-chat") and (
            address := settings.base_url or os.environ.get("OPENAI_BASE_URL")
        ):
            return OpenAIChatModel(name, provider=OpenAIProvider(base_url=address))
        if settings.base_url:
            raise UsageError(f"base_url is for a server with OpenAI's interface. Name the model openai:{name}.")
        return infer_model(f"{provider}:{name}")
    except UserError as problem:
        advice = re.split(r" or pass it|\n", str(problem))[0]  # The rest is for those who call pydantic-ai themselves.
        raise UsageError(f"The model {settings.model} cannot be used. {advice}") from None
    except ImportError:
        raise UsageError(
            f'The provider "{provider}" needs its library. Install it: uv pip install "pydantic-ai-slim[{provider}]"'
        ) from None


def ask(
    settings: Settings,
    role: str,
    reply_type: type[Reply],
    prompt: str,
    pictures: Sequence[bytes],
    check: Callable[[Reply], object],
    cancelled: Callable[[], bool],
) -> tuple[Reply, int]:
    """The reply, and how many calls it took. One that `check` refuses goes back to the model with the reason."""

    def validate(reply: Reply) -> Reply:
        try:
            check(reply)
        except UsageError as problem:
            raise ModelRetry(str(problem)) from None
        return reply

    async def converse() -> tuple[Reply, int]:
        instructions = files("surehand.agents").joinpath(f"prompts/{role}.md").read_text(encoding="utf-8")
        agent = Agent(
            build_model(settings),
            output_type=reply_type,
            instructions=instructions,
            retries=RETRIES,
            model_settings={"timeout": settings.model_timeout},
        )
        agent.output_validator(validate)
        async with agent:
            content = [prompt, *(BinaryContent(each, media_type="image/png") for each in pictures)]
            call = asyncio.create_task(agent.run(content if pictures else prompt))  # type: ignore[arg-type]
            while not (await asyncio.wait([call], timeout=0.1))[0]:
                if cancelled():
                    raise Cancelled
        return call.result().output, call.result().usage.requests

    try:
        with ThreadPoolExecutor(1, "surehand-model") as thread:  # The caller's thread may have an event loop running.
            return thread.submit(asyncio.run, converse()).result()
    except ModelHTTPError as problem:
        raise SurehandError(
            f"The model {settings.model} answered with HTTP {problem.status_code}: {str(problem.body)[:300]}. "
            "Check its name, key and quota; for a model that takes no pictures, set `vision: false`."
        ) from None
    except ModelAPIError as problem:
        raise SurehandError(
            f"The model {settings.model} could not be reached ({problem.message}). Check its address and the network."
        ) from None
    except AgentRunError as problem:
        cause = " ".join(str(problem.__cause__ or problem).split())[:300]
        raise SurehandError(
            f"The model {settings.model} gave no usable answer ({cause}). Try a stronger model."
        ) from None
