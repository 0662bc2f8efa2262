"""The opt-in extractor that asks the chat model for names: `extractor = "llm"`."""

import json
import logging
import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import prompts
from agent import failures
from memory import InputError, Name, Settings
from memory.extract.choose import default_extractor
from memory.schema.spans import NAMED_TYPES

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from spacy.tokens import Doc

REST_SECONDS = 30  # after a server's failure, so that a queue doesn't wait out each time-out


class ModelExtractor:
    """One call with structured output for each message. The default extractor covers failures."""

    def __init__(self, model: "Callable[[], BaseChatModel] | None", settings: Settings) -> None:
        if model is None:
            raise InputError(
                'extractor = "llm" needs a chat model. Set OPENAI_API_KEY or OPENAI_BASE_URL, '
                "or choose another extractor."
            )
        self._model = model
        self._settings = settings
        self._types = list(dict.fromkeys([*NAMED_TYPES, *settings.types]))
        self._instructions = prompts.render("extract", types=", ".join(self._types))
        self._resting_until = 0.0

    @property
    def version(self) -> str:
        model = self._model()
        name = getattr(model, "model_name", None) or getattr(model, "model", type(model).__name__)
        return json.dumps(["llm", str(name), self._instructions])

    def extract(self, docs: Sequence["Doc"]) -> list[Sequence[Name]]:
        return [self._names(doc) if doc.text.strip() else [] for doc in docs]

    def _names(self, doc: "Doc") -> Sequence[Name]:
        if time.monotonic() >= self._resting_until:
            try:
                return _without_overlaps(self._located(doc.text, self._ask(doc.text)))
            except (ValueError, LookupError, TypeError):
                cause = "The model's list of names can't be read."
            except Exception as error:  # chat models share no error class
                cause = str(failures.explain(error))
                self._resting_until = time.monotonic() + REST_SECONDS
            logging.getLogger("memory").warning("%s The default extractor stands in.", cause)
        return default_extractor(self._settings).extract([doc])[0]

    def _ask(self, text: str) -> Any:
        entry = _object(text={"type": "string"}, type={"type": "string", "enum": self._types})
        schema = {
            "title": "names",
            "description": "The proper names in the message.",
            **_object(names={"type": "array", "items": entry}),
        }
        structured = self._model().with_structured_output(schema)
        return structured.invoke([("system", self._instructions), ("user", text)])

    def _located(self, text: str, answer: Any) -> Iterator[Name]:
        """Each place where a listed name stands as whole words. An invented one has none."""
        for entry in answer["names"]:
            name = str(entry["text"]).strip()
            if entry["type"] in self._types and any(map(str.isalpha, name)):
                pattern = rf"(?<!\w){re.escape(name)}(?!\w)"
                # Models mend the capitals of lower-case chat.
                flags = re.NOFLAG if re.search(pattern, text) else re.IGNORECASE
                for found in re.finditer(pattern, text, flags):
                    yield Name(found.start(), found.end(), entry["type"])


def _object(**properties: object) -> dict[str, object]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _without_overlaps(names: Iterator[Name]) -> list[Name]:
    kept: list[Name] = []
    for name in sorted(names, key=lambda name: (name.start, -name.end)):
        if not kept or kept[-1].end <= name.start:
            kept.append(name)
    return kept
