"""Answer with the words of a passage, or with those that have since taken their place."""

from memory.lang import wordlists
from memory.lang.stems import stems_of
from memory.ledger.linked import LinkedStatement
from memory.recall.answer.passages import Passage, asked_terms
from memory.recall.answer.wording import Offsets, known, told, unknown
from memory.recall.summary.excerpts import opening
from memory.records import Answer
from memory.schema import statements as s
from memory.schema.reading import OWN
from memory.schema.spans import PERSON, PLACE

FEWEST_WORDS = 7  # a shorter sentence is quoted with those beside it, or it says too little
PLAIN_CLAUSE = 12  # words
_MOODS = {s.WISH: "a wish", s.HYPOTHETICAL: "a possibility", s.HEARSAY: "hearsay"}
_MOODS |= {s.DENIAL: "a denial"}


def quoted(passage: Passage) -> Answer:
    question, clause, entry = passage.question, passage.clause, passage.heard.entry
    parts = _parts(passage)
    outdated = [said for said in passage.said_in(parts) if _is_outdated(said, passage)]
    if clause in outdated:
        return _updated(clause, passage)
    if outdated:
        current = [said for said in passage.said_in(parts) if said not in outdated]
        if not any(passage.values(said.parts) for said in current) and passage.values(parts):
            return _updated(outdated[-1], passage)
        parts = sorted({part for said in current for part in said.parts}) or parts
    is_undated = question.wants in ("date", "span") and not passage.values(parts)
    text = told(passage.heard, parts, passage.statements, with_day=is_undated)
    if passage.prompt and not passage.covered(parts) and parts[0] == passage.sentences[0]:
        text = f"Asked “{passage.prompt}”, {text.replace('You said', 'you said', 1)}"
    elif clause and passage.voice == OWN and _says_it_all(clause, passage):
        return _with_verdict(text, clause, passage)
    return known(text, [entry.id])


def _says_it_all(clause: LinkedStatement, passage: Passage) -> bool:
    """In a longer clause, the mood or the value may belong to some other part."""
    is_whole = passage.covered(clause.parts) == asked_terms(passage.question)
    return (is_whole or passage.tells(clause.parts)) and len(clause.text.split()) <= PLAIN_CLAUSE


def _with_verdict(text: str, clause: LinkedStatement, passage: Passage) -> Answer:
    """Put a yes, a no or the value before the quote, or the reason why it is no answer."""
    question, mood, sources = passage.question, clause.statement.mood, [clause.entry.id]
    if question.has("yes_no"):
        return known(_yes_or_no(clause, passage) + text, sources)
    is_asked_for = question.has("negative" if mood == s.DENIAL else "unsure") or question.role
    if mood in _MOODS and not is_asked_for:
        return unknown(f"I have only {_MOODS[mood]}. {text}", sources)
    values = passage.values(clause.parts)
    is_sure = mood == s.FACT and question.wants in (PERSON, PLACE) and not question.attribute
    return known(f"{values[0]}. {text}" if is_sure and len(values) == 1 else text, sources)


def _parts(passage: Passage) -> list[Offsets]:
    """The best sentence, with as many of the nearest others as it takes to hold an answer."""
    best, clause, text = passage.best, passage.clause, passage.heard.entry.text
    is_enough = clause and passage.bearing(clause.parts) == passage.bearing([best])
    leans = clause and opening(clause.text) in wordlists.words("statement_words", "relatives")
    if clause and is_enough and not leans and (own := passage.values(clause.parts)):
        others = [x for x in passage.said_in([best]) if x is not clause]
        if len(own) < len(passage.values([best])) or any(x.entities or x.days for x in others):
            return clause.parts
    parts, has_value = [best], bool(passage.values(passage.sentences))
    rest = [part for part in passage.sentences if part != best]
    for part in sorted(rest, key=lambda part: (part < best, abs(part[0] - best[0]))):
        if has_value and not passage.values(parts):
            parts += [part] if passage.values([part]) else []
        elif not has_value and sum(len(text[a:b].split()) for a, b in parts) < FEWEST_WORDS:
            parts.append(part)
    return sorted(parts)


def _is_outdated(said: LinkedStatement, passage: Passage) -> bool:
    return bool(passage.statements.changes(said) or _later(said, passage))


def _later(said: LinkedStatement, passage: Passage) -> list[LinkedStatement]:
    """Its changes. One that is only likely must share more with it than a name."""
    found = passage.statements.later(said)
    if passage.statements.changes(said):
        return found
    own = {*said.statement.topics, said.statement.verb} - {""}
    return [
        later
        for later in found
        if own.intersection([*later.statement.topics, later.statement.verb])
        or not later.statement.topics
        or later.statement.claims
    ]


def _updated(old: LinkedStatement, passage: Passage) -> Answer:
    """What surely changed is not quoted, and what may have changed is quoted with the change."""
    statements = passage.statements
    if not (later := _later(old, passage)):  # the user retracted it
        return unknown()
    new = later[-1]
    sentence = [
        x for x in statements.of(new.heard) if x.statement.sentence == new.statement.sentence
    ]
    parts = [(sentence[0].statement.start, sentence[-1].statement.end)]
    now = told(new.heard, new.parts if old in sentence else parts, statements)
    before = told(old.heard, old.parts, statements)
    if passage.question.is_past:
        return known(f"{before} That has changed since.", [old.entry.id, new.entry.id])
    if not statements.changes(old):
        if new.statement.tense == s.FUTURE or passage.question.has("bygone"):
            return known(f"{before} Since then: {now}", [old.entry.id, new.entry.id])
        return known(f"{now} Earlier: {before}", [new.entry.id, old.entry.id])
    if passage.question.wants and not any(x.value for x in statements.changes(old).values()):
        return unknown(now, [new.entry.id])
    return known(now, [new.entry.id, old.entry.id])


def _yes_or_no(clause: LinkedStatement, passage: Passage) -> str:
    """Yes or no, only where the statement has the question's very words in their order."""
    helpers = set(stems_of("do be have not"))
    asked, said = (
        " ".join(stem for stem in stems_of(text) if stem not in helpers)
        for text in (passage.question.query.text, clause.text)
    )
    is_same = f"{said} ".startswith(f"{asked} ") and " not " not in passage.question.shape
    verdicts = {s.FACT: "" if clause.statement.negated else "Yes. ", s.DENIAL: "No. "}
    return verdicts.get(clause.statement.mood, "") if is_same else ""
