"""Answer with a chat model."""

import json
import logging
from collections.abc import Generator
from dataclasses import dataclass
from datetime import datetime

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    SystemMessage,
    ToolMessage,
    convert_to_messages,
)
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool

from agent import failures
from agent.prompt import Part
from agent.turn import Piece
from memory import EntityMemory, InputError, ResourceError
from memory.integrations import memory_tools
from memory.integrations.reasoning import ReasoningFilter

TOOL_ROUNDS = 3
LOOKED_UP = "You have looked these up, and can look up no more. Now answer the user."
_ENDING_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason")

Model = Runnable[LanguageModelInput, AIMessage]


@dataclass(frozen=True, slots=True)
class Request:
    memory: EntityMemory
    text: str  # the user's message
    message_id: str
    prompt: list[Part]  # a responder keeps it up to date with what it sends
    thread: str
    at: datetime
    behind: bool
    streaming: bool


class ModelResponder:
    """One call to the model, and one more for each round of tools that it uses."""

    def __init__(self, model: BaseChatModel, memory: EntityMemory) -> None:
        self._plain: Model = model
        self._with_tools: Model | None
        try:
            schemas = [convert_to_openai_tool(tool) for tool in memory_tools(memory)]
            self._with_tools = model.bind_tools(schemas)
        except NotImplementedError:
            self._with_tools = None

    def reply(self, request: Request) -> Generator[Piece, None, None]:
        opening = convert_to_messages([(part.role, part.text) for part in request.prompt])
        lookups: list[BaseMessage] = []
        for rounds_left in range(TOOL_ROUNDS, -1, -1):
            tools = self._with_tools if rounds_left else None
            answer, shown = yield from self._ask(request, opening, lookups, tools)
            if not (rounds_left and (answer.tool_calls or answer.invalid_tool_calls)):
                break
            lookups += [answer, *_run_tools(answer, request.memory)]
            if shown:
                yield Piece("\n\n")
        if refusal := _refusal(answer):
            raise ResourceError(refusal)
        if not shown.strip():
            raise ResourceError("The model's reply was empty. Try again, or choose another model.")

    def _ask(
        self,
        request: Request,
        opening: list[BaseMessage],
        lookups: list[BaseMessage],
        tools: Model | None,
    ) -> Generator[Piece, None, tuple[AIMessage, str]]:
        """One answer, and the text shown of it. What a server refuses is left out."""
        tools_refusal: Exception | None = None
        while True:
            shown: list[str] = []
            prompt = _as_text(opening, lookups) if tools is None else opening + lookups
            request.prompt[:] = map(_part, prompt)
            try:
                model = self._plain if tools is None else tools
                answer = yield from _call(model, prompt, request.streaming, shown)
            except Exception as error:  # chat models share no error class
                if not shown and failures.blames_history(error) and len(opening) > 2:
                    del opening[1:-1]
                elif not shown and failures.may_blame_tools(error) and tools is not None:
                    tools, tools_refusal = None, error
                else:
                    raise failures.explain(error) from None  # the cause may quote the key
            else:
                if tools_refusal:
                    self._note(tools_refusal, was_first_round=not lookups)
                return answer, "".join(shown)

    def _note(self, refusal: Exception, was_first_round: bool) -> None:
        log, cause = logging.getLogger("memory"), failures.explain(refusal)
        if was_first_round and failures.says_no_tools(refusal):
            self._with_tools = None
            log.warning("%s Tools are off until the next start.", cause)
        else:
            log.info("%s This reply was made without tools.", cause)


def _call(
    model: Model, prompt: list[BaseMessage], streaming: bool, shown: list[str]
) -> Generator[Piece, None, AIMessage]:
    reasoning = ReasoningFilter()
    received: list[AIMessage] = []
    for message in model.stream(prompt) if streaming else [model.invoke(prompt)]:
        received.append(message)
        if text := reasoning.feed(str(message.text)):
            shown.append(text)
            yield Piece(text, message.id)
    if text := reasoning.end():
        shown.append(text)
        yield Piece(text, received[-1].id)
    chunks = [message for message in received if isinstance(message, AIMessageChunk)]
    # A model that can't stream sends its message whole.
    return add_ai_message_chunks(*chunks) if chunks else received[-1]


def _as_text(opening: list[BaseMessage], lookups: list[BaseMessage]) -> list[BaseMessage]:
    """The prompt with no tool blocks, which servers refuse in a request that offers no tools."""
    if not lookups:
        return opening
    system, *rest = opening
    found = [_part(message).text for message in lookups]
    return [SystemMessage("\n\n".join([system.text, LOOKED_UP, *found])), *rest]


def _refusal(answer: AIMessage) -> str | None:
    endings = {answer.response_metadata.get(name) for name in _ENDING_FIELDS}
    words = answer.additional_kwargs.get("refusal") or " ".join(
        str(block.get("refusal", "")) for block in answer.content if isinstance(block, dict)
    )
    if words := " ".join(words.split())[: failures.LONGEST_DETAIL]:
        return f"The model declined to answer: {words}"
    if "content_filter" in endings:
        return "The model server's content filter stopped the reply. Try other words."
    if "refusal" in endings and not answer.text.strip():
        return "The model declined to answer. Try other words."
    return None


def _part(message: BaseMessage) -> Part:
    if not isinstance(message, AIMessage):
        return Part("user" if message.type == "human" else message.type, str(message.text))
    calls = [f"{call['name']}({json.dumps(call['args'])})" for call in message.tool_calls]
    return Part("assistant", "\n".join(filter(None, [message.text, *calls])))


def _run_tools(answer: AIMessage, memory: EntityMemory) -> list[ToolMessage]:
    """A result for each call. A mistaken call gets its error, so that the model can try again."""
    # The turn's user is settled, whatever the config of the run around it says.
    tools = {tool.name: tool for tool in memory_tools(memory, user_from=lambda *_: memory.user)}
    results = []
    for call in answer.tool_calls:
        try:
            if call["name"] not in tools:
                raise InputError(f"There is no such tool. Choose from {', '.join(tools)}.")
            text = str(tools[call["name"]].invoke(call["args"]))
        except ValueError as error:
            text = f"Error: {error}"
        results.append(ToolMessage(text, tool_call_id=call["id"] or ""))
    for broken in answer.invalid_tool_calls:
        text = "Error: the arguments are not valid JSON."
        results.append(ToolMessage(text, tool_call_id=broken["id"] or ""))
    return results
