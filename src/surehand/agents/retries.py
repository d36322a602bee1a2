"""One rule, whatever the provider, for a model that is busy or does not answer."""

import asyncio

from pydantic_ai import exceptions
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

MOST_ATTEMPTS = 3
LONGEST_PAUSE = 60.0
_FIRST_PAUSE = 0.5
_PASSING = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
)


class Patient(WrapperModel):
    """The providers' own libraries differ: one ignores Retry-After, and none ends an answer that trickles."""

    def __init__(self, model: Model, seconds: float) -> None:
        super().__init__(model)
        self._seconds = seconds

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        once: ModelSettings = {**(model_settings or {}), "timeout": self._seconds, "max_retries": 0}
        for attempt in range(1, MOST_ATTEMPTS):
            try:
                return await self._in_time(messages, once, model_request_parameters)
            except _PASSING as problem:
                pause = problem.retry_after or _FIRST_PAUSE * attempt
                if pause > LONGEST_PAUSE:
                    raise
            await asyncio.sleep(pause)
        return await self._in_time(messages, once, model_request_parameters)

    async def _in_time(
        self, messages: list[ModelMessage], settings: ModelSettings, parameters: ModelRequestParameters
    ) -> ModelResponse:
        try:
            async with asyncio.timeout(self._seconds):
                return await self.wrapped.request(messages, settings, parameters)
        except TimeoutError:
            raise exceptions.ModelTimeoutError(self.model_name, "Request timed out.") from None
