"""Fit the weights by which `ask` picks a passage or says that it doesn't know.

    python -m training.answers

It reads answers_data/*.txt, whose format is in docs/answers.md, and writes into the package.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from memory import EntityMemory, Settings
from memory.ledger.statements import Statements
from memory.models.reranker import load_reranker
from memory.recall.answer.confidence import WEIGHTS, Features, chance_of_best, features, model_name
from memory.recall.answer.passages import shortlist
from memory.recall.answer.question import read_question
from memory.recall.answer.quoting import quoted
from training.answers_ledger import ledger_scripts

FOLDER = Path(__file__).with_name("answers_data")
RERANKER_FEATURES = ("score", "margin")
PENALTY = 1.0  # L2
STEP = 0.7
FOLDS = 5
EVERY, FEW = 3, 4  # every third question is also put to a memory of up to four messages
# A quote shows where it comes from, so a wrong one costs less than a right one gains.
COST_OF_WRONG = 0.5
# The share of claims that the reader misses. Only those get as far as a quote, while every
# question with no answer does.
MISSED = 1 / 3

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Example:
    """A question's shortlist, and which of its passages answer it."""

    question: str
    is_for_ledger: bool
    rows: list[Features]
    right: list[bool]
    is_answerable: bool


def examples_in(script: str) -> Iterator[Example]:
    """Those that the ledger would answer count too, as if the reader had missed the claim."""
    lines = [line for line in script.splitlines() if line]
    with remembered([line for line in lines if line[0] != "?"]) as memory:
        messages = memory.messages()
        at = max(message.at for message in messages) + timedelta(days=1)
        for line in (line for line in lines if line[0] == "?"):
            text, *evidence = (part.strip().replace("\\n", "\n") for part in line[1:].split(" | "))
            if lost := [x for x in evidence if not any(x in message.text for message in messages)]:
                raise ValueError(f"No message holds {lost[0]!r}, the evidence for {text!r}")
            with memory._asking(text, at, None, thorough=True) as (query, library):
                statements = Statements(library, query.at)
                question = read_question(query, statements.ledger)
                passages = shortlist(question, statements, memory._engine.index(memory._user))
                rows = features(passages, load_reranker(Settings())) if passages else []
                cited = [quoted(passage).message_ids[:1] for passage in passages]
            holding = {x.id for x in messages if any(words in x.text for words in evidence)}
            right = [not holding.isdisjoint(ids) for ids in cited]
            yield Example(text, bool(question.attribute), rows, right, bool(evidence))


def remembered(lines: list[str], db: str = ":memory:") -> EntityMemory:
    memory, at = EntityMemory(db, user="trainer"), datetime(2026, 1, 1)
    for line in lines:
        sign, text = line[0], line[1:].strip().replace("\\n", "\n")
        at = datetime.fromisoformat(text) if sign == "@" else at + timedelta(seconds=40)
        if sign == "<":
            memory.add_reply(text, at=at)
        elif sign == ">":
            memory.add(text, at=at)
        elif sign != "@":
            speaker, text = line.split(": ", 1)
            memory.add(text, at=at, speaker=speaker)
    return memory


def beginnings(script: str) -> Iterator[str]:
    """Some of its questions, each to a memory of a few messages, where search scores are low."""
    lines = [line for line in script.splitlines() if line]
    said = [line for line in lines if line[0] not in "?@"]
    random = Random(script)
    for question in [line for line in lines if line[0] == "?"][::EVERY]:
        evidence = question.split(" | ")[1:2]
        holding = [at for at, line in enumerate(said) if evidence and evidence[0].strip() in line]
        last = holding[-1] if holding else random.randrange(len(said))
        few = said[max(0, last - random.randrange(FEW)) : last + 1]
        yield "\n".join([*few, " | ".join(question.split(" | ")[:2])])


def scripts() -> Iterator[str]:
    for path in sorted(FOLDER.glob("*.txt")):
        for script in re.split(r"^===.*\n", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
            yield script
            yield from beginnings(script)
    yield from ledger_scripts()


def matrix(rows: list[Features], names: list[str]) -> Array:
    return np.array([[row[name] for name in names] for row in rows], np.float64)


def fit(examples: list[Example], names: list[str]) -> Array:
    """Make each question's right passages likely, or else "none", by Newton's method."""
    weights = np.zeros(len(names))
    lists = [(matrix(x.rows, names), np.array(x.right)) for x in examples if x.rows]
    for _ in range(15):
        slope, curvature = PENALTY * weights, PENALTY * np.eye(len(names))
        for rows, right in lists:
            odds = np.exp(rows @ weights)
            chances = odds / (1 + odds.sum())
            wanted = odds * right / (odds @ right) if right.any() else 0
            mean = chances @ rows
            slope += (chances - wanted) @ rows
            curvature += (rows.T * chances) @ rows - np.outer(mean, mean)
        weights -= STEP * np.linalg.solve(curvature, slope)
    return weights


def held_out(examples: list[Example], names: list[str]) -> list[tuple[float, bool]]:
    """For each question, the best passage's chance and whether it is right, by cross-validation."""
    found = [(0.0, False)] * len(examples)
    for fold in range(FOLDS):
        weights = fit([x for at, x in enumerate(examples) if at % FOLDS != fold], names)
        for at, example in list(enumerate(examples))[fold::FOLDS]:
            if example.rows:
                odds = matrix(example.rows, names) @ weights
                found[at] = (chance_of_best(odds.tolist()), example.right[odds.argmax()])
    return found


def train(every: list[Example]) -> None:
    all_names = list(next(example.rows[0] for example in every if example.rows))
    models = {}
    for is_for_ledger, is_reranked in product((False, True), repeat=2):
        key = model_name(is_for_ledger, is_reranked)
        gain = MISSED if is_for_ledger else 1
        threshold = round(COST_OF_WRONG / (gain + COST_OF_WRONG), 2)  # where answering pays
        examples = [example for example in every if example.is_for_ledger == is_for_ledger]
        names = [name for name in all_names if is_reranked or name not in RERANKER_FEATURES]
        weights = zip(names, fit(examples, names).round(3).tolist(), strict=True)
        models[key] = {"threshold": threshold, "weights": {k: v for k, v in weights if v}}
        results = held_out(examples, names)
        given = [right for chance, right in results if chance >= threshold]
        answerable = sum(example.is_answerable for example in examples)
        print(f"{key}: {len(examples)} questions, {answerable} with an answer")
        print(f"  {sum(given)} answered rightly and {given.count(False)} wrongly")
        for low in (0, 0.2, 0.4, 0.6, 0.8):
            own = [right for chance, right in results if low < chance <= low + 0.2]
            print(f"  chance {low:.1f} to {low + 0.2:.1f}: {sum(own)} of {len(own)} right")
    WEIGHTS.write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    train([example for script in scripts() for example in examples_in(script)])
