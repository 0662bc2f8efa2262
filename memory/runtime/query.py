"""Read a question as a message would be read, and store nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from memory.extract.parsing import parse
from memory.runtime.derive.linking import link_all
from memory.runtime.engine import Engine
from memory.schema.inputs import checked_label, checked_text, checked_time
from memory.schema.library import Library, Query
from memory.schema.links import Utterance
from memory.schema.log import MESSAGE, Entry
from memory.schema.reading import Reading
from memory.schema.spans import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc

READ_OF_A_QUERY = 1500  # characters, half from each end
UNKNOWN = "?"


@contextmanager
def asking(
    engine: Engine, user: str, text: str, at: datetime | None, thread: str | None, thorough: bool
) -> Iterator[tuple[Query, Library]]:
    """The query, and the memory that it was resolved against.

    Unless `thorough`, the extractor runs only if a word looks like a name that the memory lacks.
    It is always a local one, so that a slow custom extractor holds up no reply.
    """
    text, at = _shortened(checked_text(text, "A query")), checked_time(at)
    [doc] = parse([text], engine.settings.pipeline)
    finder, extractor = engine.pipeline.finder, engine.pipeline.local_extractor
    names = extractor.extract([doc])[0] if thorough else []
    with engine.store.read(user) as session:
        library = session.derived
        thread = session.log.latest_thread() if thread is None else checked_label("thread", thread)
        spans = finder.spans(doc, at, Reading(names), library)
        if not thorough and _has_new_name(doc, spans):
            spans = finder.spans(doc, at, Reading(extractor.extract([doc])[0]), library)
        entry = Entry(session.log.derived_seq() + 1, "", MESSAGE, text, at, thread)
        utterance = Utterance(entry, doc, spans, lambda span: f"{UNKNOWN}{span.start}:{span.end}")
        links = [
            replace(link, entity_id=None) if (link.entity_id or "").startswith(UNKNOWN) else link
            for link in link_all(utterance, library, engine.settings).links
        ]
        yield Query(text, at, thread, doc, links), library


def _shortened(text: str) -> str:
    half = READ_OF_A_QUERY // 2
    return text if len(text) <= READ_OF_A_QUERY else f"{text[:half]}\n{text[-half:]}"


def _has_new_name(doc: "Doc", spans: Sequence[Span]) -> bool:
    return any(
        token.pos_ == "PROPN" and not any(span.start <= token.idx < span.end for span in spans)
        for token in doc
    )
