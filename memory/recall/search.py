"""Find one user's best sentences for a query."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from memory.library import Library, Query
from memory.recall import ranking
from memory.recall.corpus import Array, Corpus
from memory.recall.embedder import load_embedder
from memory.recall.focus import read_focus
from memory.recall.indexing import model_mark
from memory.settings import Settings

LOAD_STEP = 1000  # messages
FURTHER_SENTENCE = 1.0  # a passage's second sentence is worth less than another passage's first
SENTENCE_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Hit:
    """A sentence, by its message's position in the log and its character offsets."""

    seq: int
    start: int
    end: int
    score: float


class SearchIndex:
    """Kept in RAM, and brought up to date from the store at each search."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._lock = threading.Lock()
        self._epoch: str | None = None
        self._corpus = Corpus(0, 0)

    def search(
        self, query: Query, library: Library, limit: int, related: Iterable[str] = ()
    ) -> list[Hit]:
        """The best first. What is said of `related` entities counts too, at half weight."""
        with self._lock:
            corpus = self._catch_up(library)
            if not len(corpus) or limit < 1:
                return []
            focus = read_focus(query, library, [name for name in corpus.speakers if name], related)
            embedder = load_embedder(self.settings) if focus.terms else None
            vector = embedder.embed([focus.meaning])[0] if embedder else None
            scores = ranking.score(corpus, focus, vector)
            best = _best(scores.passages, limit)
            return _hits(corpus, best, scores.passages[best], scores.sentences)[:limit]

    def latest(self, library: Library, limit: int) -> list[Hit]:
        """The sentences that were said last, whatever their subject."""
        with self._lock:
            corpus = self._catch_up(library)
            best = _best(corpus.time.rows, limit)
            unranked = np.zeros(len(corpus.sentence.rows), np.float32)
            return _hits(corpus, best, -np.arange(len(best)), unranked)[:limit]

    def _catch_up(self, library: Library) -> Corpus:
        epoch = library.epoch()
        if epoch != self._epoch:
            embedder = load_embedder(self.settings)
            self._corpus = Corpus(model_mark(self.settings), embedder.width if embedder else 0)
        self._epoch = None  # an interrupted load starts afresh
        new = library.indexed(self._corpus.last_seq)
        while messages := list(islice(new, LOAD_STEP)):
            self._corpus.extend(messages)
        self._epoch = epoch
        return self._corpus


def _best(scores: Array, limit: int) -> Array:
    """The positions of the highest finite scores; of two equals, the later comes first."""
    least = np.partition(scores, -limit)[-limit] if len(scores) > limit else -np.inf
    rows = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return rows[np.argsort(scores[rows], kind="stable")[::-1][:limit]]


def _hits(corpus: Corpus, passages: Array, scores: Array, sentence_scores: Array) -> list[Hit]:
    """A passage's best sentence has the passage's score, and its others less."""
    ranges: Sequence[range] = [corpus.sentences_of(passage) for passage in passages.tolist()]
    rows = [row for own in ranges for row in own]
    sentences = corpus.sentence.rows[rows]
    merits = (sentence_scores[rows] + ranking.sentence_worth(sentences)).tolist()
    found = zip(merits, sentences["start"].tolist(), sentences["end"].tolist(), strict=True)
    hits = []
    for seq, score, own in zip(
        corpus.seq.rows[passages].tolist(), scores.tolist(), ranges, strict=True
    ):
        (top, start, end), *others = sorted(islice(found, len(own)), key=lambda row: -row[0])
        hits.append(Hit(seq, start, end, score))
        hits += [
            Hit(seq, start, end, score - FURTHER_SENTENCE - SENTENCE_WEIGHT * (top - merit))
            for merit, start, end in others
        ]
    return sorted(hits, key=lambda hit: -hit.score)
