"""What all the views of one agent share. LangGraph is imported when it is first needed."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from agent.turn import Turn
from memory import EntityMemory, ResourceError
from memory.runtime.pipeline import Batch

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import RunnableConfig

    from agent.background import BackgroundGraph
    from agent.checkpoints import Checkpointer
    from agent.graph import TurnGraph


class Runtime:
    def __init__(
        self, memory: EntityMemory, model: "Callable[[], BaseChatModel] | None", history: int
    ) -> None:
        self.memory = memory
        self.history = history
        self.model = model
        self._graph: TurnGraph | None = None
        self._background: BackgroundGraph | None = None
        self._building = threading.RLock()  # two threads' imports of one package can collide
        self._checkpointer: Checkpointer | None = None
        self._latest: dict[tuple[str, str], Turn] = {}  # in flight, by user and thread
        self._lock = threading.Lock()
        self._closed = False
        memory._engine.process = self._process

    def warm_up(self) -> None:
        """Do now what the first turn would have to wait for."""
        with self._building:
            self.graph()
            self.background()
            self.memory._engine.warm_up()

    def graph(self) -> "TurnGraph":
        with self._building:
            if self._graph is None:
                from agent.checkpoints import Checkpointer
                from agent.graph import build_graph

                model = self.model() if self.model else None
                self._checkpointer = Checkpointer(self.memory)
                self._graph = build_graph(self.memory, model, self.history, self._checkpointer)
            return self._graph

    def background(self) -> "BackgroundGraph":
        with self._building:
            if self._background is None:
                from agent.background import build_background

                self._background = build_background(self.memory._engine.stages)
            return self._background

    def _process(self, batch: Batch) -> None:
        self.background().invoke({"batch": batch})

    def start(self, turn: Turn, user: str, text: str, thread: str, at: datetime | None) -> None:
        """Turns of one thread run in order, so that each sees the one before."""
        key = (user, thread)
        config: RunnableConfig = {
            "configurable": {"user_id": user, "thread_id": thread, "at": at, "turn": turn}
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
            self.memory._engine.close(finish)
