"""The agent's public face."""

import copy
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING, Self

from agent import models
from agent.extractor import ModelExtractor
from agent.runtime import Runtime
from agent.turn import Turn
from memory import EntityMemory, InputError, Refiner, Settings
from memory.schema.inputs import checked_count, new_entry
from memory.schema.log import MESSAGE

if TYPE_CHECKING:
    from agent.graph import TurnGraph
    from memory.integrations.users import UserFrom

DEFAULT_HISTORY = 20


class Agent:
    """Chats with one user, and remembers what they say.

    `model` is a LangChain chat model, the name of a model on the server that the environment
    points to, or `NO_MODEL`. By default the environment decides.
    `history` is how many earlier messages of the thread go to the model.
    `user_from` and `require_user` apply to runs of `graph`, as they do in the middleware.
    With `Settings(refine=True)`, `refine_model` checks what was read; by default `model` does.
    """

    def __init__(
        self,
        db: str | PathLike[str],
        user: str,
        model: models.ModelChoice = None,
        history: int = DEFAULT_HISTORY,
        settings: Settings | None = None,
        *,
        user_from: "UserFrom | None" = None,
        require_user: bool = False,
        refine_model: models.ModelChoice = None,
    ) -> None:
        checked_count("history", history)
        chosen = models.choose(model)
        extractor = None
        if isinstance(settings, Settings) and settings.extractor == "llm":
            extractor = ModelExtractor(chosen, settings)
        refiner = _refiner(settings, model if refine_model is None else refine_model, refine_model)
        self.memory = EntityMemory(db, user, settings, extractor, refiner)
        self._runtime = Runtime(self.memory, chosen, history, user_from, require_user)
        self._is_view = False

    @property
    def graph(self) -> "TurnGraph":
        """The compiled graph of a turn, for this user unless a run names another."""
        return self._runtime.graph_for(self.memory)

    def for_user(self, user: str) -> Self:
        """A cheap view that shares the model, graphs and database, and closes with this agent."""
        view = copy.copy(self)
        view.memory = self.memory.for_user(user)
        view._is_view = True
        return view

    def chat(self, text: str, thread: str = "default", at: datetime | None = None) -> str:
        """The reply. If the model fails, this raises ResourceError and the message is kept."""
        return "".join(self._start(text, thread, at, streaming=False).pieces())

    def stream(
        self, text: str, thread: str = "default", at: datetime | None = None
    ) -> Generator[str, None, None]:
        """The reply in pieces. Closing the generator stops it, and keeps what was said."""
        yield from self._start(text, thread, at, streaming=True).pieces()

    async def achat(self, text: str, thread: str = "default", at: datetime | None = None) -> str:
        turn = self._start(text, thread, at, streaming=False)
        return "".join([piece async for piece in turn.apieces()])

    async def astream(
        self, text: str, thread: str = "default", at: datetime | None = None
    ) -> AsyncGenerator[str, None]:
        async with aclosing(self._start(text, thread, at, streaming=True).apieces()) as pieces:
            async for piece in pieces:
                yield piece

    def warm_up(self) -> None:
        """Load now what the first turn would. Parts of that hold up every thread of the process."""
        self._runtime.warm_up()

    def close(self) -> None:
        """Finish pending work and release the database."""
        if not self._is_view:
            self._runtime.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is KeyboardInterrupt and not self._is_view:
            self._runtime.close(finish=False)  # the queue keeps the work for the next start
        self.close()

    async def __aenter__(self) -> Self:
        """Warms up, so that no turn stalls the event loop with the loading."""
        import asyncio

        try:
            await asyncio.to_thread(self.warm_up)
        except BaseException:
            await asyncio.to_thread(self.close)
            raise
        return self

    async def __aexit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        import asyncio

        await asyncio.to_thread(self.__exit__, error_type)

    def _start(self, text: str, thread: str, at: datetime | None, streaming: bool) -> Turn:
        new_entry(MESSAGE, text, at, thread)  # refuses bad input at once
        turn = Turn(streaming)
        self._runtime.start(turn, self.memory, text, thread, at)
        return turn


def _refiner(
    settings: Settings | None, model: models.ModelChoice, named: models.ModelChoice
) -> Refiner | None:
    is_on = isinstance(settings, Settings) and settings.refine
    if named not in (None, models.NO_MODEL) and not is_on:
        raise InputError("refine_model needs Settings(refine=True).")
    return models.refiner(model) if is_on and model is not models.NO_MODEL else None
