"""Answer with the words of a passage, or with those that have since taken their place."""

from collections.abc import Sequence

from memory.lang.stems import stems_of
from memory.ledger.linked import LinkedStatement
from memory.recall.answer.passages import Passage, asked_terms
from memory.recall.answer.wording import Offsets, annotated, known, unknown
from memory.records import Answer
from memory.schema import statements as s
from memory.schema.library import Heard, Library
from memory.schema.log import REPLY
from memory.schema.reading import OWN, author_at, voice_at
from memory.schema.spans import PERSON, PLACE

FEWEST_WORDS = 7  # a shorter sentence is quoted with those beside it, or it says too little
MOST_CHANGES = 20  # in a row
_MOODS = {s.WISH: "a wish", s.HYPOTHETICAL: "a possibility", s.HEARSAY: "hearsay"}
_MOODS |= {s.DENIAL: "a denial", s.QUESTION: "a question"}


def quoted(passage: Passage) -> Answer:
    question, clause, entry = passage.question, passage.clause, passage.heard.entry
    library, parts = passage.statements.library, _parts(passage)
    outdated = [said for said in passage.said_in(parts) if _is_outdated(said, passage)]
    if clause in outdated:
        return _updated(clause, passage)
    if outdated:
        current = [said for said in passage.said_in(parts) if said not in outdated]
        if not any(passage.values(said.parts) for said in current) and passage.values(parts):
            return _updated(outdated[-1], passage)
        parts = sorted({part for said in current for part in said.parts}) or parts
    is_undated = question.wants in ("date", "span") and not passage.values(parts)
    text = told(passage.heard, parts, library, with_day=is_undated)
    if passage.prompt and not passage.covered(parts) and parts[0] == passage.sentences[0]:
        return known(
            f"Asked “{passage.prompt}”, {text.replace('You said', 'you said')}", [entry.id]
        )
    if not (
        clause and passage.voice == OWN and passage.covered(clause.parts) == asked_terms(question)
    ):
        return known(text, [entry.id])
    mood, values = clause.statement.mood, passage.values(clause.parts)
    if question.has("yes_no"):
        return known(_verdict(clause, passage) + text, [entry.id])
    if mood != s.FACT and question.wants and not (question.has("unsure") or question.attribute):
        is_negated = mood == s.DENIAL and " not " in question.shape
        if not (is_negated or mood == s.QUESTION):
            return unknown(f"I have only {_MOODS[mood]}. {text}", [entry.id])
    is_plain = mood == s.FACT and question.wants in (PERSON, PLACE) and len(values) == 1
    return known(f"{values[0]}. {text}" if is_plain else text, [entry.id])


def told(heard: Heard, parts: Sequence[Offsets], library: Library, with_day: bool = False) -> str:
    """A quote, with whose words it is."""
    entry, at = heard.entry, parts[0][1] - 1
    who = "The assistant said" if entry.kind == REPLY else f"{entry.speaker or 'You'} said"
    if entry.kind != REPLY and voice_at(heard.stretches, at) != OWN:
        author = author_at(heard.stretches, at)
        by = f" by {entry.text[author.start : author.end]}" if author else ""
        who = f"{entry.speaker or 'You'} pasted this{by}"
    day = f" on {entry.at.date()}" if with_day else ""
    return f"{who}{day}: “{annotated(heard, parts, library)}”"


def _parts(passage: Passage) -> list[Offsets]:
    """The best sentence, with as many of the nearest others as it takes to hold an answer."""
    best, clause, text = passage.best, passage.clause, passage.heard.entry.text
    is_enough = clause and passage.covered(clause.parts) == passage.covered([best])
    if clause and is_enough and 0 < len(passage.values(clause.parts)) < len(passage.values([best])):
        return clause.parts
    parts, has_value = [best], bool(passage.values(passage.sentences))
    others = [part for part in passage.sentences if part != best]
    for part in sorted(others, key=lambda part: (part < best, abs(part[0] - best[0]))):
        if has_value and not passage.values(parts):
            parts += [part] if passage.values([part]) else []
        elif not has_value and sum(len(text[a:b].split()) for a, b in parts) < FEWEST_WORDS:
            parts.append(part)
    return sorted(parts)


def _is_outdated(said: LinkedStatement, passage: Passage) -> bool:
    return bool(passage.statements.changes(said) or passage.statements.later(said))


def _updated(old: LinkedStatement, passage: Passage) -> Answer:
    """What surely changed is not quoted, and what may have changed is quoted with the change."""
    statements, new = passage.statements, old
    for _ in range(MOST_CHANGES):
        if not (later := statements.later(new)):
            break
        new = later[-1]
    if new is old:  # the user retracted it
        return unknown()
    library, is_past = statements.library, passage.question.is_past
    sentence = [
        x for x in statements.of(new.heard) if x.statement.sentence == new.statement.sentence
    ]
    parts = [(sentence[0].statement.start, sentence[-1].statement.end)]
    now = told(new.heard, new.parts if old in sentence else parts, library)
    before = told(old.heard, old.parts, library)
    if is_past:
        return known(f"{before} That has changed since.", [old.entry.id, new.entry.id])
    if not statements.changes(old):
        return known(f"{now} Earlier: {before}", [new.entry.id, old.entry.id])
    if passage.question.wants and not any(x.value for x in statements.changes(old).values()):
        return unknown(now, [new.entry.id])
    return known(now, [new.entry.id, old.entry.id])


def _verdict(clause: LinkedStatement, passage: Passage) -> str:
    """Yes or no, only where the statement has the question's very words in their order."""
    helpers = set(stems_of("do be have not"))
    asked, said = (
        " ".join(stem for stem in stems_of(text) if stem not in helpers)
        for text in (passage.question.query.text, clause.text)
    )
    is_same = f"{said} ".startswith(f"{asked} ") and " not " not in passage.question.shape
    verdicts = {s.FACT: "" if clause.statement.negated else "Yes. ", s.DENIAL: "No. "}
    return verdicts.get(clause.statement.mood, "") if is_same else ""
