"""Fit the weights by which `ask` picks a passage or says that it doesn't know.

    python -m training.answers

It reads answers_data/*.txt (docs/answers.md gives the format), and writes the weights into the package.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory import EntityMemory, Settings
from memory.ledger.statements import Statements
from memory.models.reranker import load_reranker
from memory.recall.answer.confidence import PLAIN, RERANKED, WEIGHTS, Features, features
from memory.recall.answer.passages import shortlist
from memory.recall.answer.question import read_question

FOLDER = Path(__file__).with_name("answers_data")
RERANKER_FEATURES = ("score", "margin")
PENALTY = 1.0  # L2
FOLDS = 5
# A quote shows where it comes from, so a wrong one costs less than a right one gains.
COST_OF_WRONG = 0.5

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Example:
    """A question's shortlist, and which of its passages answer it."""

    source: str
    question: str
    rows: list[Features]
    right: list[bool]
    is_answerable: bool


def examples_in(path: Path) -> Iterator[Example]:
    for block in re.split(r"^===.*\n", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
        with EntityMemory(":memory:", user="trainer") as memory:
            at = datetime.min
            for line in filter(None, block.splitlines()):
                sign, text = line[0], line[1:].strip().replace("\\n", "\n")
                if sign == "@":
                    at = datetime.fromisoformat(text)
                elif sign == "?":
                    yield _example(memory, path.stem, text, at + timedelta(days=1))
                elif sign == "<":
                    memory.add_reply(text, at=at)
                elif sign == ">":
                    memory.add(text, at=at)
                else:
                    speaker, text = line.split(": ", 1)
                    memory.add(text, at=at, speaker=speaker)
                at += timedelta(seconds=0 if sign in "@?" else 40)


def _example(memory: EntityMemory, source: str, line: str, at: datetime) -> Example:
    """Questions that the ledger would answer count too, as those whose claim the reader missed."""
    text, *evidence = (part.strip() for part in line.split("|"))
    said = [message.text for message in memory.messages()]
    for words in evidence:
        if not any(words in message for message in said):
            raise ValueError(f"{source}: no message holds {words!r}, the evidence for {text!r}")
    with memory._asking(text, at, None, thorough=True) as (query, library):
        statements = Statements(library, query.at)
        question = read_question(query, statements.ledger)
        passages = shortlist(question, statements, memory._engine.index(memory._user))
        rows = features(passages, load_reranker(Settings())) if passages else []
        right = [any(words in x.heard.entry.text for words in evidence) for x in passages]
    return Example(source, text, rows, right, bool(evidence))


def matrix(rows: list[Features], names: list[str]) -> Array:
    return np.array([[row[name] for name in names] for row in rows], np.float64)


def fit(examples: list[Example], names: list[str]) -> Array:
    """Logistic regression by Newton's method."""
    x = matrix([row for example in examples for row in example.rows], names)
    y = np.array([right for example in examples for right in example.right], np.float64)
    weights = np.zeros(len(names))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * chances * (1 - chances)) @ x + PENALTY * np.eye(len(names))
        weights -= np.linalg.solve(curvature, x.T @ (chances - y) + PENALTY * weights)
    return weights


def held_out(examples: list[Example], names: list[str]) -> list[tuple[float, bool]]:
    """For each question, the best passage's chance and whether it is right, by cross-validation."""
    found = [(0.0, False)] * len(examples)
    for fold in range(FOLDS):
        weights = fit([x for at, x in enumerate(examples) if at % FOLDS != fold], names)
        for at, example in list(enumerate(examples))[fold::FOLDS]:
            if example.rows:
                odds = matrix(example.rows, names) @ weights
                found[at] = (1 / (1 + np.exp(-odds.max())), example.right[odds.argmax()])
    return found


def train(examples: list[Example]) -> None:
    every = list(next(example.rows[0] for example in examples if example.rows))
    plain = [name for name in every if name not in RERANKER_FEATURES]
    threshold = round(COST_OF_WRONG / (1 + COST_OF_WRONG), 2)  # where answering starts to pay
    models = {}
    for key, names in ((RERANKED, every), (PLAIN, plain)):
        weights = dict(zip(names, fit(examples, names).round(3).tolist(), strict=True))
        models[key] = {"threshold": threshold, "weights": weights}
        results = held_out(examples, names)
        given = [right for chance, right in results if chance >= threshold]
        print(f"{key}: of {len(examples)}, {sum(given)} right and {given.count(False)} wrong")
        for low in (0, 0.2, 0.4, 0.6, 0.8):
            own = [right for chance, right in results if low < chance <= low + 0.2]
            print(f"  chance {low:.1f} to {low + 0.2:.1f}: {sum(own)} of {len(own)} right")
    print(f"{sum(not example.is_answerable for example in examples)} have no answer")
    WEIGHTS.write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    train([example for path in sorted(FOLDER.glob("*.txt")) for example in examples_in(path)])
