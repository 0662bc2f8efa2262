"""The library's own ratios. The two sides of each take turns, so that noise reaches both."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import mean, median

from benchmarks.chatter import QUESTIONS, Chatter
from benchmarks.ratio import Ratio, milliseconds
from benchmarks.stores import USER, Stores
from memory import EntityMemory
from memory.entity_memory import warm_up
from memory.models import pretrained

SMALL, LARGE = 2_000, 20_000
ROUNDS, A_ROUND = 8, 25


def writing(stores: Stores) -> Iterator[Ratio]:
    nlp = pretrained.load_pipeline(pretrained.DEFAULT_PIPELINE)
    (one_by_one, chatter), (at_once, twin) = stores.copy(SMALL), stores.copy(SMALL)
    bare, added, ingested = list[float](), list[float](), list[float]()
    with EntityMemory(one_by_one, USER) as memory, EntityMemory(at_once, USER) as other:
        warm_up(memory.settings)
        nlp("Warm up.")
        for _ in range(2):
            for _ in range(ROUNDS):
                texts = chatter.take(A_ROUND)
                bare += [milliseconds(nlp, text) for text in texts]
                added += [milliseconds(memory.add, text, chatter.at) for text in texts]
            path = twin.write(stores.scratch / "more.jsonl", ROUNDS * A_ROUND)
            ingested.append(milliseconds(other.ingest, path) / (ROUNDS * A_ROUND))
    yield Ratio("`add` ÷ bare `en_core_web_md`", mean(added), mean(bare), 3)
    yield Ratio("`ingest` per message ÷ `add`", mean(ingested), mean(added), 0.6)


def growing(stores: Stores) -> Iterator[Ratio]:
    measures = {
        "`add`": (_adds, 1.3),
        "`context`": (_contexts, 2),
        "`merge` and `undo`": (_merges, 2),
    }
    with ExitStack() as stack:
        sides = [
            (stack.enter_context(EntityMemory(path, USER)), chatter)
            for path, chatter in map(stores.copy, (LARGE, SMALL))
        ]
        for name, (measure, target) in measures.items():
            rounds = [[measure(*side) for side in sides] for _ in range(ROUNDS + 1)][1:]
            large, small = map(median, zip(*rounds, strict=True))
            yield Ratio(f"{name}, {LARGE:,} ÷ {SMALL:,} messages", large, small, target)


def _adds(memory: EntityMemory, chatter: Chatter) -> float:
    return mean(milliseconds(memory.add, text, chatter.at) for text in chatter.take(A_ROUND))


def _contexts(memory: EntityMemory, chatter: Chatter) -> float:
    context = partial(memory.context, at=chatter.at)
    return mean(milliseconds(context, text) for text in chatter.take(A_ROUND, QUESTIONS))


def _merges(memory: EntityMemory, chatter: Chatter) -> float:
    pair = ("Wren Adair", "Odile Oduya")
    if not memory.find(pair[0]):
        for name in pair * 10:
            memory.add(f"I had coffee with {name}.", chatter.at)
    keep, other = (memory.find(name)[0].id for name in pair)
    return mean(
        milliseconds(memory.merge, keep, other) + milliseconds(memory.undo) for _ in range(5)
    )
