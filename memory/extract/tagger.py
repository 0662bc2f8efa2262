"""The default name finder: a small transformer on onnxruntime. `training/` holds its recipe."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from memory.errors import ResourceError
from memory.extract.pieces import LABELS, Reader, Word
from memory.models.parallel import spread
from memory.models.pretrained import load_once
from memory.schema.extractor import Name

WEIGHTS = Path(__file__).parent / "weights"
TYPES = tuple(label.removeprefix("B-") for label in LABELS[1::2])
# Raise this when a change to the code alters what the same weights find.
REVISION = 2
# A long text is read a stretch at a time, with some words of context on either side.
STRETCH, CONTEXT = 44, 10
# A name is kept when its bounds and type together have more than this chance.
THRESHOLD = 0.42
# Whether a column's label may come after a row's: "I-place" needs a place before it.
MAY_FOLLOW = np.array(
    [[after[0] != "I" or after[1:] == before[1:] for after in LABELS] for before in LABELS], float
)

Chances = NDArray[np.float32]


class Model:
    """The weights in one folder, ready to run. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every input length.
        try:
            self._reader = Reader(folder)
            self._session = onnxruntime.InferenceSession(
                folder / "tagger.onnx", options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a narrower base class.
            raise _damaged(folder, error) from error

    def names(self, text: str) -> list[Name]:
        words = self._reader.words(text)
        if not words:
            return []
        chances = np.concatenate(list(self._chances(words)))
        names: list[Name] = []
        for first, last, type, chance in _likely_spans(chances):
            lettered = [word for word in words[first:last] if text[word.start].isalnum()]
            if lettered:
                names.append(Name(lettered[0].start, lettered[-1].end, type, chance))
        return names

    def _chances(self, words: Sequence[Word]) -> Iterator[Chances]:
        """Each word's chance of each label, a stretch at a time.

        Windows run alone: int8 scales are set for a whole input, so in a batch one text's
        names would depend on its neighbours.
        """
        count = 1 if len(words) <= STRETCH + 2 * CONTEXT else -(-len(words) // STRETCH)
        for first, last in pairwise(len(words) * n // count for n in range(count + 1)):
            left = max(0, first - CONTEXT)
            window = self._reader.window(words[left : last + CONTEXT])
            inputs = {
                "pieces": np.array([window.pieces], np.int64),
                "features": np.array([window.features], np.int64),
            }
            yield self._session.run(None, inputs)[0][0, window.firsts[first - left : last - left]]


def _likely_spans(chances: Chances) -> Iterator[tuple[int, int, str, float]]:
    """Ranges of words, in order, with their type and the chance that all of it is right.

    The chance is summed over the well-formed label sequences (the forward-backward algorithm),
    so one doubtful word neither splits a name nor leaves a scrap of it behind.
    """
    count = len(chances)
    # A certain "O" after the last word ends any name that is still open.
    scaled = np.vstack([chances.clip(1e-9), np.eye(len(LABELS))[0]])
    forward, backward = np.empty_like(scaled), np.ones_like(scaled)
    for index in range(count + 1):
        reachable = forward[index - 1] @ MAY_FOLLOW if index else MAY_FOLLOW[0]
        scaled[index] /= reachable @ scaled[index]
        forward[index] = reachable * scaled[index]
    for index in reversed(range(count)):
        backward[index] = MAY_FOLLOW @ (scaled[index + 1] * backward[index + 1])
    done = 0
    for first, kind in np.argwhere((forward * backward)[:, 1::2] > THRESHOLD).tolist():
        if first < done:
            continue
        begin, inside = 2 * kind + 1, 2 * kind + 2
        weight, last = forward[first, begin], first + 1
        so_far = weight * backward[first, begin]
        while so_far > THRESHOLD:
            weight *= scaled[last, inside]
            goes_on = weight * backward[last, inside]
            if so_far - goes_on > THRESHOLD:
                yield first, last, TYPES[kind], min(1.0, float(so_far - goes_on))
                done = last
                break
            so_far, last = goes_on, last + 1


def _damaged(folder: Path, error: Exception) -> ResourceError:
    return ResourceError(
        f"The name tagger's files in {folder} do not load: {error}. Reinstall entity-memory."
    )


@load_once
def _load(folder: Path) -> Model:
    return Model(folder)


@load_once
def _version(folder: Path) -> str:
    try:
        digest = (folder / "tagger.sha256").read_text(encoding="ascii")
    except OSError as error:
        raise _damaged(folder, error) from error
    return f"tagger-{REVISION}-{digest[:12]}"


class Tagger:
    """Finds people, places and organizations, as an `Extractor` or as a spaCy component."""

    @property
    def version(self) -> str:
        return _version(WEIGHTS)

    def extract(self, docs: Sequence[Doc]) -> list[list[Name]]:
        return spread(_load(WEIGHTS).names, [doc.text for doc in docs])

    def __call__(self, doc: Doc) -> Doc:
        """Set `doc.ents`. A name that is only part of a spaCy token takes the whole token."""
        spans = (
            doc.char_span(name.start, name.end, name.type, alignment_mode="expand")
            for name in self.extract([doc])[0]
        )
        doc.set_ents(filter_spans(span for span in spans if span is not None))
        return doc


@Language.factory("entity_memory_tagger", assigns=["doc.ents"])
def make_tagger(nlp: Language, name: str) -> Tagger:
    return Tagger()
