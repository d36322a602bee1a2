"""From a model's settings to pydantic-ai's client for it."""

import inspect
import os
import re
from typing import Any

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider_class

from surehand.errors import UsageError
from surehand.settings import AgentModel


def model_of(agent: AgentModel) -> Model:
    provider, _, name = agent.model.partition(":")
    if not name:
        raise UsageError(f'The model "{agent.model}" is not of the form PROVIDER:MODEL, such as openai:gpt-5.')
    address = agent.base_url
    if provider in ("openai", "openai-chat") and (address := address or os.environ.get("OPENAI_BASE_URL")):
        provider = "openai-chat"  # Servers that copy OpenAI's interface have its chat route, and seldom the newer one.
    given = {
        "azure_endpoint" if provider.startswith("azure") else "base_url": address,
        "api_key": agent.api_key and agent.api_key.get_secret_value(),
        "api_version": agent.api_version,
    }
    options = {option: value for option, value in given.items() if value}

    def connect(kind: str) -> Provider[Any]:
        try:
            make = infer_provider_class(kind)
        except ValueError:
            raise UserError(f"Unknown model: {agent.model}") from None
        if unknown := options.keys() - inspect.signature(make).parameters.keys():
            raise UserError(f"Its provider takes no {unknown.pop()}.")
        return make(**options)

    try:
        return infer_model(f"{provider}:{name}", connect) if options else infer_model(f"{provider}:{name}")
    except UserError as problem:
        advice = re.split(r" or pass it|\n", str(problem))[0]  # The rest is for those who call pydantic-ai themselves.
        raise UsageError(f"The model {agent.model} cannot be used. {advice}") from None
    except ImportError:
        raise UsageError(
            f'The provider "{provider}" needs its library. Install it: uv pip install "pydantic-ai-slim[{provider}]"'
        ) from None
