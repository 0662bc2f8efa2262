"""Forgetting one person among many who share their given name."""

import json
from collections.abc import Iterator
from itertools import islice, product

from benchmarks.ratio import Ratio, milliseconds
from benchmarks.stores import USER, Stores
from memory import EntityMemory

FEW, MANY, RUNS = 30, 300, 3
SYLLABLES = ("bar", "den", "kov", "lum", "mur", "pek", "ros", "tal")


def forgetting(stores: Stores) -> Iterator[Ratio]:
    few, many = _forget_among(stores, FEW), _forget_among(stores, MANY)
    yield Ratio(f"`forget` among {MANY} namesakes ÷ among {FEW}", many, few, 12)


def _forget_among(stores: Stores, count: int) -> float:
    surnames = islice(product(SYLLABLES, repeat=3), count + RUNS)
    names = [f"Mark {''.join(syllables).title()}" for syllables in surnames]
    source = stores.scratch / f"namesakes-{count}.jsonl"
    lines = (json.dumps({"text": f"I had lunch with {name}."}) for name in names)
    source.write_text("\n".join(lines), encoding="utf-8")
    with EntityMemory(stores.scratch / f"namesakes-{count}.db", USER) as memory:
        ids = [memory.add_entity(name, "person").id for name in names]
        memory.ingest(source)
        for name in names:
            memory.add_reply(f"Say hello to {name}.")
        memory.flush()
        return min(milliseconds(memory.forget, id) for id in ids[:RUNS])
