"""Parse messages, and pack a parse for the cache."""

import json
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory.lang.sentences import sentences
from memory.models import pretrained
from memory.models.priority import give_way

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Short pieces keep a long text from holding the interpreter while a reply streams.
PIECE_LENGTH = 2000
# spaCy's tokenizer takes quadratic time over a long run without a space.
LONGEST_TOKEN = 200


def parser(pipeline: str) -> "Language":
    return pretrained.load_pipeline(pipeline, ("ner",))


def parse(texts: Sequence[str], pipeline: str) -> list["Doc"]:
    from spacy.tokens import Doc

    nlp = parser(pipeline)
    pieces = [pieces_of(text) for text in texts]
    batch_size = 1 if any(len(own) > 1 for own in pieces) else 32
    tokenized = (_tokenize(nlp, piece) for own in pieces for piece in own)
    parsed = iter(nlp.pipe(tokenized, batch_size=batch_size))
    docs = []
    for own in pieces:
        parts = [next(parsed) for _ in own]
        if len(parts) > 1:  # spaCy's stubs lack `exclude`
            parts = [Doc.from_docs(parts, False, exclude=["tensor"])]  # type: ignore[call-arg]
        docs.append(parts[0])
    return docs


def pieces_of(text: str) -> list[str]:
    """The text in consecutive pieces, cut between sentences where it can be."""
    pieces: list[str] = []
    start = 0
    while True:
        piece = text[start : start + PIECE_LENGTH]
        end = _end_of_first_long_run(piece)
        if end is None and start + len(piece) == len(text):
            return [*pieces, piece]
        if end is None:
            last_sentence = max((first for first, _ in sentences(piece)), default=0)
            end = last_sentence or piece.rfind(" ") + 1 or len(piece)
        pieces.append(piece[:end])
        start += end


def _end_of_first_long_run(piece: str) -> int | None:
    run = next((word for word in piece.split() if len(word) > LONGEST_TOKEN), None)
    return None if run is None else piece.index(run) + LONGEST_TOKEN


def _tokenize(nlp: "Language", text: str) -> "Doc":
    give_way()
    doc = nlp.make_doc(text)
    starts = {start for start, _ in sentences(text)[1:]}
    if starts:
        for token in doc:
            if token.idx in starts:
                token.is_sent_start = True
    return doc


def pack_parse(doc: "Doc") -> bytes:
    """The annotations, in plain JSON so that they outlive a change of spaCy."""
    tokens = [
        (
            *(len(t), len(t.whitespace_), t.tag_, t.pos_, t.dep_, t.head.i - t.i),
            *(str(t.morph), t.lemma_, t.norm_),
        )
        for t in doc
    ]
    return zlib.compress(json.dumps(tokens, separators=(",", ":")).encode(), 1)


def unpack_parse(text: str, packed: bytes, pipeline: str) -> "Doc":
    from spacy.tokens import Doc

    tokens = json.loads(zlib.decompress(packed))
    if not tokens:
        return Doc(parser(pipeline).vocab)
    lengths, spaces, tags, pos, deps, heads, morphs, lemmas, norms = map(
        list, zip(*tokens, strict=True)
    )
    words, start = [], 0
    for length, space in zip(lengths, spaces, strict=True):
        words.append(text[start : start + length])
        start += length + space
    doc = Doc(
        parser(pipeline).vocab,
        words=words,
        spaces=list(map(bool, spaces)),
        tags=tags,
        pos=pos,
        deps=deps,
        heads=[index + offset for index, offset in enumerate(heads)],
        morphs=morphs,
        lemmas=lemmas,
    )
    for token, norm in zip(doc, norms, strict=True):
        token.norm_ = norm
    return doc
