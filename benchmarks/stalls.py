"""Whether one user's long work holds up another, and how time grows with a text's length."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from functools import partial
from statistics import median, quantiles

from benchmarks.chatter import GIVEN, QUESTIONS, START, SYLLABLES, Chatter
from benchmarks.ratio import Ratio, milliseconds
from benchmarks.stores import USER, Stores
from memory import EntityMemory

LONG, PASTE, STORED = 200_000, 20_000, 2_000  # characters, characters, messages
SHORT, FACTOR = 5_000, 10
ALONE = 100  # samples
BETWEEN_CALLS, OUTSIDE_READ = 0.05, 5  # seconds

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
        keep, other = (memory.add_entity(name, "person") for name in ("Wren Adair", "Odile Oduya"))
        memory.merge(keep.id, other.id)
        memory.ingest(chatter.write(stores.scratch / "later.jsonl", STORED))
        secret, bystander = memory.add("The key is under the mat."), memory.for_user("bo")

        def forget_beside_a_reader() -> None:
            with closing(sqlite3.connect(path)) as outside, ThreadPoolExecutor(1) as thread:
                outside.execute("BEGIN").execute("SELECT COUNT(*) FROM em_log").fetchall()
                forgotten = thread.submit(memory.forget_message, secret)
                time.sleep(OUTSIDE_READ)
                outside.rollback()
                forgotten.result()

        works = {
            f"undoing a decision {STORED:,} messages back": memory.undo,
            "a forget beside an outside reader": forget_beside_a_reader,
            f"{LONG:,} characters of dates": partial(memory.add, text_of("dates", LONG)),
        }
        talk = Chatter(1)
        alone = list(zip(*(_turn(bystander, talk) for _ in range(ALONE + 5)), strict=True))
        for name, work in works.items():
            with ThreadPoolExecutor(1) as thread:
                running, rows = thread.submit(work), list[tuple[float, float]]()
                while not running.done() or len(rows) < 2:
                    rows.append(_turn(bystander, talk))
                running.result()
            for call, busy, idle in zip(
                ("add", "context"), zip(*rows, strict=True), alone, strict=True
            ):
                label = f"Another user's p95 `{call}` during {name} ÷ alone"
                yield Ratio(label, _p95(busy), _p95(idle[5:]), 5)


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
            short, long = (
                _processor_time(memory.for_user(f"{kind} {length}"), text_of(kind, length))
                for length in (SHORT, SHORT * FACTOR)
            )
            yield Ratio(f"`add` of {FACTOR} times the text: {kind}", long, short, 12)


def _processor_time(memory: EntityMemory, text: str) -> float:
    start = time.process_time()
    memory.add(text, START)
    return (time.process_time() - start) * 1000
