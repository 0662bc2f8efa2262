"""Names, from each word's chance of each label."""

from collections.abc import Iterator, Sequence

import numpy as np

from memory.extract.model.heads import HEADS, NAME_LABELS, NAME_TYPES, WORD_FLAGS
from memory.extract.model.network import Scores, softmax
from memory.extract.model.pieces import Word
from memory.schema.extractor import Name
from memory.schema.reading import SECRET

# A name is kept when its bounds and type together have more than this chance.
THRESHOLD = 0.38
# Whether a column's label may come after a row's: "I-place" needs a place before it.
MAY_FOLLOW = np.array(
    [[to[0] != "I" or to[1:] == before[1:] for to in NAME_LABELS] for before in NAME_LABELS], float
)
_POSSESSIVE = HEADS["word_flags"].start + WORD_FLAGS.index("possessive")


def read_names(text: str, words: Sequence[Word], scores: Scores) -> Iterator[Name]:
    for first, last, type, chance in _likely_spans(softmax(scores[:, HEADS["names"]])):
        kept = [
            at for at in range(first, last) if type == SECRET or text[words[at].start].isalnum()
        ]
        if kept:
            start, end = words[kept[0]].start, words[kept[-1]].end
            # As in "mayas mom".
            owns = scores[kept[-1], _POSSESSIVE] > 0 and text[end - 1] in "sS" and end - start > 3
            yield Name(start, end - int(owns and type != SECRET), type, chance)


def _likely_spans(chances: Scores) -> Iterator[tuple[int, int, str, float]]:
    """Ranges of words, in order, with their type and the chance that such a name stands there.

    Chances are summed over the well-formed label sequences (the forward-backward algorithm),
    so one doubtful word neither splits a name nor leaves a scrap of it behind. Doubt about where
    it ends, as at "Ltd.", is no doubt that it is a name.
    """
    count = len(chances)
    # A certain "O" after the last word ends any name that is still open.
    scaled = np.vstack([chances.clip(1e-9), np.eye(len(NAME_LABELS))[0]])
    forward, backward = np.empty_like(scaled), np.ones_like(scaled)
    for index in range(count + 1):
        reachable = forward[index - 1] @ MAY_FOLLOW if index else MAY_FOLLOW[0]
        scaled[index] /= reachable @ scaled[index]
        forward[index] = reachable * scaled[index]
    for index in reversed(range(count)):
        backward[index] = MAY_FOLLOW @ (scaled[index + 1] * backward[index + 1])
    done, marginals = 0, forward * backward
    for first, kind in np.argwhere(marginals[:, 1::2] > THRESHOLD).tolist():
        if first < done:
            continue
        begin, inside = 2 * kind + 1, 2 * kind + 2
        weight, last = forward[first, begin], first + 1
        so_far = weight * backward[first, begin]
        while so_far > THRESHOLD:
            weight *= scaled[last, inside]
            goes_on = weight * backward[last, inside]
            if so_far - goes_on > THRESHOLD:
                of_type = marginals[first:last, [begin, inside]].sum(axis=1)
                yield first, last, NAME_TYPES[kind], min(1.0, float(of_type.max()))
                done = last
                break
            so_far, last = goes_on, last + 1
