"""Whether one user's long work holds up another, and how time grows with a text's length."""

import os
import sqlite3
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from functools import partial
from statistics import median, quantiles

from benchmarks.chatter import GIVEN, QUESTIONS, START, SYLLABLES, Chatter
from benchmarks.ratio import Ratio, milliseconds
from benchmarks.stores import POSTGRES, USER, Stores
from memory import EntityMemory

LONG, PASTE, STORED = 200_000, 20_000, 1_000  # characters, characters, messages
SHORT, FACTOR = 2_000, 10
ALONE, SUBMITS = 60, 12
CALLS = ("add", "context")
BETWEEN_CALLS, OUTSIDE_READ = 0.05, 4  # seconds

UNITS: dict[str, Callable[[int], str]] = {
    "dates": lambda n: f"{START + timedelta(days=n):%d %B %Y}, ",
    "CSV rows": lambda n: f"{n},{_name(n)},{START + timedelta(days=n):%Y-%m-%d},{n * 7 % 999}\n",
    "one-letter lines": lambda n: f"{chr(97 + n % 26)}\n",
    "emoji": lambda n: chr(0x1F600 + n % 60),
    "names": lambda n: f"I met {_name(n)}. ",
    "pronouns": lambda _: "Anna is here. She likes tea. ",
}


def _name(n: int) -> str:
    given, parts = GIVEN.split(), SYLLABLES.split()
    family = "".join(parts[n // len(parts) ** place % len(parts)] for place in range(3))
    return f"{given[n % len(given)]} {family.title()}"


def text_of(kind: str, length: int) -> str:
    return "".join(map(UNITS[kind], range(length)))[:length]


def stalls(stores: Stores) -> Iterator[Ratio]:
    path, chatter = stores.empty(), Chatter()
    with EntityMemory(path, USER) as memory:
        first = memory.add("I met Wren Adair.", START)
        keep, other = (memory.add_entity(name, "person") for name in ("Wren Adair", "Odile Oduya"))
        memory.merge(keep.id, other.id)
        memory.ingest(chatter.write(stores.scratch / "later.jsonl", STORED))
        secret = memory.add("The key is under the mat.")

        def forget_beside_a_reader() -> None:
            with closing(sqlite3.connect(path)) as outside, ThreadPoolExecutor(1) as thread:
                outside.execute("BEGIN").execute("SELECT COUNT(*) FROM em_log").fetchall()
                forgotten = thread.submit(memory.forget_message, secret)
                time.sleep(OUTSIDE_READ)
                outside.rollback()
                forgotten.result()

        back = f"{STORED:,} messages back"
        works: dict[str, Callable[[], object]] = {
            f"undoing a decision {back}": memory.undo,
            f"an edit {back}": partial(memory.edit, first, "I rang Wren Adair."),
            "a forget beside an outside reader": forget_beside_a_reader,
            f"{LONG:,} characters of dates": partial(memory.add, text_of("dates", LONG)),
        }
        yield from _beside(works, memory.for_user("bo"))


def stalls_on_postgres(_: Stores) -> Iterator[Ratio]:
    if not (url := os.environ.get(POSTGRES)):
        print(f"Skipped. Set {POSTGRES} to the URL of a PostgreSQL server.", file=sys.stderr)
        return
    with EntityMemory(url, uuid.uuid4().hex) as memory:
        bystander = memory.for_user(uuid.uuid4().hex)

        def crowd() -> None:
            memory.submit(text_of("dates", LONG))
            with ThreadPoolExecutor(SUBMITS) as threads:
                list(threads.map(memory.add, Chatter().take(SUBMITS)))

        name = f"{LONG:,} characters of dates and {SUBMITS} more messages, on PostgreSQL"
        try:
            yield from _beside({name: crowd}, bystander)
        finally:
            memory.forget_user()
            bystander.forget_user()


def _beside(works: Mapping[str, Callable[[], object]], bystander: EntityMemory) -> Iterator[Ratio]:
    talk = Chatter(1)
    alone = list(zip(*[_turn(bystander, talk) for _ in range(5 + ALONE)][5:], strict=True))
    for name, work in works.items():
        with ThreadPoolExecutor(1) as thread:
            running, rows = thread.submit(work), list[tuple[float, float]]()
            while not running.done() or len(rows) < 2:
                rows.append(_turn(bystander, talk))
            running.result()
        for call, busy, idle in zip(CALLS, zip(*rows, strict=True), alone, strict=True):
            label = f"Another user's p95 `{call}` during {name} ÷ alone"
            yield Ratio(label, _p95(busy), _p95(idle), 5)


def _turn(memory: EntityMemory, chatter: Chatter) -> tuple[float, float]:
    [text], [question] = chatter.take(1), chatter.take(1, QUESTIONS)
    added = milliseconds(memory.add, text, chatter.at)
    time.sleep(BETWEEN_CALLS)
    recalled = milliseconds(memory.context, question, None, chatter.at)
    time.sleep(BETWEEN_CALLS)
    return added, recalled


def _p95(times: tuple[float, ...]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def pastes(stores: Stores) -> Iterator[Ratio]:
    path, chatter = stores.empty(), Chatter()
    with EntityMemory(path, USER) as memory:
        memory.ingest(chatter.write(stores.scratch / "before.jsonl", 200))
        memory.add("Anna is here. She likes tea.", chatter.at)

        def contexts(tail: str) -> float:
            asked = ("What does Anna like?", "Is she coming?", "Who likes tea?")
            # A changing tail keeps the parse of a repeated question from being reused.
            texts = [text + tail * n for n in range(1, 8) for text in asked]
            return median(milliseconds(memory.context, text, None, chatter.at) for text in texts)

        before = contexts(" ")
        memory.add(text_of("pronouns", PASTE), chatter.at)
        yield Ratio(
            f"`context` after a paste of {PASTE:,} characters ÷ before", contexts("\n"), before, 3
        )
        for kind in UNITS:
            *short, long = (
                _processor_time(memory.for_user(f"{kind} {n}"), text_of(kind, SHORT * times))
                for n, times in enumerate((1, 1, 1, FACTOR))
            )
            yield Ratio(f"`add` of {FACTOR} times the text: {kind}", long, median(short), 12)


def _processor_time(memory: EntityMemory, text: str) -> float:
    start = time.process_time()
    memory.add(text, START)
    return (time.process_time() - start) * 1000
