"""The notes that make a quote safe to read. Each is stated only where it is sure."""

from collections.abc import Iterator, Sequence

from memory.lang.sentences import sentences
from memory.ledger.linked import LinkedStatement
from memory.ledger.statements import Statements
from memory.recall.search.terms import listed, words
from memory.recall.secrets import Secrets
from memory.recall.summary.budget import shorten
from memory.recall.summary.excerpts import CONTEXT_LENGTH, FEWEST_WORDS, Offsets, opening
from memory.recall.summary.marking import inert, iso_days, safe_name, series
from memory.schema.library import Heard, Library
from memory.schema.links import REVIEW, SELF, Link
from memory.schema.log import REPLY
from memory.schema.reading import DATA, FICTION, OTHER, Stretch, author_at
from memory.schema.spans import DESCRIPTOR, PRONOUN
from memory.schema.statements import QUESTION

PART_COST = 160
OPENING_COST = 30  # enough to show where another voice starts
SAME_SITTING = 6 * 3600  # seconds
VOICE_NAMES = {OTHER: "somebody else's words", FICTION: "not real life", DATA: "code or data"}


class Notes:
    def __init__(self, statements: Statements, secrets: Secrets) -> None:
        self._statements, self._secrets = statements, secrets
        self._library = statements.library

    def of(self, heard: Heard, parts: Sequence[Offsets]) -> str:
        notes = [
            *self._on_voices(heard, parts),
            *self._on_what_came_before(heard, parts),
            *self._on_links(heard, parts),
            *self._on_statements(heard, statements_in(self._statements, heard, parts)),
        ]
        return "; ".join(dict.fromkeys(notes))

    def _words(self, heard: Heard, start: int, end: int, room: int) -> str:
        masked = self._secrets.mask(heard.entry.text, heard.stretches, start, end)
        return shorten(inert(masked), room)

    def _on_voices(self, heard: Heard, parts: Sequence[Offsets]) -> Iterator[str]:
        first, last = parts[0][0], parts[-1][1]
        for stretch in heard.stretches:
            if stretch.kind not in VOICE_NAMES:
                continue
            inside = [(a, b) for a, b in parts if a < stretch.end and stretch.start < b]
            if not inside:
                continue
            whose = self._whose(heard, stretch)
            if stretch.start <= first + 2 and last <= stretch.end + 2:  # but for quotation marks
                yield whose
            else:
                start, end = max(inside[0][0], stretch.start), min(inside[-1][1], stretch.end)
                yield f"'{self._words(heard, start, end, OPENING_COST)}': {whose}"

    def _whose(self, heard: Heard, stretch: Stretch) -> str:
        author = author_at(heard.stretches, stretch.start) if stretch.kind == OTHER else None
        if author is None:
            return VOICE_NAMES[stretch.kind]
        return f"the words of {self._words(heard, author.start, author.end, PART_COST)}"

    def _on_what_came_before(self, heard: Heard, parts: Sequence[Offsets]) -> Iterator[str]:
        """The question that a "yes" answers, or the sentence that an "it" points at."""
        entry, (start, end) = heard.entry, parts[0]
        if entry.kind == REPLY or entry.text[:start].strip():
            return
        first = opening(entry.text[start:end])
        is_short = len(entry.text[: 2 * CONTEXT_LENGTH].split()) < FEWEST_WORDS
        answers = is_short or first in listed("answering")
        # A short message may point with any of its words: "ok, ordered that one".
        pointers = words(entry.text[start:end]) if is_short else [first]
        points = not listed("pointing").isdisjoint(pointers)
        if not (points or answers) or (entry.speaker and not is_short):
            return
        for before in self._library.preceding(entry, 1):
            low = max(0, len(before.text.rstrip()) - CONTEXT_LENGTH)
            found = sentences(before.text[low:])
            if not found or abs((entry.at - before.at).total_seconds()) > SAME_SITTING:
                continue
            a, b = (low + at for at in found[-1])
            is_question = before.text[a:b].endswith("?") and (
                before.kind == REPLY or before.speaker != entry.speaker
            )
            source = self._library.heard([before.seq]).get(before.seq, Heard(before, (), ()))
            if is_question or points:
                who = "the assistant" if before.kind == REPLY else before.speaker
                by = f" from {safe_name(who)}" if who else ""
                said = self._words(source, a, b, CONTEXT_LENGTH)
                voices = "".join(f", {note}" for note in self._on_voices(source, [(a, b)]))
                yield f"{'answering' if is_question else 'after'} '{said}'{by}{voices}"

    def _on_links(self, heard: Heard, parts: Sequence[Offsets]) -> Iterator[str]:
        links = [x for x in heard.links if any(a <= x.span.start < b for a, b in parts)]
        hidden = (
            self._secrets.hidden(heard.entry.text, heard.stretches, parts[0][0], parts[-1][1])
            if links
            else []
        )
        clear = {x.entity_id for x in links if x.span.kind not in (PRONOUN, DESCRIPTOR)}
        guesses = {x.span.start for x in links if x.is_a_guess}  # "she", and so "her boss"
        for link in links:
            if link.span.start in guesses:
                continue
            if any(a < link.span.end and link.span.start < b for a, b in hidden):
                continue  # a code may look like a date
            if link.span.days:
                yield from _date_note(link)
            elif link.action == REVIEW:
                if names := candidate_names(link, self._library):
                    yield f"unsettled: {safe_name(link.span.text)} may be {names}"
            elif link.entity_id not in clear and (name := referent(link, self._statements)):
                clear.add(link.entity_id)
                yield f"{safe_name(link.span.text)} = {safe_name(name)}"

    def _on_statements(self, heard: Heard, statements: Sequence[LinkedStatement]) -> Iterator[str]:
        for said in statements:
            if said.statement.mood == QUESTION and len(statements) == 1 and "?" not in said.text:
                yield "a question"
            for value, change in self._statements.changes(said).items():
                part = value or (said.parts[-1] if len(statements) > 1 else ())
                what = f': "{self._words(heard, part[0], part[1], PART_COST)}"' if part else ""
                if change.was_wrong:
                    yield f"a mistake{what}, corrected on {change.at.date()}"
                else:
                    yield f"former fact{what}, no longer true since {change.at.date()}"


