"""The graph of one turn.

recall ──┬─> respond    streams the reply
         └─> remember   commits the message to the log and returns
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, TypeAlias

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agent.built_in import BuiltInResponder
from agent.prompt import Part, build_prompt
from agent.responders import ModelResponder, Request
from agent.turn import Turn
from memory import EntityMemory, InputError
from memory.integrations.turn import for_run
from memory.schema.inputs import LONGEST_TEXT, new_entry
from memory.schema.log import MESSAGE

# All that a checkpoint keeps.
LASTING_CHANNELS = ("turns", "message_id")


class State(MessagesState, total=False):
    turns: int
    message_id: str  # of the user's message, in the log
    at: datetime
    prompt: Annotated[list[Part], UntrackedValue]  # kept from any other checkpointer too
    behind: bool


TurnGraph: TypeAlias = CompiledStateGraph[State, None, MessagesState, MessagesState]


def build_graph(
    memory: EntityMemory,
    model: BaseChatModel | None,
    history: int,
    checkpointer: BaseCheckpointSaver[int] | None,
) -> TurnGraph:
    """A run's config may give `user_id`, `thread_id`, and `at`: when the message was written."""
    responder = BuiltInResponder() if model is None else ModelResponder(model, memory)

    def recall(state: State, config: RunnableConfig) -> dict[str, Any]:
        own = for_run(memory, config)
        entry = new_entry(MESSAGE, _said(state), _options(config).get("at"), _thread(config))
        behind = not own.flush(own.settings.wait)
        return {
            "turns": state.get("turns", 0) + 1,
            "message_id": entry.id,
            "at": entry.at,
            "prompt": build_prompt(own, entry.text, entry.thread, entry.at, history),
            "behind": behind,
        }

    def remember(state: State, config: RunnableConfig) -> None:
        own, turn = for_run(memory, config), _turn(config)
        if not turn.is_stored:
            own.submit(_said(state), at=state["at"], thread=_thread(config), id=state["message_id"])
            turn.is_stored = True

    def respond(state: State, config: RunnableConfig) -> dict[str, Any]:
        own, thread, at = for_run(memory, config), _thread(config), state["at"]
        turn = _turn(config)
        turn.message_id, turn.prompt = state["message_id"], list(state["prompt"])
        request = Request(
            own,
            _said(state),
            turn.message_id,
            turn.prompt,
            thread,
            at,
            state["behind"],
            turn.streaming,
        )
        try:
            # Storing is idempotent. Whoever has seen a word of the reply can rely on the message.
            turn.relay(responder.reply(request), first=lambda: remember(state, config))
        finally:
            # A reply would bring back what was forgotten of its message in the meantime.
            if turn.reply.strip() and own.message(turn.message_id).text == state["prompt"][-1].text:
                own.add_reply(turn.reply[:LONGEST_TEXT], at=at, thread=thread)
        return {"messages": [AIMessage(turn.reply, id=turn.reply_id)]}

    graph = StateGraph(State, input_schema=MessagesState, output_schema=MessagesState)
    for node in (recall, respond, remember):
        graph.add_node(node.__name__, node, input_schema=State)
    graph.add_edge(START, "recall").add_edge("recall", "respond").add_edge("recall", "remember")
    return graph.compile(checkpointer=checkpointer, name="turn")


def _options(config: RunnableConfig) -> Mapping[str, Any]:
    return config.get("configurable", {})


def _turn(config: RunnableConfig) -> Turn:
    return _options(config).get("turn") or Turn()


def _thread(config: RunnableConfig) -> str:
    return str(_options(config).get("thread_id", "default"))


def _said(state: State) -> str:
    last = state["messages"][-1] if state["messages"] else None
    if not isinstance(last, HumanMessage):
        raise InputError("A turn starts with the user's message. Put one last in `messages`.")
    return str(last.text)
