"""Sentence vectors from a small transformer, on onnxruntime."""

import logging
import re
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory.errors import ResourceError
from memory.models import pretrained
from memory.models.onnx import open_session
from memory.models.parallel import spread
from memory.settings import Settings

Vectors = NDArray[np.float32]
Offsets = Sequence[tuple[int, int]]

MAX_TOKENS = 256
BATCH_TOKENS = 128  # larger batches fall out of the processor's cache and are slower
_SURROGATE = re.compile("[\ud800-\udfff]")


class Embedder:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._session = open_session(_model_file(folder))
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self.width: int = self.embed(["test"]).shape[1]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit row for each text."""
        if not texts:
            return np.zeros((0, self.width), np.float32)
        return np.concatenate(self.embed_parts(texts, [[(0, len(text))] for text in texts]))

    def embed_parts(
        self, texts: Sequence[str], parts: Sequence[Offsets], skip: Container[str] = ()
    ) -> list[Vectors]:
        """For each text, in one pass, a unit row for each of its parts, read in context.

        The model does not read the words in `skip`; its cost is in proportion to the rest.
        """
        read = [self._pieces(text, skip) for text in texts]
        ids = [[id for id, _ in pieces] for pieces in read]
        vectors: dict[int, Vectors] = {}

        def run(batch: list[int]) -> None:
            for i, states in zip(batch, self._run([ids[i] for i in batch]), strict=True):
                vectors[i] = _pool(states[: len(ids[i])], [at for _, at in read[i]], parts[i])

        spread(run, list(_batches([len(row) for row in ids])))
        return [vectors[i] for i in range(len(texts))]

    def _pieces(self, text: str, skip: Container[str]) -> list[tuple[int, tuple[int, int]]]:
        found = self._tokenizer.encode(_SURROGATE.sub(" ", text))
        tokens = found.tokens
        return [
            (id, at)
            for id, at, token, after in zip(
                found.ids, found.offsets, tokens, [*tokens[1:], ""], strict=True
            )
            if token not in skip or after.startswith("##")  # the start of a longer word
        ]

    def _run(self, rows: Sequence[Sequence[int]]) -> Vectors:
        ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
        mask = np.zeros_like(ids)
        for i, row in enumerate(rows):
            ids[i, : len(row)], mask[i, : len(row)] = row, 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions grouped by length, so that little is padding."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def _pool(states: Vectors, offsets: Offsets, parts: Offsets) -> Vectors:
    ends = np.array([end for _, end in offsets])  # 0 for the marker tokens
    inside = np.array([(ends > start) & (ends <= end) for start, end in parts])
    inside[~inside.any(axis=1) | (len(parts) == 1)] = True  # the whole, as the model was trained
    sums = inside.astype(np.float32) @ states
    unit: Vectors = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
    return unit


def _model_file(folder: Path) -> Path:
    found = sorted(folder.glob("*.onnx")) or sorted(folder.glob("onnx/*.onnx"))
    if not found or not (folder / "tokenizer.json").is_file():
        raise ResourceError(
            f"{folder} must hold tokenizer.json and an .onnx file. Check `embedding_model`"
        )
    preferred = ("model_quantized.onnx", "model.onnx")
    return next((path for name in preferred for path in found if path.name == name), found[0])


def load_embedder(settings: Settings) -> Embedder | None:
    """The embedding model, or None if it is switched off or can't be had."""
    return _load(settings.embedding_model) if settings.embeddings else None


@pretrained.load_once
def _load(folder: str | None) -> Embedder | None:
    try:
        return Embedder(Path(folder).expanduser() if folder else pretrained.embedding_folder())
    except Exception as error:  # onnxruntime and tokenizers share no narrower class
        logging.getLogger("memory").warning(
            "The embedding model is not available, so recall uses keywords only. %s.",
            str(error).strip().rstrip("."),
        )
        return None
