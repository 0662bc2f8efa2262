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
from memory.extract.protocol import Name
from memory.models import load_once

WEIGHTS = Path(__file__).parent / "weights"
TYPES = tuple(label.removeprefix("B-") for label in LABELS[1::2])
# Raise this when a change to the code alters what the same weights find.
REVISION = 1
# A long text is read a stretch at a time, with some words of context on either side.
STRETCH, CONTEXT = 44, 10
# A word is part of a name when the model gives that more than this chance.
THRESHOLD = 0.5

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
        return [
            _name(words[first:last], chances[first:last])
            for first, last in _spans(text, words, chances)
        ]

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


def _spans(text: str, words: Sequence[Word], chances: Chances) -> Iterator[tuple[int, int]]:
    """Ranges of words. Bounds are settled before types, so doubt about a type splits no name."""
    begins = chances[:, 1::2].sum(axis=1) > chances[:, 2::2].sum(axis=1)
    runs: list[list[int]] = []
    for index in np.flatnonzero(1 - chances[:, 0] > THRESHOLD).tolist():
        if runs and runs[-1][-1] == index - 1 and not begins[index]:
            runs[-1].append(index)
        else:
            runs.append([index])
    for run in runs:
        lettered = [index for index in run if text[words[index].start].isalnum()]
        if lettered:
            yield lettered[0], lettered[-1] + 1


def _name(words: Sequence[Word], chances: Chances) -> Name:
    by_type = (chances[:, 1::2] + chances[:, 2::2]).mean(axis=0)
    best = int(by_type.argmax())
    return Name(words[0].start, words[-1].end, TYPES[best], min(1.0, float(by_type[best])))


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
        return [_load(WEIGHTS).names(doc.text) for doc in docs]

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
