"""Replace a message's text, and all that was derived from the old one."""

import re
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from memory.forget.echoes import outdated_echoes
from memory.forget.erase import bury_decisions, erase
from memory.forget.findings import edit_findings
from memory.runtime.engine import Engine
from memory.runtime.pipeline import CONTEXT_ENTRIES, Batch
from memory.schema.ids import opaque_id
from memory.schema.log import MESSAGE, Entry
from memory.schema.reading import Place, ReadClaim
from memory.schema.spans import NAME, PRONOUN
from memory.store.anchor_table import Anchor
from memory.store.session import Session
from memory.store.table import ALL


def is_same(stored: Entry, text: str) -> bool:
    """Sending a message again must not bring back what was forgotten of it."""
    if not stored.is_forgotten or len(text) != len(stored.text):
        return text == stored.text
    return all(old in (" ", new) for old, new in zip(stored.text, text, strict=True))


def replace_text(session: Session, old: Entry, read: Batch, engine: Engine) -> None:
    """`read` holds the new text, and what the models made of it."""
    new = replace(old, text=read.entries[0].text)
    if pins := old.data.get("pins"):
        kept = [[*at, id] for start, end, id in pins if (at := _moved(old, new, start, end))]
        new = replace(new, data={**new.data, "pins": kept})
    session.log.rewrite([new])
    edit_findings(session, old, partial(_moved, old, new))
    if session.queue.take([old.seq]):
        session.queue.push([old.seq])  # without the failures of the old text
    else:
        engine.pipeline.save(session, read, [new])
        _move_decisions(session, old, new)
        _move_claims(session, old, new)
        spare = _move_ids(session, old, new, read, engine) if old.kind == MESSAGE else []
        engine.pipeline.deriver(session).replay(old.seq)
        for id in spare:
            if session.derived.own_profile(id) is None:
                session.anchors.remove(id)
        bury_decisions(session, (), engine.settings)
    if old.kind == MESSAGE:
        echoes = outdated_echoes(session, old, engine.settings.pipeline)
        erase(session, echoes, engine.pipeline, engine.settings)
    session.log.start_epoch()
    session.owe_scrub()


def _moved(old: Entry, new: Entry, start: int, end: int) -> tuple[int, int] | None:
    """Where these words of the old text stand in the new one."""
    if start < 0:  # the speaker
        return start, end
    if not (words := old.text[start:end]).strip():
        return None
    pattern = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)", re.IGNORECASE)
    places = [match.span() for match in pattern.finditer(new.text)]
    earlier = len(pattern.findall(old.text, 0, start))
    return places[min(earlier, len(places) - 1)] if places else None


def _move_decisions(session: Session, old: Entry, new: Entry) -> None:
    def mentions(decision: Entry) -> Iterator[list[Any]]:
        for id, start, end in decision.data["mentions"]:
            if at := _moved(old, new, start, end) if id == old.id else (start, end):
                yield [id, *at]

    session.log.rewrite(
        replace(decision, data={**decision.data, "mentions": list(mentions(decision))})
        for decision in session.log.decisions(ALL)
        if any(id == old.id for id, _, _ in decision.data.get("mentions", ()))
    )


def _move_claims(session: Session, old: Entry, new: Entry) -> None:
    """A claim in the next messages may have taken a word from this one."""

    def moved(place: Place) -> Place | None:
        if not place or place[0] != old.seq:
            return place
        return (at := _moved(old, new, place[1], place[2])) and (old.seq, *at)

    def standing(claims: Sequence[ReadClaim]) -> Iterator[ReadClaim]:
        for claim in claims:
            subject, label, echo = map(moved, (claim.subject, claim.label, claim.echo))
            if subject is not None and label is not None and echo is not None:
                yield replace(claim, subject=subject, label=label, echo=echo)

    for seq in session.derived.messages_after(old.seq, old.thread, CONTEXT_ENTRIES):
        if cached := session.cache.reading(seq):
            version, parse, reading = cached
            reading = replace(reading, claims=list(standing(reading.claims)))
            session.cache.save_reading(seq, version, parse, reading)


def _move_ids(session: Session, old: Entry, new: Entry, read: Batch, engine: Engine) -> list[str]:
    """An id stays with its name. Other words get spare ids, as ids otherwise follow offsets."""
    store = session.derived
    unnamed = {
        link.entity_id
        for link in store.links_in([old.seq])[old.seq]
        if link.span.kind == NAME and not _moved(old, new, link.span.start, link.span.end)
    }
    kept = []
    for id, seq, start, end in session.anchors.in_message(old.seq):
        session.anchors.remove(id)
        profile, at = store.profile(id), _moved(old, new, start, end)
        if at and profile and profile.id not in unnamed:
            kept.append(Anchor(id, seq, *at))
    spans = engine.pipeline.finder.spans(read.docs[new.seq], new.at, read.readings[new.seq], store)
    spare = [
        Anchor(opaque_id(uuid.uuid4().hex), new.seq, span.start, span.end)
        for span in spans
        if span.kind != PRONOUN and not any(a.start < span.end and span.start < a.end for a in kept)
    ]
    session.anchors.save([*kept, *spare])
    return [anchor.entity_id for anchor in spare]