def referent(link: Link, statements: Statements) -> str:
    """Who a pronoun or a role stands for, if that is sure."""
    if not link.entity_id or link.entity_id == SELF or link.is_a_guess:
        return ""
    if listed("speakers").intersection(words(link.span.text)[-1:]):
        return ""
    profile = statements.library.profile(link.entity_id)
    if not (profile and profile.name):
        return ""
    is_sure = link.span.kind == PRONOUN or profile.id in statements.ledger.meant_by(link)
    return profile.name if is_sure else ""


def statements_in(
    statements: Statements, heard: Heard, parts: Sequence[Offsets]
) -> list[LinkedStatement]:
    return [
        said
        for said in statements.of(heard)
        if any(said.statement.start < b and a < said.statement.end for a, b in parts)
    ]


def candidate_names(link: Link, library: Library) -> str:
    """Whom an unsettled mention may mean, as in "Ilse Brandvold or Ilse Marchetti"."""
    profiles = filter(None, map(library.profile, link.candidates[:4]))
    names = [safe_name(profile.name) for profile in profiles if profile.name]
    if len(names) == 1 or (names and link.entity_id):
        names.append("another")
    return series(names, "or")


def _date_note(link: Link) -> Iterator[str]:
    assert link.span.days
    resolved = iso_days(link.span.days)
    if resolved not in link.span.text:
        unsure = ", if day and month are read rightly" if link.span.ambiguous else ""
        yield f"{safe_name(link.span.text)} = {resolved}{unsure}"
