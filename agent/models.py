"""Choose the chat model. Nothing heavy is imported until one is built."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Final, TypeAlias
from urllib.parse import urlsplit

from memory.errors import InputError
from memory.integrations.refiner import ChatRefiner
from memory.models.pretrained import load_once

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

DEFAULT_MODEL = "gpt-4o-mini"
DEFAULT_URL = "https://api.openai.com/v1"
DEFAULT_TIMEOUT = 60.0
CONNECT_TIMEOUT = 5.0


class NoModel(Enum):
    NO_MODEL = "no model"


NO_MODEL: Final = NoModel.NO_MODEL
"""As an agent's model: use the built-in responder, whatever the environment says."""

ModelChoice: TypeAlias = "BaseChatModel | str | NoModel | None"


@dataclass(frozen=True)
class Server:
    """An OpenAI-compatible server and a model on it."""

    model: str
    url: str
    key: str = field(repr=False)
    timeout: float

    def connect(self) -> "BaseChatModel":
        from langchain_openai import ChatOpenAI
        from openai import Timeout
        from pydantic import SecretStr

        from agent.retries import RETRIES, ImpatientClient

        return ChatOpenAI(
            model=self.model,
            base_url=self.url,
            # The client insists on a key, which local servers ignore.
            api_key=SecretStr(self.key or "no-key"),
            timeout=Timeout(self.timeout, connect=min(self.timeout, CONNECT_TIMEOUT)),
            max_retries=RETRIES,
            http_client=ImpatientClient(),
            require_finish_signal=True,  # with a base URL, a cut stream would pass as complete
        )


def configured_server(name: str | None = None) -> Server | None:
    key = _variable("OPENAI_API_KEY")
    url = _variable("OPENAI_BASE_URL") or _variable("OPENAI_API_BASE")  # LangChain's name for it
    if not (key or url):
        return None
    if url and not host_of(url):
        raise InputError(
            "OPENAI_BASE_URL is not a URL. It should look like http://localhost:11434/v1."
        )
    return Server(name or DEFAULT_MODEL, url or DEFAULT_URL, key, _timeout())


def chat_model(name: str | None = None) -> "BaseChatModel | None":
    """The model that the environment points to, or None when it sets no key and no base URL."""
    server = configured_server(name)
    return server.connect() if server else None


def choose(model: ModelChoice) -> "Callable[[], BaseChatModel] | None":
    """The environment is read now; the model is built when the result is first called."""
    if isinstance(model, NoModel):
        return None
    if not (model is None or isinstance(model, str)):
        if not hasattr(model, "invoke"):
            raise InputError(f"model must be a LangChain chat model or a name, not {model!r:.60}.")
        return lambda: model
    server = configured_server(model)
    if model and not server:
        raise InputError(
            f"The model {model!r} needs a server. Set OPENAI_API_KEY or OPENAI_BASE_URL."
        )
    return load_once(server.connect) if server else None


def refiner(model: ModelChoice) -> ChatRefiner:
    if (chosen := choose(model)) is None:
        raise InputError("Refining needs a chat model. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
    return ChatRefiner(chosen)


def host_of(url: str) -> str:
    """The host and port without any password, or "" if this is no HTTP URL."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    return parts.netloc.rpartition("@")[2] if is_valid else ""


def _timeout() -> float:
    text = _variable("ENTITY_MEMORY_TIMEOUT")
    try:
        seconds = float(text or DEFAULT_TIMEOUT)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise InputError(f"ENTITY_MEMORY_TIMEOUT must be a number of seconds, not {text!r}.")
    return seconds


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
