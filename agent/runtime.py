"""What all the views of one agent share. LangGraph is imported when it is first needed."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from agent.turn import Turn
from memory import EntityMemory, ResourceError
from memory.entity_memory import warm_up
from memory.runtime.engine import engine_of
from memory.runtime.pipeline import Batch

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import RunnableConfig

    from agent.background import BackgroundGraph
    from agent.checkpoints import Checkpointer
    from agent.graph import TurnGraph
    from memory.integrations.users import UserFrom


class Runtime:
    def __init__(
        self,
        memory: EntityMemory,
        model: "Callable[[], BaseChatModel] | None",
        history: int,
        user_from: "UserFrom | None",
        require_user: bool,
    ) -> None:
        self.memory = memory
        self.history = history
        self.model = model
        self._user_rule = user_from, require_user
        self._graph: TurnGraph | None = None
        self._background: BackgroundGraph | None = None
        self._building = threading.RLock()  # two threads' imports of one package can collide
        self._checkpointer: Checkpointer | None = None
        self._latest: dict[tuple[str, str], Turn] = {}  # in flight, by user and thread
        self._lock = threading.Lock()
        self._closed = False
        self._engine = engine_of(memory)
        self._engine.process = self._process

    def warm_up(self) -> None:
        """Do now what the first turn would have to wait for."""
        with self._building:
            self.graph()
            self.background()
            warm_up(self._engine.settings)

    def graph(self) -> "TurnGraph":
        with self._building:
            if self._graph is None:
                from agent.checkpoints import Checkpointer
                from agent.graph import build_graph
                from memory.integrations.users import Users

                users = Users(*self._user_rule)
                model = self.model() if self.model else None
                self._checkpointer = Checkpointer(self.memory, users)
                self._graph = build_graph(
                    self.memory, users, model, self.history, self._checkpointer
                )
            return self._graph

    def graph_for(self, memory: EntityMemory) -> "TurnGraph":
        """The graph, for runs that are this memory's unless they name another user."""
        graph = self.graph().with_config(configurable={"thread_id": "default"})
        if memory is self.memory or self._checkpointer is None:
            return graph
        graph = graph.copy({"checkpointer": self._checkpointer.for_user(memory)})
        return graph.with_config(configurable={"memory": memory})

    def background(self) -> "BackgroundGraph":
        with self._building:
            if self._background is None:
                from agent.background import build_background

                self._background = build_background(self._engine.stages)
            return self._background

    def _process(self, batch: Batch) -> None:
        self.background().invoke({"batch": batch})

    def start(
        self, turn: Turn, memory: EntityMemory, text: str, thread: str, at: datetime | None
    ) -> None:
        """Turns of one thread run in order, so that each sees the one before."""
        key = (memory.user, thread)
        config: RunnableConfig = {
            "configurable": {"memory": memory, "thread_id": thread, "at": at, "turn": turn}
        }

        def run() -> None:
            try:
                if before:
                    before.finished.wait()
                said: Any = {"messages": [("user", text)]}
                self.graph().invoke(said, config, durability="exit")
            finally:
                with self._lock:
                    if self._latest.get(key) is turn:
                        del self._latest[key]

        with self._lock:
            if self._closed:
                raise ResourceError("This agent is closed. Open it again to use it.")
            before = self._latest.get(key)
            turn.start(run)
            self._latest[key] = turn

    def close(self, finish: bool = True) -> None:
        with self._lock:
            self._closed = True
            turns = list(self._latest.values())
        for turn in turns:
            turn.stop()
        for turn in turns:
            turn.finished.wait()
        try:
            if self._checkpointer:
                self._checkpointer.close()
        finally:
            self._engine.close(finish)
