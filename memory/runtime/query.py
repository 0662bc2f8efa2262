"""Read a question as a message would be read, and store nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from memory.extract.choose import READERS_OWN
from memory.models.priority import urgent
from memory.runtime.derive.linking import link_all
from memory.runtime.engine import Engine
from memory.runtime.pipeline import seen_before
from memory.runtime.turn_cache import UNPLACED
from memory.schema.extractor import Name
from memory.schema.inputs import checked_label, checked_text, checked_time
from memory.schema.library import Library, Query
from memory.schema.links import Utterance
from memory.schema.log import MESSAGE, Entry
from memory.schema.reading import Reading
from memory.schema.spans import Span
from memory.store import forks
from memory.store.session import Session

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
    finder = engine.pipeline.finder
    with forks.held_off(), urgent():
        doc = engine.pipeline.turns.parse(user, text)
    with engine.read(user, wait=thorough) as session:
        library = session.derived
        thread = session.log.latest_thread() if thread is None else checked_label("thread", thread)
        turn = Entry(UNPLACED, "", MESSAGE, text, at, thread)
        spans = [] if thorough else finder.spans(doc, at, Reading(), library)
        if thorough or _has_new_name(doc, spans):
            spans = finder.spans(doc, at, Reading(_names(engine, session, turn, doc)), library)
        entry = replace(turn, seq=session.log.derived_seq() + 1)
        utterance = Utterance(entry, doc, spans, lambda span: f"{UNKNOWN}{span.start}:{span.end}")
        links = [
            replace(link, entity_id=None) if (link.entity_id or "").startswith(UNKNOWN) else link
            for link in link_all(utterance, library, engine.settings).links
        ]
        yield Query(text, at, thread, doc, links), library


def _names(engine: Engine, session: Session, turn: Entry, doc: "Doc") -> Sequence[Name]:
    """The reader sees the turn as it will see the message, so that one reading serves both."""
    if engine.settings.extractor not in READERS_OWN:
        return engine.pipeline.local_extractor.extract([doc])[0]
    before = seen_before(session, turn)
    if before and (before[-1].kind, before[-1].text) == (MESSAGE, turn.text):  # it is submitted
        turn, before = before[-1], seen_before(session, before[-1])
    return engine.pipeline.turns.read(session.user, turn, before).names


def _shortened(text: str) -> str:
    half = READ_OF_A_QUERY // 2
    return text if len(text) <= READ_OF_A_QUERY else f"{text[:half]}\n{text[-half:]}"


def _has_new_name(doc: "Doc", spans: Sequence[Span]) -> bool:
    return any(
        token.pos_ == "PROPN" and not any(span.start <= token.idx < span.end for span in spans)
        for token in doc
    )
