"""Whose words each part of a message is, and which parts should last."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from memory.extract.model.heads import HEADS, LASTING, VOICES, WORD_FLAGS
from memory.extract.model.network import Scores, sigmoid, softmax
from memory.extract.model.pieces import Word
from memory.schema.reading import AUTHOR, DATA, OTHER, OWN, Stretch

# What a change of label costs, in log chance: little at a break, much in the middle of a clause.
AT_A_BREAK, IN_A_CLAUSE = 1.5, 5.0
BREAKS = frozenset("\n\"“”':.?!,()-—")
LEAST_AUTHOR = 0.4
# Plain structure, which no doubt of the model's overrules.
STRUCTURE = (
    (re.compile(r"(?m)^ {0,3}>[ >].*"), OTHER),
    (re.compile(r"(?s)```.*?(?:```|\Z)"), DATA),
    (re.compile(r"(?s)<([a-zA-Z][\w-]{0,30})(?: [^<>\n]{0,200})?>(?:(?!<\1[ >]).)*?</\1>"), DATA),
)
_AUTHOR = HEADS["word_flags"].start + WORD_FLAGS.index("author")


def voice_chances(text: str, words: Sequence[Word], scores: Scores) -> Scores:
    chances = softmax(scores[:, HEADS["voice"]])
    starts = np.array([word.start for word in words])
    for pattern, voice in STRUCTURE:
        for found in pattern.finditer(
            text if voice == OTHER or "`" in text or "</" in text else ""
        ):
            first, stop = starts.searchsorted(found.span())
            chances[first:stop] = np.eye(len(VOICES))[VOICES.index(voice)]
    return chances


def read_stretches(
    text: str, words: Sequence[Word], scores: Scores, voices: Scores
) -> Iterator[Stretch]:
    marks = np.array([text[word.start] in BREAKS for word in words])
    costs = np.where(marks | np.roll(marks, 1), AT_A_BREAK, IN_A_CLAUSE)
    lasting = softmax(scores[:, HEADS["lasting"]])
    for chances, kinds, scale in ((voices, VOICES, 1.0), (lasting, LASTING, 0.5)):
        for first, stop, label in _runs(_likeliest_path(chances, costs * scale)):
            if kinds[label] not in ("", OWN):
                chance = round(float(chances[first:stop, label].mean()), 3)
                yield Stretch(words[first].start, words[stop - 1].end, kinds[label], chance)
    authors = sigmoid(scores[:, _AUTHOR])
    for first, stop, is_author in _runs((authors > LEAST_AUTHOR).tolist()):
        if is_author:
            chance = round(float(authors[first:stop].max()), 3)
            yield Stretch(words[first].start, words[stop - 1].end, AUTHOR, chance)


def _runs(labels: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    first = 0
    for label, run in groupby(labels):
        stop = first + len(list(run))
        yield first, stop, label
        first = stop


def _likeliest_path(chances: Scores, costs: NDArray[np.float64]) -> list[int]:
    """The Viterbi algorithm, where every change of label before a word costs the same."""
    if not chances.argmax(axis=1).any():
        return [0] * len(chances)
    rows = np.log(chances.clip(1e-6)).tolist()
    totals, origins = rows[0], []
    for row, cost in zip(rows[1:], costs[1:].tolist(), strict=True):
        switched, best = max(totals) - cost, totals.index(max(totals))
        origins.append([own if total >= switched else best for own, total in enumerate(totals)])
        totals = [max(total, switched) + gain for total, gain in zip(totals, row, strict=True)]
    path = [totals.index(max(totals))]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return path[::-1]
