"""Run the network over a message, with the messages just before it in view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from memory.errors import ResourceError
from memory.extract.model import heads
from memory.extract.model.calibration import FILE as CALIBRATION
from memory.extract.model.heads import HEADS
from memory.extract.model.pieces import LOOK_BACK, Splitter, Word, relations
from memory.models.onnx import open_session
from memory.models.pretrained import load_once
from memory.models.priority import give_way
from memory.schema.log import Entry

WEIGHTS = Path(__file__).parent.parent / "weights"
WINDOW, OVERLAP = 120, 8  # pieces of a long message at a time; words that are read again
CONTEXT = (20, 30)  # pieces of the message before the last, and of the last
CONTEXT_CHARACTERS = 400

Scores = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Pass:
    """One run of the network. Row 0 stands for the writer, and each further row for a word."""

    words: list[tuple[int, Word]]  # each with its message's position in the log
    scores: Scores
    own: range  # the rows that this pass decides
    _pieces: list[int]
    _relations: NDArray[np.int64]

    def word(self, row: int) -> tuple[int, Word]:
        return self.words[row - 1]

    def pointer(self, name: str, row: int) -> Scores:
        """The chance of each row that it is this row's subject, or its label."""
        at, own = self._pieces[row], self.scores[row]
        distances = heads.distances(self._relations[at], at)[self._pieces]
        fits = self.scores[:, HEADS[f"{name}_key"]] @ own[HEADS[f"{name}_query"]]
        return softmax(fits / heads.POINTER_WIDTH**0.5 + own[HEADS[f"{name}_distance"]][distances])


def softmax(scores: Scores) -> Scores:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Scores = raised / raised.sum(axis=-1, keepdims=True)
    return chances


def sigmoid(scores: Scores) -> Scores:
    chances: Scores = (1 + np.tanh(scores / 2)) / 2
    return chances


class Network:
    """The weights in one folder, ready to run. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        try:
            self._splitter = Splitter(folder)
            self._session = open_session(folder / "reader.onnx")
        except Exception as error:  # Neither library has a narrower base class.
            raise _damaged(folder, error) from error

    def passes(self, entry: Entry, before: Sequence[Entry]) -> Iterator[Pass]:
        """Each runs alone: int8 scales are set for a whole input, so in a batch one text's
        reading would depend on its neighbours."""
        words, done = self._splitter.words(entry.text), 0
        earlier = [
            (other, self._tail(other.text, size))
            for other, size in zip(before[::-1], CONTEXT[::-1], strict=False)
        ][::-1]
        while done < len(words):
            give_way()
            first = max(0, done - OVERLAP)
            stop = first + _fitting(words[first : first + WINDOW], WINDOW)
            end = stop if stop == len(words) else stop - OVERLAP // 2
            own = range(done - first, end - first)
            yield self._run([*earlier, (entry, words[first:stop])], own)
            # How a long text opens says whose words the rest are.
            earlier, done = [(entry, words[: _fitting(words[:WINDOW], CONTEXT[-1])])], end

    def _tail(self, text: str, size: int) -> list[Word]:
        words = self._splitter.words(text, max(0, len(text) - CONTEXT_CHARACTERS))
        return words[len(words) - _fitting(words[::-1], size) :]

    def _run(self, parts: Sequence[tuple[Entry, list[Word]]], own: range) -> Pass:
        parts = parts[-1 - LOOK_BACK :]
        windows = [self._splitter.window(words) for _, words in parts]
        lengths = [len(window.pieces) for window in windows]
        related = relations(lengths, [(entry.kind, entry.speaker) for entry, _ in parts])
        inputs = {
            "pieces": [piece for window in windows for piece in window.pieces],
            "positions": [at for length in lengths for at in range(length)],
            "features": [feature for window in windows for feature in window.features],
            "relations": related,
        }
        arrays = {name: np.asarray(values, np.int64)[None] for name, values in inputs.items()}
        starts = [0, *accumulate(lengths[:-1])]
        rows = [starts[-1]]
        rows += [s + at for s, window in zip(starts, windows, strict=True) for at in window.firsts]
        words = [(entry.seq, word) for entry, seen in parts for word in seen]
        first = len(rows) - len(windows[-1].firsts)
        scores = self._session.run(None, arrays)[0][0, rows]
        return Pass(words, scores, range(first + own.start, first + own.stop), rows, related)


def _fitting(words: Sequence[Word], pieces: int) -> int:
    """How many of the first words have no more pieces than this."""
    return sum(total <= pieces for total in accumulate(len(word.pieces) for word in words))


def _damaged(folder: Path, error: Exception) -> ResourceError:
    return ResourceError(
        f"The reader's files in {folder} do not load: {error}. Reinstall entity-memory."
    )


@load_once
def load_network(folder: Path = WEIGHTS) -> Network:
    return Network(folder)


@load_once
def weights_version(folder: Path = WEIGHTS) -> str:
    try:
        digest = (folder / "reader.sha256").read_text(encoding="ascii")[:12]
        return f"{crc32((folder / CALIBRATION).read_text(encoding='ascii').encode()):08x}-{digest}"
    except OSError as error:
        raise _damaged(folder, error) from error
