"""What memory adds to a turn, against a stand-in model in a process of its own."""

import multiprocessing
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from statistics import median
from typing import TYPE_CHECKING

from agent import Agent
from agent.models import Server
from benchmarks.chatter import QUESTIONS, SHAPES
from benchmarks.ratio import Ratio, milliseconds
from benchmarks.stores import USER, Stores
from memory.models import pretrained
from tests.chat_server import ChatServer

if TYPE_CHECKING:
    from multiprocessing.queues import Queue

    from langchain_core.language_models import BaseChatModel

MODEL_SECONDS = 0.3
STORED, TURNS, WARM_UP = 2_500, 40, 5


def _serve(urls: "Queue[str]") -> None:
    server = ChatServer("That sounds like a good plan to me.", MODEL_SECONDS)
    urls.put(server.url)
    while True:
        time.sleep(1)
        server.requests.clear()


@contextmanager
def stand_in_model() -> Iterator["BaseChatModel"]:
    context = multiprocessing.get_context("spawn")
    urls: Queue[str] = context.Queue()
    process = context.Process(target=_serve, args=(urls,), daemon=True)
    process.start()
    try:
        yield Server("stand-in", urls.get(timeout=60), "", 120).connect()
    finally:
        process.kill()


def turns(stores: Stores) -> Iterator[Ratio]:
    path, chatter = stores.copy(STORED)
    nlp = pretrained.load_pipeline(pretrained.DEFAULT_PIPELINE)
    with stand_in_model() as model, Agent(path, USER, model) as agent:
        rows = [
            (
                *_times(agent.stream(text, at=chatter.at)),
                *_times(c.text for c in model.stream(text)),
                milliseconds(nlp, text),
            )
            for text in chatter.take(WARM_UP + TURNS, SHAPES + QUESTIONS)
        ]
    first, whole, bare_first, bare_whole, spacy = map(median, zip(*rows[WARM_UP:], strict=True))
    yield Ratio("A turn ÷ the bare model call", whole, bare_whole, 1.12)
    yield Ratio("Time to first token, likewise", first, bare_first, 1.12)
    yield Ratio(
        "What memory adds to a turn ÷ bare `en_core_web_md`", whole - bare_whole, spacy, 2.5
    )


def _times(pieces: Iterable[str]) -> tuple[float, float]:
    """Milliseconds to the first piece and to the end."""
    start = time.perf_counter()
    arrivals = [time.perf_counter() for piece in pieces if piece]
    return (arrivals[0] - start) * 1000, (time.perf_counter() - start) * 1000
