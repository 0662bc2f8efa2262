"""Lay a model's findings over a message's reading. The user's decisions come later, and so win."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory.runtime.derive.entities import refold, relink
from memory.schema.claims import RETRACTS
from memory.schema.extractor import Name
from memory.schema.findings import NO_NAME, Findings, Words, finding_id
from memory.schema.ids import opaque_id
from memory.schema.links import CREATED, REVIEW, Link
from memory.schema.log import FINDING, Entry
from memory.schema.reading import OWN, VOICES, Place, ReadClaim, Reading, Stretch, voice_at
from memory.schema.spans import ENOUGH, NAME, PERSON, PET, Span
from memory.store.session import Session
from memory.store.table import ALL

# Above the bar for stating a claim, and below the user's own word.
CONFIDENCE = 0.95


def findings_on(session: Session, message: Entry) -> Findings | None:
    for entry in session.log.by_id([finding_id(message.id)]).values():
        if entry.kind == FINDING and not (found := Findings.model_validate(entry.data)).is_empty:
            return found
    return None


def decided_ids(session: Session) -> set[str]:
    """The ids that the user's decisions name."""
    ids = set[str]()
    for decision in session.log.decisions(ALL):
        data = decision.data
        ids.update([data[key] for key in ("entity", "other", "new") if key in data])
        ids.update(data.get("others", ()))
    return ids


def amended(session: Session, message: Entry, reading: Reading, found: Findings | None) -> Reading:
    if found is None:
        return reading
    names = list(reading.names)
    for start, end, type in _free_names(session, message, found):
        names = [name for name in names if not (name.start < end and start < name.end)]
        names += [] if type == NO_NAME else [Name(start, end, type)]
    stretches = revoiced(reading.stretches, found)
    claims = [
        claim
        for claim in reading.claims
        # What was read as somebody else's can't be trusted to be right of the user.
        if voice_at(stretches, claim.start) != OWN
        or voice_at(reading.stretches, claim.start) == OWN
        if not any(
            attribute == claim.attribute and start < claim.end and claim.start < end
            for start, end, attribute in found.drops
        )
    ]
    names.sort(key=lambda name: name.start)
    return Reading(names, stretches, [*claims, *_claims(session, message, found)])


def revoiced(stretches: Sequence[Stretch], found: Findings) -> list[Stretch]:
    """The stretches, with the model's word on whose words they are. Its last word counts."""
    kept = list(stretches)
    for start, end, voice in found.voices:
        parts = [
            part
            for old in kept
            for part in (
                (replace(old, end=min(old.end, start)), replace(old, start=max(old.start, end)))
                if old.kind in VOICES
                else (old,)
            )
        ]
        kept = [part for part in parts if part.start < part.end or part.kind not in VOICES]
        kept += [] if voice == OWN else [Stretch(start, end, voice, CONFIDENCE)]
    return sorted(kept, key=lambda stretch: stretch.start)


def _free_names(session: Session, message: Entry, found: Findings) -> list[tuple[int, int, str]]:
    """Without those whose entity the user has decided on since the model spoke."""
    anchors = session.anchors.in_message(message.seq) if found.names else []
    decided = decided_ids(session) if anchors else set()
    held = [anchor for anchor in anchors if anchor.entity_id in decided]
    return [
        (start, end, type)
        for start, end, type in found.names
        if type != NO_NAME or not any(a.start < end and start < a.end for a in held)
    ]


def _claims(session: Session, message: Entry, found: Findings) -> Iterator[ReadClaim]:
    cited = {words[0] for x in found.claims for words in (x.subject, x.label, x.value) if words}
    seqs = {id: entry.seq for id, entry in session.log.by_id(cited).items()}

    def place(words: Words | None) -> Place:
        return (seqs[words[0]], words[1], words[2]) if words else ()

    for claim in found.claims:
        if all(words[0] in seqs for words in (claim.subject, claim.label, claim.value) if words):
            is_echo = claim.value[0] != message.id or claim.stance == RETRACTS
            yield ReadClaim(
                *(claim.quote if is_echo else claim.value[1:]),
                attribute=claim.attribute,
                stance=claim.stance,
                confidence=CONFIDENCE,
                subject=place(claim.subject),
                label=place(claim.label),
                implied=claim.implied,
                echo=place(claim.value) if is_echo else (),
                model=found.model,
            )


def vouched(spans: Sequence[Span], found: Findings | None) -> list[Span]:
    """A name that the model gave counts, also in a language that the reader doesn't know."""
    return [replace(span, evidence=ENOUGH) if _given_type(span, found) else span for span in spans]


def _given_type(span: Span, found: Findings | None) -> str | None:
    names = found.names if found and span.kind == NAME else []
    here = (type for start, end, type in names if start < span.end and span.start < end)
    return next((type for type in here if type != NO_NAME), None)


def settled(session: Session, message: Entry, links: list[Link], found: Findings) -> list[Link]:
    """The message's links, once the model's verdicts on its reviews are carried out."""
    store, seq = session.derived, message.seq
    credit = f"; named by the model {found.model}"
    given = [x for x in links if _given_type(x.span, found)]
    store.change_links([replace(link, reason=link.reason + credit) for link in given], None)
    for link in given:
        _retype(session, link, _given_type(link.span, found))
    for start, end, entity_id in found.links:
        for link in store.links_in([seq])[seq]:
            if link.action == REVIEW and link.span.start < end and start < link.span.end:
                _settle(session, message, link, entity_id, found.model)
    return store.links_in([seq])[seq] if given or found.links else links


def _retype(session: Session, link: Link, type: str | None) -> None:
    """A new entity has the model's type, whatever the resolver made of the words around it."""
    store, type = session.derived, PERSON if type == PET else type
    if type and type != link.span.type and link.entity_id and link.action == CREATED:
        own = store.links_to(link.entity_id)
        store.change_links([replace(x, span=replace(x.span, type=type)) for x in own], link.seq)
        refold(store, [link.entity_id])


def _settle(session: Session, message: Entry, link: Link, chosen: str | None, model: str) -> None:
    store, seq = session.derived, message.seq
    candidates = {profile.id for profile in map(store.profile, link.candidates) if profile}
    if chosen is None:
        own = link.entity_id or opaque_id("told apart", message.id, link.span.start)
        reason = f"told apart by the model {model}"
        relink(store, [link], own, reason, seq)
        founder = replace(link, entity_id=own, action=CREATED, reason=reason, candidates=())
        store.change_links([founder], seq)
        store.keep_apart(own, candidates, seq)
    elif (keep := store.profile(chosen)) and keep.id in candidates:
        # A doubtful name has founded an entity of its own; a tied one has none.
        moved = store.links_to(link.entity_id) if link.entity_id else [link]
        relink(store, moved, keep.id, f"confirmed by the model {model}", seq)
