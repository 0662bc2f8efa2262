"""The search data that is stored beside each message.

It holds offsets, hashed terms and vectors, and is a pure function of the text, so it keeps
nothing of a sentence that was blanked.
"""

import struct
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from memory.lang.sentences import sentences
from memory.models.embedder import Vectors, load_embedder
from memory.recall.search.terms import listed, terms
from memory.settings import Settings

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

FORMAT = 2
SENTENCE_LENGTH = 320  # a longer one is cut, so that any part of a text can be quoted
PASSAGE_LENGTH = 800  # what the embedder reads in one pass; a chat message is one passage

OPENS_PASSAGE, QUESTION, EVENT = 1, 2, 4
SENTENCE = np.dtype([("start", "<u4"), ("end", "<u4"), ("terms", "<u2"), ("flags", "<u2")])
TERM = np.dtype("<u4")
VECTOR_SCALE = 127
_HEAD = struct.Struct("<III")  # the model's mark, the sentences, the terms

Offsets = tuple[int, int]


class SearchData(NamedTuple):
    """One message's data, as the bytes of its arrays."""

    model: int
    size: int  # in sentences
    sentences: bytes
    terms: bytes
    vectors: bytes


def index_version(settings: Settings) -> str:
    return f"{FORMAT}:{model_mark(settings)}"


def model_mark(settings: Settings) -> int:
    """Tells one model's vectors from another's; 0 stands for no model."""
    if load_embedder(settings) is None:
        return 0
    return zlib.crc32(repr(settings.embedding_model).encode())


def index_data(docs: Sequence["Doc"], settings: Settings) -> list[bytes]:
    texts = [doc.text for doc in docs]
    cut = [_passages(doc, text) for doc, text in zip(docs, texts, strict=True)]
    vectors = _embed(texts, cut, settings)
    model = model_mark(settings)
    return [
        _pack(model, doc, text, passages, list(islice(vectors, len(passages))))
        for doc, text, passages in zip(docs, texts, cut, strict=True)
    ]


def unpack(data: bytes) -> SearchData:
    model, count, term_count = _HEAD.unpack_from(data)
    first = _HEAD.size + count * SENTENCE.itemsize
    second = first + term_count * TERM.itemsize
    return SearchData(model, count, data[_HEAD.size : first], data[first:second], data[second:])


def _pack(
    model: int, doc: "Doc", text: str, passages: list[list[Offsets]], vectors: list[Vectors]
) -> bytes:
    tokens = list(doc)
    starts = [token.idx for token in tokens]
    rows, hashes = [], []
    for passage in passages:
        for start, end in passage:
            own = tokens[bisect_left(starts, start) : bisect_left(starts, end)]
            found = [term for token in own for term in token_terms(token)]
            flags = OPENS_PASSAGE * (start == passage[0][0]) + _kind(text[start:end], own)
            rows.append((start, end, len(found), flags))
            hashes += found
    arrays = [np.array(rows, SENTENCE), np.array(hashes, TERM)]
    arrays += [np.rint(own * VECTOR_SCALE).astype(np.int8) for own in vectors]
    return _HEAD.pack(model, len(rows), len(hashes)) + b"".join(a.tobytes() for a in arrays)


def token_terms(token: "Token") -> tuple[int, ...]:
    return terms(token.lemma_ or token.text)


def _kind(text: str, tokens: Sequence["Token"]) -> int:
    opens_question = len(tokens) > 1 and tokens[0].tag_[:1] == "W" and tokens[1].pos_ == "AUX"
    if opens_question or "?" in text[-3:] or text.endswith("？"):
        return QUESTION
    return EVENT * any(token.tag_ == "VBD" or token.lower_ in listed("time") for token in tokens)


def _embed(
    texts: Sequence[str], cut: Sequence[list[list[Offsets]]], settings: Settings
) -> Iterator[Vectors]:
    """For each passage, a vector for each sentence, read in the passage's context."""
    embedder = load_embedder(settings)
    if embedder is None:
        return iter(())
    passages = [(text, own) for text, passages in zip(texts, cut, strict=True) for own in passages]
    return iter(
        embedder.embed_parts(
            [text[own[0][0] : own[-1][1]] for text, own in passages],
            [[(start - own[0][0], end - own[0][0]) for start, end in own] for _, own in passages],
            skip=listed("unread"),
        )
    )


def _passages(doc: "Doc", text: str) -> list[list[Offsets]]:
    found = sentences(text)
    if any(end - start > SENTENCE_LENGTH for start, end in found):
        parsed = [token.idx for token in doc if token.is_sent_start]
        found = [piece for start, end in found for piece in _pieces(text, start, end, parsed)]
    passages: list[list[Offsets]] = []
    for start, end in found:
        if not passages or end - passages[-1][0][0] > PASSAGE_LENGTH:
            passages.append([])
        passages[-1].append((start, end))
    return passages


def _pieces(text: str, start: int, end: int, parsed: list[int]) -> Iterator[Offsets]:
    """A run-on sentence, cut where the parser ends one, or else after a clause or a word."""
    while start < end:
        cut = end
        if end - start > SENTENCE_LENGTH:
            low, high = start + SENTENCE_LENGTH // 4, start + SENTENCE_LENGTH
            cuts = [
                *parsed[bisect_left(parsed, low) : bisect_left(parsed, high)][-1:],
                *(text.rfind(mark, low, high) + 1 for mark in ("; ", ", ", "，", " ")),
            ]
            cut = next((cut for cut in cuts if cut), high)
        if piece := text[start:cut].strip():
            first = text.index(piece[0], start)
            yield first, first + len(piece)
        start = cut
