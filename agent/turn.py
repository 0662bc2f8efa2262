"""One turn in flight, between the graph that runs it and the caller who may walk away."""

import threading
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import closing, suppress
from contextvars import copy_context
from queue import SimpleQueue
from typing import NamedTuple

from agent.prompt import Part

INTERRUPT_WAIT = 0.5  # seconds; a turn that waits for the models to load takes longer


class Piece(NamedTuple):
    text: str
    id: str | None = None  # of the model's message, by which LangGraph streams it only once


class Turn:
    """Runs the graph on a thread of its own, so that no interrupt can land between its writes."""

    def __init__(self, streaming: bool = False) -> None:
        self.streaming = streaming
        self.message_id: str | None = None
        self.is_stored = False  # the user's message
        self.make_prompt: Callable[[], list[Part]] = list
        self._prompt: list[Part] = []
        self.reply = ""
        self.reply_id: str | None = None
        self.finished = threading.Event()
        self._arrived: SimpleQueue[str | None] = SimpleQueue()  # the pieces, and then None
        self._wake_reader: Callable[[], object] = lambda: None
        self._silenced = threading.Event()
        self._error: BaseException | None = None

    @property
    def prompt(self) -> list[Part]:
        """What the model was given. With no model, what one would be given, built on first use."""
        self._prompt = self._prompt or self.make_prompt()
        return self._prompt

    def start(self, run: Callable[[], object]) -> None:
        def work() -> None:
            try:
                run()
            except BaseException as error:  # raised again in the caller's thread
                self._error = error
            self.finished.set()
            self._deliver(None)

        threading.Thread(target=work, name="turn", daemon=True).start()

    def pieces(self) -> Generator[str, None, None]:
        """The reply as it comes. At its end the turn is stored; after Ctrl-C, it soon will be."""
        patience = None
        try:
            yield from iter(self._arrived.get, None)
        except KeyboardInterrupt:
            patience = INTERRUPT_WAIT
            raise
        finally:
            self.stop()
            self.finished.wait(patience)
        if self._error:
            raise self._error

    async def apieces(self) -> AsyncGenerator[str, None]:
        import asyncio

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake_reader = lambda: loop.call_soon_threadsafe(woken.set)

        async def take() -> str | None:
            while self._arrived.empty():
                await woken.wait()
                woken.clear()
            return self._arrived.get()

        try:
            while (piece := await take()) is not None:
                yield piece
        finally:
            self.stop()
            while not self.finished.is_set():
                await take()
        if self._error:
            raise self._error

    def relay(self, pieces: Generator[Piece, None, None], first: Callable[[], None]) -> None:
        """Deliver the pieces until they end or `stop` is called, even if the model has stalled.

        `first` runs when the first has arrived.
        """
        failures: list[BaseException] = []

        def pump() -> None:
            try:
                with closing(pieces):
                    for count, piece in enumerate(pieces):
                        if count == 0 and not self._silenced.is_set():
                            first()
                        if self._silenced.is_set():
                            break
                        self.reply += piece.text
                        self.reply_id = piece.id
                        self._deliver(piece.text)
            except BaseException as error:  # raised again in the graph's thread
                failures.append(error)
            self._silenced.set()

        if not self._silenced.is_set():
            context = copy_context()
            threading.Thread(target=context.run, args=(pump,), name="reply", daemon=True).start()
        self._silenced.wait()
        if failures:
            raise failures[0]

    def stop(self) -> None:
        """Cut the reply short. The message and what was said so far are still stored."""
        self._silenced.set()

    def _deliver(self, piece: str | None) -> None:
        self._arrived.put(piece)
        with suppress(RuntimeError):  # the reader's event loop has closed
            self._wake_reader()
