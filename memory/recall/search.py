"""Rank one user's sentences for a query."""

import math
import threading
from dataclasses import dataclass

import numpy as np

from memory.library import Library, Query
from memory.recall.embedder import load_embedder
from memory.recall.terms import terms
from memory.settings import Settings


@dataclass(frozen=True, slots=True)
class Hit:
    """A sentence, by its message's position in the log and its character offsets."""

    seq: int
    start: int
    end: int
    score: float


class SearchIndex:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._lock = threading.Lock()
        self._epoch = ""
        self._last = 0
        self._rows: list[tuple[int, int, int, set[int], bytes]] = []

    def search(self, query: Query, library: Library, limit: int) -> list[Hit]:
        with self._lock:
            self._catch_up(library)
            rows = list(self._rows)
        scores = np.zeros(len(rows))
        for term in sorted(set(terms(query.text))):
            having = [i for i, row in enumerate(rows) if term in row[3]]
            scores[having] += 0.1 * math.log(1 + len(rows) / (1 + len(having)))
        if embedder := load_embedder(self.settings):
            vector = embedder.embed([query.text])[0] / 127
            scores += [np.frombuffer(row[4], "i1") @ vector if row[4] else 0 for row in rows]
        best = [i for i in np.argsort(-scores)[:limit].tolist() if scores[i] > 0]
        return [Hit(*rows[i][:3], float(scores[i])) for i in best]

    def _catch_up(self, library: Library) -> None:
        if (epoch := library.epoch()) != self._epoch:
            self._epoch, self._last, self._rows = epoch, 0, []
        for entry, data in library.indexed(self._last):
            count, total = np.frombuffer(data, "<u4", 2).tolist()
            numbers = np.frombuffer(data, "<u4", 3 * count + total, 8).tolist()
            vectors, at = data[8 + 4 * len(numbers) :], 3 * count
            for i in range(count):
                start, end, size = numbers[3 * i : 3 * i + 3]
                width = len(vectors) // count
                own = vectors[i * width : (i + 1) * width]
                self._rows.append((entry.seq, start, end, set(numbers[at : at + size]), own))
                at += size
            self._last = entry.seq
