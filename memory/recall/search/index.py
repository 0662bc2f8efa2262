"""Find one user's best sentences for a query."""

import threading
from collections.abc import Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from memory.models.embedder import Vectors, load_embedder
from memory.recall.search import ranking
from memory.recall.search.corpus import NOWHERE, Array, Corpus
from memory.recall.search.focus import gist, read_focus
from memory.recall.search.indexing import QUESTION, model_mark
from memory.schema.library import Library, Query
from memory.settings import Settings

LOAD_STEP = 1000  # messages
FURTHER_SENTENCE = 2.5  # a passage's second sentence is worth less than another passage's first
SENTENCE_WEIGHT = 0.5
# The assistant says ten times as much as the user, and would crowd them out.
MOST_REPLIES, MOST_REPLIES_ASKED_FOR = 4, 12  # sentences


@dataclass(frozen=True, slots=True)
class Hit:
    """A sentence, by its message's position in the log and its character offsets."""

    seq: int
    start: int
    end: int
    score: float
    idle: bool = False  # its message is small talk or a short question by the user
    reply: bool = False  # the assistant said it
    answers: bool = False  # it is a short answer to the assistant's question


class SearchIndex:
    """Kept in RAM, and brought up to date from the store at each search."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._lock = threading.Lock()
        self._epoch: str | None = None
        self._corpus = Corpus(0, 0)
        self._foreseen: dict[str, Future[Vectors]] = {}

    def foresee(self, text: str) -> None:
        """Embed the next search's text on another core, while this one parses and resolves it."""
        # In a group chat, the text is reworded first. An empty index needs no vector.
        if list(self._corpus.speakers) == [None] and (embedder := load_embedder(self.settings)):
            pool = ThreadPoolExecutor(1, "memory-query")
            self._foreseen = {gist(text): pool.submit(embedder.embed, [gist(text)])}
            pool.shutdown(wait=False)

    def refresh(self, library: Library) -> None:
        """Take in new messages now, so that the next search need not."""
        with self._lock:
            self._catch_up(library)

    def search(
        self,
        query: Query,
        library: Library,
        limit: int,
        related: Iterable[str] = (),
        replies: bool = False,
    ) -> list[Hit]:
        """The best first. What is said of `related` entities counts too, at half weight."""
        with self._lock:
            corpus = self._catch_up(library)
            if not len(corpus) or limit < 1:
                return []
            focus = read_focus(query, library, [name for name in corpus.speakers if name], related)
            vector = self._vector(focus.meaning) if focus.terms else None
            scores = ranking.score(corpus, focus, vector)
            hits = _hits(corpus, _among(scores, ~corpus.reply.rows), limit)
            if not (replies and corpus.reply.rows.any()):
                return hits
            most = MOST_REPLIES_ASKED_FOR if focus.asks_assistant else MOST_REPLIES
            hits += _hits(
                corpus, _among(scores, corpus.reply.rows & (corpus.asking.rows < 1)), most
            )
            return sorted(hits, key=lambda hit: -hit.score)[:limit]

    def holding(self, library: Library, terms: Collection[int], limit: int) -> list[Hit]:
        """The user's last sentences that have one of these terms and are no questions."""
        with self._lock:
            corpus = self._catch_up(library)
            rows = np.unique(corpus.term_sentence.rows[np.isin(corpus.term.rows, list(terms))])
            passages, sentences = corpus.sentence_passage.rows[rows], corpus.sentence.rows[rows]
            is_own = corpus.speaker.rows[passages] == corpus.speakers.get(None, NOWHERE)
            is_own &= ~corpus.reply.rows[passages] & (sentences["flags"] & QUESTION == 0)
            columns = (corpus.seq.rows[passages], sentences["start"], sentences["end"])
            found = zip(*(column[is_own][::-1][:limit].tolist() for column in columns), strict=True)
            return [Hit(seq, start, end, 0) for seq, start, end in found]

    def latest(self, library: Library, limit: int) -> list[Hit]:
        """The sentences that were said last, whatever their subject."""
        with self._lock:
            corpus = self._catch_up(library)
            if not len(corpus) or limit < 1:
                return []
            left_out = corpus.idle.rows | corpus.stale.rows | corpus.reply.rows
            times = np.where(left_out, -np.inf, corpus.time.rows)
            unranked = np.zeros(len(corpus.sentence.rows), np.float32)
            return _hits(corpus, ranking.Scores(times, unranked), limit)

    def _vector(self, text: str) -> Vectors | None:
        foreseen, self._foreseen = self._foreseen.get(text), {}
        if (embedder := load_embedder(self.settings)) is None:
            return None
        vector: Vectors = (foreseen.result() if foreseen else embedder.embed([text]))[0]
        return vector

    def _catch_up(self, library: Library) -> Corpus:
        epoch = library.epoch()
        if epoch != self._epoch:
            embedder = load_embedder(self.settings)
            self._corpus = Corpus(model_mark(self.settings), embedder.width if embedder else 0)
        self._epoch = None  # an interrupted load starts afresh
        new = library.indexed(self._corpus.last_seq, replies=True)
        while messages := list(islice(new, LOAD_STEP)):
            self._corpus.extend(messages)
        self._epoch = epoch
        return self._corpus


def _among(scores: ranking.Scores, kept: Array) -> ranking.Scores:
    return ranking.Scores(np.where(kept, scores.passages, -np.inf), scores.sentences)


def _best(scores: Array, limit: int) -> Array:
    """The positions of the highest finite scores; of two equals, the later comes first."""
    least = np.partition(scores, -limit)[-limit] if len(scores) > limit else -np.inf
    rows = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return rows[np.argsort(scores[rows], kind="stable")[::-1][:limit]]


def _hits(corpus: Corpus, scores: ranking.Scores, limit: int) -> list[Hit]:
    """A passage's best sentence has the passage's score, and its others less."""
    passages = _best(scores.passages, limit)
    if not len(passages):
        return []
    rows, sizes = corpus.sentences_of(passages)
    sentences, firsts = corpus.sentence.rows[rows], np.cumsum(sizes) - sizes
    merits = scores.sentences[rows] + ranking.sentence_worth(sentences)
    behind = np.repeat(np.maximum.reduceat(merits, firsts), sizes) - merits
    own = np.repeat(scores.passages[passages], sizes)
    own = own - FURTHER_SENTENCE * (behind > 0) - SENTENCE_WEIGHT * behind
    best = np.argsort(-own, kind="stable")[:limit]
    seqs = np.repeat(corpus.seq.rows[passages], sizes)
    answers = corpus.prompt.rows[passages] != NOWHERE
    idle, reply = corpus.idle.rows[passages] & ~answers, corpus.reply.rows[passages]
    marks = (np.repeat(column, sizes) for column in (idle, reply, answers))
    columns = (seqs, sentences["start"], sentences["end"], own, *marks)
    return list(map(Hit, *(column[best].tolist() for column in columns)))
