"""What a user can set. Each setting is also an environment variable: `model` is SUREHAND_MODEL."""

import re
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from surehand.rules import Name, Rules, as_list

Threshold = Annotated[float, Field(gt=0.5, le=1)]
Colour = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


def _sendable(key: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):  # The HTTP client's own complaint would quote it.
        raise ValueError("a key is ASCII, with no spaces")
    return key


def _address(url: str) -> str:
    parts = urlsplit(url)
    if (
        parts.scheme not in ("http", "https")
        or not parts.hostname
        or parts.port == 0
        or re.search(r"[^!-~]|[@?#]", url)
    ):
        raise ValueError("give http:// or https:// and a host, with no key in it")
    return re.sub(r"(?:/v1(?:/systemone)?)?/*$", "", url)


def _with_no_source(given: object) -> object:
    return dict.fromkeys(map(str, given)) if isinstance(given, list | tuple) else given


class AgentModel(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    model: str
    base_url: str | None = None
    api_key: Annotated[SecretStr, AfterValidator(_sendable)] | None = None
    api_version: str | None = None
    vision: bool = True


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SUREHAND_", env_ignore_empty=True, extra="forbid", frozen=True)

    format: Literal[1] = 1

    act_threshold: Threshold = 0.9
    irreversible_threshold: Threshold = 0.98
    done_threshold: Threshold = 0.8
    step_timeout: Seconds = 5
    open_timeout: Seconds = 30

    decider_url: Annotated[str, AfterValidator(_address)] | None = None
    decider_model: str = "surehand-local"
    decider_role: Literal["second_opinion", "decider"] = "second_opinion"
    decider_images: Literal["assets", "base64", "data_url", "none"] = "assets"
    decider_options: Annotated[int, Field(ge=2, le=255)] = 255
    decider_timeout: Seconds = 10

    model: str | None = None
    base_url: str | None = None
    agents: dict[Literal["host", "app", "evaluation", "backup"], AgentModel] = Field(default_factory=dict)
    vision: bool = True
    model_timeout: Seconds = 120
    max_planner_calls: Annotated[int, Field(ge=1)] = 30
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    max_cost: Annotated[float, Field(gt=0)] | None = None
    action_sequence: bool = True
    max_steps: Annotated[int, Field(ge=1)] | None = None

    allow: Rules = ()
    deny: Rules = ()
    only_applications: Annotated[tuple[Name, ...], BeforeValidator(as_list)] | None = None
    secrets: Annotated[dict[str, str | None], BeforeValidator(_with_no_source)] = Field(default_factory=dict)
    dry_run: bool = False

    learn: bool = True
    replay: bool = True

    edit_plan: bool = False
    evaluate: bool = False
    actions: tuple[Path, ...] = ()
    help_folder: Path | None = None

    control_list: tuple[str, ...] | None = None
    control_filter: tuple[Literal["text", "meaning"], ...] = ()
    control_filter_top: Annotated[int, Field(ge=1)] = 15
    annotation_colors: dict[str, Colour] = Field(default_factory=dict)
    concat_screenshot: bool = False
    include_last_screenshot: bool = True

    desktop: str | None = None
    background: bool = False
    logs: Path | None = Path("logs")
    screen_size: Annotated[str, Field(pattern=r"^[1-9]\d{2,3}x[1-9]\d{2,3}$")] = "1600x1000"
    launch_arguments: dict[str, list[str]] = Field(default_factory=dict)

    @property
    def has_model(self) -> bool:
        return bool(self.model or self.agents)

    @property
    def planner_sees(self) -> bool:
        """Whether a model that plans or evaluates takes pictures."""
        own = [agent.vision for role, agent in self.agents.items() if role != "backup"]
        return self.vision and (any(own) or (bool(self.model) and not {"host", "app"} <= self.agents.keys()))
