"""Answer from the ledger. Each look-up gives None where the ledger never heard of the matter."""

from datetime import date
from itertools import groupby

from memory.lang import kinship
from memory.lang.stems import stems_of
from memory.ledger.linked import LinkedStatement
from memory.ledger.slots import read_label
from memory.ledger.statements import Statements
from memory.recall.answer.question import PARTY, Question, captured, follow, is_worded_as
from memory.recall.answer.wording import annotated, known, name_of, stated, told, unknown
from memory.recall.summary.marking import series
from memory.records import Answer, Claim
from memory.schema import claims as c
from memory.schema.claims import StoredClaim
from memory.schema.library import Library
from memory.schema.links import SELF
from memory.schema.spans import NAME
from memory.schema.statements import FACT

SEVERAL = (c.HOME, c.ORIGIN, c.ALLERGY, c.DIET)  # of any other attribute, the last told answers
PORTRAIT_QUOTES = 4
PORTRAIT_REACH = 30  # messages


def vacancy(question: Question, statements: Statements) -> Answer | None:
    """A role that nobody holds any more is not searched for."""
    party = question.subject
    while party and party.owner and party.owner.is_vacant:
        party = party.owner
    if party and party.is_vacant and question.attribute and not question.is_past:
        owner = name_of(party.owner.ids[0], statements.library) if party.owner else ""
        whose = f"{owner}'s" if owner else "your"
        return unknown(f"From what I was told, nobody is {whose} {party.label} now.")
    return None


def role(question: Question, statements: Statements) -> Answer | None:
    """Answer "Who is my boss?" and "How many sisters do I have?"."""
    for key, match in question.matches("roles"):
        party, label = question.parties[-1], key or captured(match)
        if question.has("counting") and len(question.parties) > 1:
            label = question.parties[0].label
        if label:
            party = follow(party, label, statements.ledger, question.is_past)
        elif party.owner and question.is_past:
            party = follow(party.owner, party.label, statements.ledger, former=True)
        names = [name for id in party.ids if (name := name_of(id, statements.library))]
        if party.is_vacant:
            return unknown(f"From what I was told, there is no {party.label} now.")
        # With no sources it is only the resolver's guess, which is not stated.
        if party.label and names and party.sources:
            count = f"{len(names)}: " if question.has("counting") else ""
            return known(count + series(names), party.sources)
    return None


def attribute(question: Question, statements: Statements) -> Answer | None:
    """Answer "Where does Noor live?", now or before."""
    for key, _ in question.matches("attributes"):
        party, lines, sources = question.parties[0], [], []
        every = [statements.ledger.values(id, key, history=True) for id in party.ids]
        for own in every:
            chosen = [claim for claim in own if claim.current != question.is_past]
            is_past_tense = question.shape.split(PARTY)[0].endswith((" did ", " was "))
            if is_past_tense and not (chosen or question.is_past):
                chosen = own[-1:]
            if chosen := chosen if key in SEVERAL and not question.is_past else chosen[-1:]:
                lines.append(stated(chosen, statements.library))
                lines += _timely(chosen[-1], question.query.at.date(), statements.library)
                sources += [claim.message_id for claim in reversed(chosen)]
                for said in _doubts(chosen[-1], statements)[-1:]:
                    lines.append(f"Since then: {told(said.heard, said.parts, statements)}")
                    sources.append(said.entry.id)
        if lines:
            return known(" ".join(lines), [*sources, *party.sources])
        if ended := [x for own in every for x in own if x.since and x.until]:
            return unknown("What I was told of it no longer holds.", [ended[-1].message_id])
    return None


def _row(claim: Claim, library: Library) -> StoredClaim:
    own = library.claims_in(claim.subject_id or SELF, claim.attribute)
    return next(row for row in own if row.id == claim.id)


def _doubts(claim: Claim, statements: Statements) -> list[LinkedStatement]:
    """What may have changed a claim that still stands."""
    row = _row(claim, statements.library)
    own = (
        x for x in statements.read([row.seq]) if x.statement.start <= row.start < x.statement.end
    )
    return [
        later
        for said in own
        if claim.current and not statements.changes(said)
        for later in statements.later(said)
        if is_worded_as(claim.attribute, later.text) or set(stems_of(claim.value)) & later.stems
    ]


def _timely(claim: Claim, today: date, library: Library) -> list[str]:
    """A birthday's next date, and the date of an age that must have changed since."""
    from dateutil.relativedelta import relativedelta

    if claim.attribute == c.AGE and claim.since and claim.current:
        day = claim.since.date()
        return [f"That was on {day}."] if relativedelta(today, day).years > 0 else []
    if claim.attribute != c.BIRTHDAY:
        return []
    row = _row(claim, library)
    spans = [link.span for heard in library.heard([row.seq]).values() for link in heard.links]
    own = [x.days for x in spans if x.days and x.start < row.end and row.start < x.end]
    if not own or own[0][0] != own[0][1] or today.year == date.max.year:
        return []
    days = (own[0][0] + relativedelta(year=year) for year in (today.year, today.year + 1))
    return [f"The next is on {next(day for day in days if day >= today)}."]


