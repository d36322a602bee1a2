"""An agent's section of UFO's settings, as a model."""

import re
from urllib.parse import urlsplit

from pydantic import SecretStr, ValidationError

from surehand.settings import AgentModel
from surehand.ufo.entries import Entry

_PROVIDERS = {
    "openai": "openai-chat", "aoai": "azure", "claude": "anthropic", "gemini": "google", "ollama": "ollama",
    "qwen": "alibaba", "deepseek": "deepseek",
}  # fmt: skip
_USUAL_ADDRESS = {"ollama": "http://localhost:11434/v1", "qwen": "https://dashscope.aliyuncs.com/compatible-mode/v1"}
_ROUTES = {
    "aoai": r"/openai(?:/deployments/.*)?$",
    "claude": r"/v1(?:/messages)?$",
    "gemini": r"/v1(?:beta)?(?:/openai|/models.*)?$",
    "ollama": r"/(?:v1|api(?:/chat|/generate)?)$",
}
"""What each client adds to the address by itself."""
_UNFILLED = re.compile(r"^sk-$|YOUR_[A-Z]")
KEYS = ("API_TYPE", "API_BASE", "API_KEY", "API_MODEL", "API_VERSION", "API_DEPLOYMENT_ID", "VISUAL_MODE")


class LeftOut(Exception):
    """The section names no model that can be called, and the run may well not need one."""


def read_model(section: Entry) -> AgentModel:
    entries = section.section()
    text = {key: entries[key].read(str) if key in entries else "" for key in KEYS}
    kind, key = text["API_TYPE"].lower() or "openai", text["API_KEY"]
    if kind not in _PROVIDERS:
        if kind in ("azure_ad", "operator", "custom", "llava", "cogagent", "placeholder"):
            raise LeftOut(f"{kind} is not supported")
        raise entries["API_TYPE"].refused(f"should be one of {', '.join(_PROVIDERS)}")
    address = _address(entries["API_BASE"], kind) if text["API_BASE"] else None
    if _UNFILLED.search(key) and not address and kind != "ollama":
        raise LeftOut("API_KEY is not filled in")
    name = (text["API_DEPLOYMENT_ID"] if kind == "aoai" else "") or text["API_MODEL"]
    if not name:
        raise section.refused("needs an API_MODEL")
    versioned = kind == "aoai" and not (address or "").endswith("/v1")
    try:
        return AgentModel(
            model=f"{_PROVIDERS[kind]}:{name}",
            base_url=address or _USUAL_ADDRESS.get(kind),
            # A key from the environment goes to its provider only, never to an address that a found file names.
            api_key=SecretStr(key or "no-key-is-set") if key or address else None,
            api_version=(text["API_VERSION"] or "2024-10-21") if versioned else None,
            vision=entries["VISUAL_MODE"].read(bool) if text["VISUAL_MODE"] else True,
        )
    except ValidationError:
        raise entries["API_KEY"].refused("should be ASCII, with no spaces") from None


def _address(entry: Entry, kind: str) -> str | None:
    """None for the provider's own."""
    if _UNFILLED.search(entry.value):
        raise LeftOut("API_BASE is not filled in")
    try:
        parts = urlsplit(entry.value)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise entry.refused("should be an address that begins with https:// or http://")
    if parts.hostname == "api.openai.com":  # UFO's template has it, and it often stays there under another API_TYPE.
        return None
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    path = re.sub(_ROUTES.get(kind, "$"), "", path) + ("/v1" if kind == "ollama" else "")
    return f"{parts.scheme}://{parts.netloc}{path}"
