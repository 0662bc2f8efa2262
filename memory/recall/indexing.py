"""The search data that is stored beside each message."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from memory.recall.embedder import load_embedder
from memory.recall.terms import terms
from memory.settings import Settings

if TYPE_CHECKING:
    from spacy.tokens import Doc


def index_version(settings: Settings) -> str:
    return f"0:{settings.embeddings and (settings.embedding_model or 'default')}"


def index_data(docs: Sequence["Doc"], settings: Settings) -> list[bytes]:
    embedder = load_embedder(settings)
    parts = [[(s.start_char, s.end_char) for s in doc.sents if s.text.strip()] for doc in docs]
    texts = [doc.text for doc in docs]
    vectors = embedder.embed_parts(texts, parts) if embedder else [np.zeros((0, 0))] * len(docs)
    data = []
    for text, spans, rows in zip(texts, parts, vectors, strict=True):
        found = [terms(text[start:end]) for start, end in spans]
        head = [len(spans), sum(map(len, found))]
        head += [n for span, own in zip(spans, found, strict=True) for n in (*span, len(own))]
        head += [term for own in found for term in own]
        data.append(np.array(head, "<u4").tobytes() + (rows[1:] * 127).astype("i1").tobytes())
    return data
