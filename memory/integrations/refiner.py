"""A LangChain chat model as the memory's refiner."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from memory.errors import InputError
from memory.integrations.reasoning import without_reasoning

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

# The OpenAI client raises these for a reply that it got, but won't parse.
_UNFINISHED = ("LengthFinishReasonError", "ContentFilterFinishReasonError", "OpenAIRefusalError")


class ChatRefiner:
    """`model` is a chat model with structured output, or a function that builds one when needed."""

    def __init__(self, model: "BaseChatModel | Callable[[], BaseChatModel]") -> None:
        if not (hasattr(model, "with_structured_output") or callable(model)):
            raise InputError(f"A refiner needs a LangChain chat model, not {model!r:.60}.")
        self._given: Any = model

    @property
    def _model(self) -> Any:
        return self._given if hasattr(self._given, "with_structured_output") else self._given()

    @property
    def name(self) -> str:
        model = self._model
        return str(
            getattr(model, "model_name", None) or getattr(model, "model", type(model).__name__)
        )

    def propose(
        self, instructions: str, text: str, schema: Mapping[str, Any]
    ) -> tuple[object, int]:
        from langchain_core.utils.json import parse_json_markdown

        structured = self._model.with_structured_output(dict(schema), include_raw=True)
        try:
            # The tag keeps the answer out of the stream of any graph that this runs inside.
            result = structured.invoke(
                [("system", instructions), ("user", text)], {"tags": ["nostream"]}
            )
        except Exception as error:
            if type(error).__name__ not in _UNFINISHED:
                raise
            usage = getattr(getattr(error, "completion", None), "usage", None)
            return None, getattr(usage, "total_tokens", 0)
        reply, answer = result["raw"], result["parsed"]
        if answer is None:
            with suppress(ValueError, RecursionError):
                answer = parse_json_markdown(without_reasoning(reply.text))
        return answer, (reply.usage_metadata or {}).get("total_tokens", 0)
