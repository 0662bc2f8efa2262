"""Score how well each passage answers a question, with a cross-encoder on onnxruntime."""

import logging
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memory.models import downloads, pretrained
from memory.models.onnx import fold_constants, open_session
from memory.models.parallel import spread
from memory.settings import Settings

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
FILES = {
    WEIGHTS: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
}
# It points into the weights' file by offset. training/answers_reranker.py writes it.
GRAPH = Path(__file__).with_name("reranker.onnx")
FOLDED = "folded.onnx"  # folding at each start would keep 100 MB more in memory
INPUTS = ("word", "token_type", "position")
MAX_TOKENS = 160


class Reranker:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._session = open_session(folder / FOLDED)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """From about -11 to 11. Each pair runs alone, so that no score depends on the others."""
        scores = [0.0] * len(passages)

        def run(at: int) -> None:
            pair = self._tokenizer.encode(_encodable(question), _encodable(passages[at]))
            rows = (pair.ids, pair.type_ids, range(len(pair.ids)))
            feed = {name: np.array([row], np.int64) for name, row in zip(INPUTS, rows, strict=True)}
            scores[at] = self._session.run(None, feed)[0].item()

        spread(run, range(len(passages)))
        return scores


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()  # the tokenizer refuses a lone surrogate


def load_reranker(settings: Settings) -> Reranker | None:
    """The reranker, or None if it is switched off or can't be had."""
    return _load() if settings.reranker else None


def reranker_folder() -> Path:
    def fill(folder: Path, _scratch: Path) -> None:
        for name, sha256 in FILES.items():
            downloads.fetch_hub_file(REPOSITORY, name, sha256, folder / name)
        shutil.copy(GRAPH, folder)  # onnxruntime reads weights only from beside the graph
        fold_constants(folder / GRAPH.name, folder / FOLDED)

    name = f"{Path(REPOSITORY).name}-int8-{zlib.crc32(GRAPH.read_bytes()):08x}"
    return downloads.cached(name, fill, "set `reranker` to false")


@pretrained.load_once
def _load() -> Reranker | None:
    try:
        return Reranker(reranker_folder())
    except Exception as error:  # onnxruntime and tokenizers share no narrower class
        logging.getLogger("memory").warning(
            "The reranker is not available, so `ask` goes by search alone. %s.",
            str(error).strip().rstrip("."),
        )
        return None
