"""The graph of one turn.

recall ──┬─> respond    streams the reply
         └─> remember   commits the message to the log and returns
"""

from datetime import datetime
from functools import partial
from typing import Annotated, Any, TypeAlias

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agent.built_in import BuiltInResponder
from agent.corrections import Corrections
from agent.prompt import Part, build_prompt
from agent.responders import ModelResponder, Request
from agent.turn import Piece, Turn
from memory import EntityMemory, InputError
from memory.integrations import turn as app
from memory.integrations.users import Users
from memory.schema.inputs import LONGEST_TEXT, new_entry
from memory.schema.log import MESSAGE, Entry

# All that a checkpoint keeps.
LASTING_CHANNELS = ("turns", "message_id")


class State(MessagesState, total=False):
    turns: int
    message_id: str  # of the user's message, in the log
    at: datetime
    prompt: Annotated[list[Part], UntrackedValue]  # kept from any other checkpointer too
    behind: bool
    settled: str  # the whole reply, where the turn was about forgetting and is not stored


TurnGraph: TypeAlias = CompiledStateGraph[State, None, MessagesState, MessagesState]


def memory_of_run(memory: EntityMemory, users: Users, config: RunnableConfig) -> EntityMemory:
    """`Agent` puts objects in the config, which no client of a server can do."""
    options = config.get("configurable", {})
    view = options.get("memory")
    default = view if isinstance(view, EntityMemory) else memory
    return default if isinstance(options.get("turn"), Turn) else users.memory_for(default, config)


class _Nodes:
    def __init__(
        self, memory: EntityMemory, users: Users, model: BaseChatModel | None, history: int
    ) -> None:
        self._memory_of = partial(memory_of_run, memory, users)
        self._history = history
        self._responder = BuiltInResponder() if model is None else ModelResponder(model, memory)
        self._sends_prompt = model is not None
        self._corrections = Corrections(has_model=model is not None)

    def recall(self, state: State, config: RunnableConfig) -> dict[str, Any]:
        own = self._memory_of(config)
        entry, turns = _entry(own, state, config), state.get("turns", 0) + 1
        if settled := self._corrections.reply(own, entry):
            return {"turns": turns, "settled": settled}
        if not isinstance(config["configurable"].get("turn"), Turn) and entry.text.strip():
            # A client may send a message again, edited or to have the reply regenerated.
            sent = app.Turn.read(own, state, config)
            sent.apply_edits()
            id, stored = sent.place(sent.latest[-1])
            entry = _entry(own, state, config, id, stored.at if stored else entry.at)
        behind = not own.flush(own.settings.wait)
        return {
            "turns": turns,
            "settled": "",
            "message_id": entry.id,
            "at": entry.at,
            "prompt": self._prompt(own, entry) if self._sends_prompt else [],
            "behind": behind,
        }

    def remember(self, state: State, config: RunnableConfig) -> None:
        own, turn = self._memory_of(config), _turn(config)
        if not (turn.is_stored or state.get("settled")):
            entry = _entry(own, state, config, state["message_id"], state["at"])
            own.submit(entry.text, entry.at, entry.thread, entry.speaker, entry.id)
            turn.is_stored = True

    def respond(self, state: State, config: RunnableConfig) -> dict[str, Any]:
        own, turn = self._memory_of(config), _turn(config)
        if settled := state.get("settled"):
            turn.relay((Piece(text) for text in [settled]), first=lambda: None)
            return {"messages": [AIMessage(settled)]}
        entry = _entry(own, state, config, state["message_id"], state["at"])
        turn.message_id = entry.id
        # A resumed run has lost the prompt, and without a model it is built only to be shown.
        turn.make_prompt = lambda: list(state.get("prompt") or self._prompt(own, entry))
        prompt = turn.prompt if self._sends_prompt else []
        request = Request(
            own,
            entry.text,
            entry.id,
            prompt,
            entry.thread,
            entry.at,
            state["behind"],
            turn.streaming,
        )
        try:
            # Storing is idempotent. Whoever has seen a word of the reply can rely on the message.
            turn.relay(self._responder.reply(request), first=lambda: self.remember(state, config))
        finally:
            # A reply would bring back what was forgotten of its message in the meantime.
            if turn.reply.strip() and own.message(entry.id).text == entry.text:
                app.log_reply(own, turn.reply, entry.at, entry.thread, entry.id)
        return {"messages": [AIMessage(turn.reply, id=turn.reply_id)]}

    def _prompt(self, memory: EntityMemory, entry: Entry) -> list[Part]:
        text = f"{entry.speaker}: {entry.text}"[:LONGEST_TEXT] if entry.speaker else entry.text
        return build_prompt(memory, text, entry.thread, entry.at, self._history, entry.id)


def build_graph(
    memory: EntityMemory,
    users: Users,
    model: BaseChatModel | None,
    history: int,
    checkpointer: BaseCheckpointSaver[int] | None,
) -> TurnGraph:
    """A run may give `user_id`, `thread_id`, and `at`: when the message was written."""
    nodes = _Nodes(memory, users, model, history)
    graph = StateGraph(State, input_schema=MessagesState, output_schema=MessagesState)
    for node in (nodes.recall, nodes.respond, nodes.remember):
        graph.add_node(node.__name__, node, input_schema=State)
    graph.add_edge(START, "recall").add_edge("recall", "respond").add_edge("recall", "remember")
    return graph.compile(checkpointer=checkpointer, name="turn")


def _turn(config: RunnableConfig) -> Turn:
    turn = config["configurable"].get("turn")
    return turn if isinstance(turn, Turn) else Turn()


def _entry(
    memory: EntityMemory,
    state: State,
    config: RunnableConfig,
    id: str | None = None,
    at: datetime | None = None,
) -> Entry:
    last = state["messages"][-1] if state["messages"] else None
    if not (last and app.is_from_user(last)):
        raise InputError("A turn starts with the user's message. Put one last in `messages`.")
    speaker, thread = app.speaker_of(last, memory.user), app.thread_of(config)
    return new_entry(MESSAGE, str(last.text), at or app.time_of(config), thread, speaker, id)