def check(question: Question, statements: Statements) -> Answer | None:
    """Answer "Does Noor still live in Ghent?". Only a value that has ended gets a no."""
    ledger = statements.ledger
    for key, match in question.matches("checks"):
        party, words = question.parties[0], set(stems_of(captured(match)))
        ids = question.parties[-1].ids if captured(match) == PARTY else None
        if key == c.ROLE:  # "Is Tariq my boss?" asks about me
            ids, party = party.ids, question.parties[-1]
            owners = party.owner.ids if party.owner else ()
            every = [x for id in owners for x in ledger.holders(party.label, id, history=True)]
        else:
            every = [x for id in party.ids[:1] for x in ledger.values(id, key, history=True)]
        same = [x for x in every if (x.value_id in ids if ids else words <= set(stems_of(x.value)))]
        current = [claim for claim in every if claim.current]
        is_past = question.is_past or question.shape.startswith(("did ", "was ", "were "))
        if holding := [claim for claim in same if claim.current or is_past]:
            verdict, shown = "Yes. ", holding[-1:]
        elif same:
            verdict, shown = "No. ", current[-1:] or same[-1:]
        elif current and ids is not None and not is_past:
            verdict, shown = "", current[-1:]
        else:
            continue
        text = verdict + stated(shown, statements.library)
        return known(text, [shown[0].message_id, *party.sources])
    return None


def subjects(question: Question, statements: Statements) -> Answer | None:
    """Answer "Who works at Halvex?"."""
    for key, _ in question.matches("subjects"):
        is_past = question.is_past or " lived " in question.shape or " worked " in question.shape
        ids = question.parties[-1].ids
        every = [x for id in ids for x in statements.ledger.claims(id, history=True)]
        every = [claim for claim in every if claim.attribute == key and claim.value_id in ids]
        if found := [claim for claim in every if claim.current or is_past]:
            lines = dict.fromkeys(stated([claim], statements.library) for claim in found)
            return known(" ".join(lines), [claim.message_id for claim in reversed(found)])
        if every:
            return unknown("From what I was told, nobody does now.")
    return None


def surname(question: Question, statements: Statements) -> Answer | None:
    if not (question.has("surname") and (party := question.parties[0]).ids):
        return None
    library = statements.library
    own = statements.ledger.values(party.ids[0], c.NAME)
    name = own[-1].value if own else name_of(party.ids[0], library)
    if " " not in name:
        return unknown() if name else None
    heard = library.heard(library.mentioning(party.ids[0], PORTRAIT_REACH)).values()
    sources = [x.entry.id for x in heard if name.split()[-1].lower() in x.entry.text.lower()]
    return known(name, [claim.message_id for claim in own] or sources[:1])


def family(question: Question, statements: Statements) -> Answer | None:
    if not question.has("family"):
        return None
    every = [x for id in question.parties[0].ids for x in statements.ledger.values(id, c.ROLE)]
    kin = [claim for claim in every if kinship.is_family(read_label(claim.label).role.word)]
    names = series([f"{claim.value} ({claim.label})" for claim in kin])
    return known(names, [claim.message_id for claim in kin]) if kin else None


def portrait(question: Question, statements: Statements) -> Answer | None:
    """Answer "Who is Noor?" with her claims, and the last things said of her besides."""
    if not question.has("portrait"):
        return None
    party = question.parties[-1]
    if party.label and question.shape.startswith(("who ", "what is ")):
        return None
    library, lines, sources = statements.library, [], []
    for id in party.ids:
        claims = statements.ledger.claims(id)
        claims.sort(key=lambda claim: claim.attribute != c.ROLE)
        lines += [stated([claim], library) for claim in claims]
        sources += [claim.message_id for claim in claims]
        stored = [row for row in library.claims(id) if row.held]
        worded = {stem for line in lines for stem in stems_of(line)}
        rest = [
            said
            for said in statements.read(library.mentioning(id, PORTRAIT_REACH))
            if said.statement.mood == FACT and any(link.entity_id == id for link in said.links)
            if not _is_stated(said, stored, worded)
            if not (statements.changes(said) or statements.later(said))
        ]
        for speaker, own in groupby(rest[-PORTRAIT_QUOTES:], lambda said: said.entry.speaker):
            quotes = (f"“{annotated(said.heard, said.parts, statements)}”" for said in own)
            lines.append(f"{speaker or 'You'} said: {' '.join(quotes)}")
        sources += [said.entry.id for said in rest[-PORTRAIT_QUOTES:]]
    return known(" ".join(dict.fromkeys(lines)), sources) if lines else None


def _is_stated(said: LinkedStatement, stored: list[StoredClaim], worded: set[str]) -> bool:
    """Whether claims say it all. Those of "a vet in Graz" may leave Graz out."""
    own = said.statement
    is_read = any(row.seq == said.entry.seq and own.start <= row.start < own.end for row in stored)
    names = (link.span.text for link in said.links if link.span.kind == NAME)
    return is_read and all(worded.intersection(stems_of(name)) for name in names)
