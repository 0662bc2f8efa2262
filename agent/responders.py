"""Answer with a chat model."""

import json
from collections.abc import Generator
from dataclasses import dataclass
from datetime import datetime

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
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

TOOL_ROUNDS = 3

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
            answer = yield from self._ask(request, opening, lookups, offer_tools=rounds_left > 0)
            if not (rounds_left and (answer.tool_calls or answer.invalid_tool_calls)):
                break
            lookups += [answer, *_run_tools(answer, request.memory)]
            if answer.text:
                yield Piece("\n\n")
        if not answer.text.strip():
            raise ResourceError("The model's reply was empty. Try again, or choose another model.")

    def _ask(
        self,
        request: Request,
        opening: list[BaseMessage],
        lookups: list[BaseMessage],
        offer_tools: bool,
    ) -> Generator[Piece, None, AIMessage]:
        """One answer. What a server refuses, the history or the tools, is left out."""
        tools = self._with_tools if offer_tools else None
        tools_refused = False
        while True:
            received: list[AIMessageChunk] = []
            prompt = opening + lookups
            request.prompt[:] = map(_part, prompt)
            try:
                model = self._plain if tools is None else tools
                answer = yield from _call(model, prompt, request.streaming, received)
            except Exception as error:  # chat models share no error class
                if received:
                    raise failures.explain(error) from None
                if failures.blames_history(error) and len(opening) > 2:
                    del opening[1:-1]
                elif failures.may_blame_tools(error) and tools is not None:
                    tools, tools_refused = None, not failures.blames_history(error)
                else:
                    raise failures.explain(error) from None  # the cause may quote the key
            else:
                if tools_refused:
                    self._with_tools = None
                return answer


def _call(
    model: Model, prompt: list[BaseMessage], streaming: bool, received: list[AIMessageChunk]
) -> Generator[Piece, None, AIMessage]:
    if not streaming:
        answer = model.invoke(prompt)
        yield Piece(str(answer.text), answer.id)
        return answer
    for chunk in model.stream(prompt):
        if chunk.text:
            yield Piece(str(chunk.text), chunk.id)
        if not isinstance(chunk, AIMessageChunk):  # a model that can't stream sends it whole
            return chunk
        received.append(chunk)
    return add_ai_message_chunks(*received)


def _part(message: BaseMessage) -> Part:
    if not isinstance(message, AIMessage):
        return Part("user" if message.type == "human" else message.type, str(message.text))
    calls = [f"{call['name']}({json.dumps(call['args'])})" for call in message.tool_calls]
    return Part("assistant", "\n".join(filter(None, [message.text, *calls])))


def _run_tools(answer: AIMessage, memory: EntityMemory) -> list[ToolMessage]:
    """A result for each call. A mistaken call gets its error, so that the model can try again."""
    tools = {tool.name: tool for tool in memory_tools(memory)}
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
