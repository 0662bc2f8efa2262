"""One user's search data as flat arrays, which only ever grow at the end."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from memory.models.embedder import Vectors
from memory.recall.search import indexing
from memory.recall.search.indexing import (
    EVENT,
    OPENS_PASSAGE,
    PASSAGE_LENGTH,
    QUESTION,
    SENTENCE,
    TERM,
    SearchData,
)
from memory.schema.log import REPLY, Entry

Array = NDArray[Any]

PAUSE = 6 * 3600  # seconds of silence in a thread that end a conversation
NEWS_WINDOW = 5000  # a term is news unless it is among this many last ones
SHORTLIST = 2000  # sentences whose similarity is computed in full
MOST_COPIES = 3  # of the same words by the same speaker; earlier ones are stale
SHORT_QUESTION = 3  # terms; a longer one tends to tell something too
SHORT_ANSWER = 4  # terms; a longer one says by itself what it is about
NOWHERE = -1


class Column:
    """An array with room to grow."""

    def __init__(self, dtype: DTypeLike, *shape: int) -> None:
        self._room = self.rows = np.empty((0, *shape), dtype)

    def extend(self, rows: Array | Sequence[float]) -> None:
        used, needed = len(self.rows), len(self.rows) + len(rows)
        if needed > len(self._room):
            self._room = np.empty((2 * needed, *self.rows.shape[1:]), self.rows.dtype)
            self._room[:used] = self.rows
        self._room[used:needed] = rows
        self.rows = self._room[:needed]


class Corpus:
    """Passages, their sentences, and the sentences' terms and vectors."""

    def __init__(self, model: int, width: int) -> None:
        self.model, self.width = model, width
        self.last_seq = 0
        self.speakers: dict[str | None, int] = {}
        self._threads: dict[str, tuple[int, float, int]] = {}  # last passage, time, conversation
        self._asked: dict[str, int] = {}  # the sentence in which the assistant just asked something

        self.term, self.term_sentence = Column(TERM), Column(np.int32)

        self.sentence, self.sentence_passage = Column(SENTENCE), Column(np.int32)
        self._vector, self._signs = Column(np.int8, width), Column(np.uint64, -(-width // 64))

        self.first_sentence, self.seq = Column(np.int32), Column(np.int64)
        self.day, self.time = Column(np.int32), Column(np.float64)
        self.speaker = Column(np.int32)
        self.conversation = Column(np.int32)  # named by its first passage
        self.before, self.after = Column(np.intp), Column(np.intp)  # within the conversation
        self.length, self.news = Column(np.float32), Column(np.float32)  # in terms
        self.asking = Column(np.float32)  # the share of its text that is questions
        self.event = Column(np.bool_)
        self.reply = Column(np.bool_)  # the assistant's words
        self.prompt = Column(np.intp)  # of a short answer: the sentence with the question
        self.idle = Column(np.bool_)  # the user's own small talk, or a short question
        self._wording, self.stale = Column(np.int64), Column(np.bool_)

    def __len__(self) -> int:
        return len(self.seq.rows)

    def extend(self, messages: Sequence[tuple[Entry, bytes]]) -> None:
        unpacked = [(entry, indexing.unpack(data)) for entry, data in messages]
        self.last_seq = messages[-1][0].seq
        entries = [entry for entry, data in unpacked for _ in range(data.size)]
        if not entries:
            return
        sentences = np.frombuffer(b"".join(data.sentences for _, data in unpacked), SENTENCE)
        terms = np.frombuffer(b"".join(data.terms for _, data in unpacked), TERM)
        opens = sentences["flags"] & OPENS_PASSAGE > 0
        self._describe_passages(sentences, terms, opens)
        self._add_sentences(sentences, terms, opens)
        self._add_vectors([data for _, data in unpacked], len(sentences))
        owners = [entries[first] for first in np.flatnonzero(opens)]
        self._add_passages(owners)
        self._mark_copies(owners, sentences["start"][opens].tolist())

    def _describe_passages(self, sentences: Array, terms: Array, opens: Array) -> None:
        firsts, flags = np.flatnonzero(opens), sentences["flags"]
        sizes = sentences["end"] - sentences["start"]
        asked = np.add.reduceat(sizes * (flags & QUESTION > 0), firsts)
        self.asking.extend(asked / np.add.reduceat(sizes, firsts))
        self.event.extend(np.logical_or.reduceat(flags & EVENT > 0, firsts))
        passages = np.repeat(np.cumsum(opens) - 1, sentences["terms"])
        self.length.extend(np.bincount(passages, minlength=len(firsts)))
        self.news.extend(np.bincount(passages[self._are_news(terms)], minlength=len(firsts)))

    def _are_news(self, terms: Array) -> Array:
        known = self.term.rows[-NEWS_WINDOW:]
        both = np.concatenate([known, terms])
        order = np.argsort(both, kind="stable")
        repeated = (np.diff(both[order]) == 0) & (np.diff(order) <= NEWS_WINDOW)
        news = np.ones(len(both), np.bool_)
        news[order[1:][repeated]] = False
        return news[len(known) :]

    def _add_sentences(self, sentences: Array, terms: Array, opens: Array) -> None:
        rows = len(self.sentence.rows) + np.arange(len(sentences))
        self.sentence.extend(sentences)
        self.sentence_passage.extend(len(self) + np.cumsum(opens) - 1)
        self.first_sentence.extend(rows[opens])
        self.term.extend(terms)
        self.term_sentence.extend(np.repeat(rows, sentences["terms"]))

    def _add_vectors(self, unpacked: Sequence[SearchData], count: int) -> None:
        """A message that another model indexed, or none, has zeros and is found by keyword."""
        rows = []
        for data in unpacked:
            size = data.size * self.width
            usable = data.model == self.model and len(data.vectors) == size
            rows.append(data.vectors if usable else bytes(size))
        vectors = np.frombuffer(b"".join(rows), np.int8).reshape(count, self.width)
        self._vector.extend(vectors)
        self._signs.extend(_signs(vectors))

    def _add_passages(self, entries: Sequence[Entry]) -> None:
        times = [entry.at.timestamp() for entry in entries]
        rows = range(len(self), len(self) + len(entries))
        is_reply = np.array([entry.kind == REPLY for entry in entries])
        before, conversations = [], []
        for row, entry, time in zip(rows, entries, times, strict=True):
            last, last_time, conversation = self._threads.get(entry.thread, (NOWHERE, time, row))
            if abs(time - last_time) > PAUSE:
                last, conversation = NOWHERE, row
            # Replies hang off the chain, so that a long one parts no two messages.
            self._threads[entry.thread] = (last if entry.kind == REPLY else row, time, conversation)
            before.append(last)
            conversations.append(conversation)
        self.seq.extend([entry.seq for entry in entries])
        self.day.extend([entry.at.toordinal() for entry in entries])
        self.time.extend(times)
        known = self.speakers
        self.speaker.extend([known.setdefault(entry.speaker, len(known)) for entry in entries])
        length, asking = self.length.rows[rows.start :], self.asking.rows[rows.start :]
        is_slight = length <= SHORT_QUESTION * (asking == 1)
        self.idle.extend(is_slight & np.array([entry.speaker is None for entry in entries]))
        self.reply.extend(is_reply)
        is_short = (length <= SHORT_ANSWER) & (asking == 0)
        self.prompt.extend(np.where(is_short, self._prompts(rows, entries), NOWHERE))
        self.conversation.extend(conversations)
        self.before.extend(before)
        self.after.extend([NOWHERE] * len(entries))
        followed = (np.array(before) != NOWHERE) & ~is_reply
        self.after.rows[np.array(before)[followed]] = np.array(rows)[followed]

    def _prompts(self, rows: range, entries: Sequence[Entry]) -> list[int]:
        """For each passage of the user's, the question that ended the reply before it."""
        ends = [*self.first_sentence.rows[rows.start + 1 :].tolist(), len(self.sentence.rows)]
        flags, prompts = self.sentence.rows["flags"], []
        for end, entry in zip(ends, entries, strict=True):
            asked = self._asked.pop(entry.thread, NOWHERE)
            prompts.append(NOWHERE if entry.kind == REPLY else asked)
            if entry.kind == REPLY and flags[end - 1] & QUESTION:
                self._asked[entry.thread] = end - 1
        return prompts

    def _mark_copies(self, entries: Sequence[Entry], starts: Sequence[int]) -> None:
        prompts = self.prompt.rows[-len(entries) :].tolist()  # each "yes" says something else
        wordings = [
            hash((entry.kind, entry.speaker, prompt, entry.text[start : start + PASSAGE_LENGTH]))
            for entry, start, prompt in zip(entries, starts, prompts, strict=True)
        ]
        self._wording.extend(wordings)
        self.stale.extend([False] * len(wordings))
        every = self._wording.rows
        rows = np.flatnonzero(np.isin(every, wordings))
        rows = rows[np.lexsort((self.time.rows[rows], every[rows]))]
        earlier, later = rows[:-MOST_COPIES], rows[MOST_COPIES:]
        self.stale.rows[earlier[every[earlier] == every[later]]] = True

    def similarity(self, vector: Vectors) -> Vectors:
        """Each sentence's cosine: exact for the closest, and judged by signs for the others."""
        vectors = self._vector.rows
        if len(vectors) <= SHORTLIST:
            return _cosines(vectors, vector)
        differing = np.bitwise_count(self._signs.rows ^ _signs(vector[None])).astype(np.float32)
        angles = differing @ np.full(differing.shape[1], np.pi / self.width, np.float32)
        cosines: Vectors = np.cos(angles, dtype=np.float32)
        closest = np.argpartition(cosines, -SHORTLIST)[-SHORTLIST:]
        cosines[closest] = _cosines(vectors[closest], vector)
        return cosines

    def passages_of(self, seqs: Sequence[int]) -> Array:
        """Whether each passage belongs to one of these messages."""
        marked = np.zeros(self.last_seq + 1, np.bool_)
        marked[[seq for seq in seqs if seq <= self.last_seq]] = True
        found: Array = marked[self.seq.rows]
        return found

    def sentences_of(self, passages: Array) -> tuple[Array, Array]:
        """The sentences of these passages in a row, and how many each has."""
        firsts = self.first_sentence.rows[passages]
        ends = np.append(self.first_sentence.rows, len(self.sentence.rows))[passages + 1]
        sizes = ends - firsts
        return np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes), sizes


def _cosines(vectors: Array, vector: Vectors) -> Vectors:
    cosines: Array = vectors.astype(np.float32) @ (vector / indexing.VECTOR_SCALE)
    return cosines


def _signs(vectors: Array) -> Array:
    padded = np.zeros((len(vectors), -(-vectors.shape[1] // 64) * 64), np.bool_)
    padded[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(padded, axis=1).view(np.uint64)
