"""Put claims and quotes into words."""

from collections.abc import Iterable, Sequence

from memory.ledger.statements import Statements
from memory.recall.summary.marking import iso_days, series
from memory.recall.summary.notes import referent
from memory.records import Answer, Claim
from memory.schema import claims as c
from memory.schema.library import Heard, Library
from memory.schema.links import SELF, Link
from memory.schema.log import REPLY
from memory.schema.reading import OWN, author_at, voice_at
from memory.schema.spans import DESCRIPTOR, NAME, PRONOUN, Span

Offsets = tuple[int, int]

# What follows the subject: for "you", for anybody else, and in the past.
_PREDICATES = {
    c.HOME: (" live in", " lives in", " lived in"),
    c.ORIGIN: (" are from", " is from", " came from"),
    c.EMPLOYER: (" work at", " works at", " worked at"),
    c.SCHOOL: (" go to", " goes to", " went to"),
    c.JOB: (" work as", " works as", " worked as"),
    c.AGE: (" are", " is", " used to be"),
    c.ALLERGY: (" are allergic to", " is allergic to", " used to be allergic to"),
}
_NOUNS = {c.PHONE: "phone number", c.EMAIL: "email address"}


def known(text: str, sources: Iterable[str]) -> Answer:
    text = text if text.endswith((".", "!", "?", "”")) else f"{text}."
    return Answer(text, True, tuple(dict.fromkeys(sources)))


def unknown(note: str = "", sources: Iterable[str] = ()) -> Answer:
    return Answer(f"I don't know. {note}".strip(), False, tuple(dict.fromkeys(sources)))


def stated(claims: Sequence[Claim], library: Library) -> str:
    """One subject's values of one attribute, as a sentence."""
    claim, values = claims[0], series([claim.value for claim in claims])
    profile = library.profile(claim.subject_id) if claim.subject_id else None
    subject = claim.subject if claim.subject_id else "You"
    if subject.lower().startswith(("my ", "our ")):
        subject = "Your " + subject.split(" ", 1)[1]
    owner = f"{subject}'s" if claim.subject_id else "Your"
    if claim.attribute == c.ROLE:
        owner = owner.replace("Your", "your")
        return f"{values} {'is' if claim.current else 'was'} {owner} {claim.label}."
    if claim.attribute == c.JOB:
        values = f"{'an' if values[:1].lower() in 'aeiou' else 'a'} {values}"
    if claim.attribute == c.HOME and profile and profile.type != "person":
        return f"{subject} {'is' if claim.current else 'was'} in {values}."
    if forms := _PREDICATES.get(claim.attribute):
        return f"{subject}{forms[bool(claim.subject_id) if claim.current else 2]} {values}."
    noun = _NOUNS.get(claim.attribute, claim.attribute)
    return f"{owner} {noun} {'is' if claim.current else 'was'} {values}."


def name_of(entity_id: str | None, library: Library) -> str:
    """Empty for the user, and for somebody who was never named."""
    profile = library.profile(entity_id) if entity_id and entity_id != SELF else None
    return profile.name if profile else ""


def iso(span: Span) -> str:
    days = iso_days(span.days) if span.days else ""
    return f"{days} {span.time:%H:%M}" if span.time else days


def links_in(heard: Heard, parts: Sequence[Offsets]) -> list[Link]:
    own = (x for x in heard.links if any(a <= x.span.start and x.span.end <= b for a, b in parts))
    return sorted(own, key=lambda link: link.span.end)


def annotated(
    heard: Heard, parts: Sequence[Offsets], statements: Statements, dates: bool = True
) -> str:
    """The words, with each date resolved and a name for whoever is only "she" or "my boss"."""
    text, links = heard.entry.text, links_in(heard, parts)
    named = {link.entity_id for link in links if link.span.kind == NAME}
    notes = {}
    for link in links:
        span = link.span
        if span.days and dates and iso(span) != span.text:
            notes[span.end] = iso(span)
        elif span.kind in (PRONOUN, DESCRIPTOR):
            name = "" if link.entity_id in named else referent(link, statements)
            if name:
                named.add(link.entity_id)
                notes[span.end + 2 * text.startswith(("'s", "’s"), span.end)] = name
    pieces = []
    for start, end in parts:
        piece = ""
        for at in sorted(at for at, note in notes.items() if note and start < at <= end):
            piece, start = f"{piece}{text[start:at]} [{notes[at]}]", at
        pieces.append(piece + text[start:end])
    return " ".join(" ".join(pieces).split())


def told(
    heard: Heard, parts: Sequence[Offsets], statements: Statements, with_day: bool = False
) -> str:
    """A quote, with whose words it is."""
    entry, at = heard.entry, parts[0][1] - 1
    who = "The assistant said" if entry.kind == REPLY else f"{entry.speaker or 'You'} said"
    if entry.kind != REPLY and voice_at(heard.stretches, at) != OWN:
        author = author_at(heard.stretches, at)
        by = f" by {entry.text[author.start : author.end]}" if author else ""
        who = f"{entry.speaker or 'You'} pasted this{by}"
    day = f" on {entry.at.date()}" if with_day else ""
    return f"{who}{day}: “{annotated(heard, parts, statements)}”"
