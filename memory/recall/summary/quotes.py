"""Quote what was said, under the day it was said, with the notes that make it safe to read."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from memory.lang.sentences import sentences
from memory.ledger.linked import LinkedStatement
from memory.ledger.statements import Statements
from memory.recall.search.index import Hit
from memory.recall.search.indexing import SENTENCE_LENGTH
from memory.recall.search.terms import listed, words
from memory.recall.summary.budget import cost, shorten
from memory.recall.summary.marking import inert, iso_days, safe_name, series, spoken_day
from memory.schema.library import Heard, Library
from memory.schema.links import REVIEW, SELF, Link
from memory.schema.log import Entry
from memory.schema.spans import DESCRIPTOR, PRONOUN
from memory.schema.statements import QUESTION

HEADING = 'Quotes, oldest first. "I" is the user, unless a speaker is named.'
FEWEST_WORDS = 7  # a shorter sentence is quoted with the one beside it, or it says too little
CONTEXT_LENGTH = 200
MOST_MISSES = 3  # quotes in a row that don't fit
LEAST_EXTRA = len('- ""\n')
USUAL_EXTRA = 40  # what the marks, the notes and a day's line add to a sentence
PART_COST = 160

Offsets = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Quote:
    entry: Entry
    parts: tuple[Offsets, ...]
    line: str


class Quotes:
    """The quotes chosen so far, one line a message."""

    def __init__(self, library: Library, ledger: Statements) -> None:
        self._library, self._ledger = library, ledger
        self._chosen: dict[int, Quote] = {}
        self._days: set[date] = set()

    def add(self, hits: Sequence[Hit], room: int) -> int:
        """Quote the hits in order, as far as they fit, and return the cost."""
        waiting, left, misses = deque(hits), room, 0
        put_back: set[Hit] = set()
        while misses < MOST_MISSES and (run := self._likely_to_fit(waiting, left)):
            heard = self._library.heard([hit.seq for hit in run])
            # Another thread may have shown the index a later state than this library's.
            ahead = deque((hit, heard[hit.seq]) for hit in run if hit.seq in heard)
            while ahead:
                hit, message = ahead.popleft()
                if not self._may_add(hit, left):
                    continue
                quote = self._widened(message, hit)
                if hit not in put_back and (newer := list(self._successors(message, quote))):
                    put_back.add(hit)
                    ahead.extendleft([(hit, message), *newer])
                    continue
                if (extra := self._extra_cost(quote)) > left:
                    misses += 1
                    continue
                left, misses = left - extra, 0
                self._chosen[hit.seq] = quote
                self._days.add(quote.entry.at.date())
        return room - left

    def lines(self) -> list[str]:
        in_order = sorted(self._chosen.values(), key=lambda q: (q.entry.at.date(), *_said(q)))
        lines = [HEADING] if in_order else []
        for day, own in groupby(in_order, key=lambda quote: quote.entry.at.date()):
            lines += [_day_line(day), *(quote.line for quote in own)]
        return lines

    def message_ids(self) -> list[str]:
        return [quote.entry.id for quote in self._chosen.values()]

    def _likely_to_fit(self, waiting: deque[Hit], room: int) -> list[Hit]:
        """Take the next hits. Reading a message is the slow part, so few are read in vain."""
        run: list[Hit] = []
        while waiting and room > 0:
            if self._may_add(hit := waiting[0], room):
                run.append(hit)
                room -= hit.end - hit.start + USUAL_EXTRA
            elif run and self._may_add(hit, SENTENCE_LENGTH + LEAST_EXTRA):
                break  # it keeps its turn, in case the others leave more room than thought
            waiting.popleft()
        return run

    def _may_add(self, hit: Hit, room: int) -> bool:
        """Whether it is not quoted yet, and is short enough."""
        old = self._chosen.get(hit.seq)
        if old and any(start <= hit.start and hit.end <= end for start, end in old.parts):
            return False
        return hit.end - hit.start + LEAST_EXTRA <= room

    def _widened(self, heard: Heard, hit: Hit) -> Quote:
        """The message's quote with the hit in it."""
        text, old = heard.entry.text, self._chosen.get(hit.seq)
        added = (hit.start, hit.end) if old else _in_context(text, hit.start, hit.end)
        parts = _joined(text, [*(old.parts if old else ()), added])
        speaker = f"{safe_name(heard.entry.speaker)}: " if heard.entry.speaker else ""
        notes = "; ".join(dict.fromkeys(self._notes(heard, parts)))
        line = f'- {speaker}"{_excerpt(text, parts)}"' + (f" ({notes})" if notes else "")
        return Quote(heard.entry, parts, line)

    def _extra_cost(self, quote: Quote) -> int:
        if old := self._chosen.get(quote.entry.seq):
            return cost(quote.line) - cost(old.line)
        day = quote.entry.at.date()
        lines = [quote.line]
        lines += [] if day in self._days else [_day_line(day)]
        lines += [] if self._chosen else [HEADING]
        return sum(cost(line) + 1 for line in lines)

    def _notes(self, heard: Heard, parts: Sequence[Offsets]) -> Iterator[str]:
        links = [x for x in heard.links if any(a <= x.span.start < b for a, b in parts)]
        clear = {x.entity_id for x in links if x.span.kind not in (PRONOUN, DESCRIPTOR)}
        for link in links:
            if link.span.days:
                yield from _date_note(link)
            elif link.action == REVIEW:
                yield from self._doubt_note(link)
            elif link.entity_id not in clear and (name := self._referent(link)):
                clear.add(link.entity_id)
                yield f"{safe_name(link.span.text)} = {name}"
        yield from self._statement_notes(self._statements(heard, parts))

    def _referent(self, link: Link) -> str:
        """Who a pronoun or a role stands for, as the quote itself doesn't say."""
        if not link.entity_id or link.entity_id == SELF:
            return ""
        if listed("speakers").intersection(words(link.span.text)[-1:]):
            return ""
        profile = self._library.profile(link.entity_id)
        return safe_name(profile.name) if profile else ""

    def _doubt_note(self, link: Link) -> Iterator[str]:
        if names := candidate_names(link, self._library):
            yield f"unsettled: {safe_name(link.span.text)} may be {names}"

    def _statements(self, heard: Heard, parts: Sequence[Offsets]) -> list[LinkedStatement]:
        return [
            said
            for said in self._ledger.of(heard)
            if any(said.statement.start < b and a < said.statement.end for a, b in parts)
        ]

    def _statement_notes(self, statements: Sequence[LinkedStatement]) -> Iterator[str]:
        for said in statements:
            if said.statement.mood == QUESTION and len(statements) == 1 and "?" not in said.text:
                yield "a question"
            for value, change in self._ledger.changes(said).items():
                what = said.words(value) if value else said.text if len(statements) > 1 else ""
                what = f': "{shorten(inert(what), PART_COST)}"' if what else ""
                yield f"former fact{what}, no longer true since {change.at.date()}"

    def _successors(self, heard: Heard, quote: Quote) -> Iterator[tuple[Hit, Heard]]:
        """What took the place of a former fact, and so has the first claim on the room."""
        for said in self._statements(heard, quote.parts):
            for change in self._ledger.changes(said).values():
                if change.by is None:
                    continue
                entry, own = change.by.entry, change.by.statement
                start = own.sentence if own.end - own.sentence <= SENTENCE_LENGTH else own.start
                rest = sentences(entry.text[own.end - 1 : own.end + CONTEXT_LENGTH])
                end = own.end - 1 + rest[0][1] if rest else own.end
                yield Hit(entry.seq, start, end, 0), change.by.heard


def candidate_names(link: Link, library: Library) -> str:
    """Whom an unsettled mention may mean, as in "Ilse Brandvold or Ilse Marchetti"."""
    profiles = filter(None, map(library.profile, link.candidates[:4]))
    names = [safe_name(profile.name) for profile in profiles if profile.name]
    if len(names) == 1 or (names and link.entity_id):
        names.append("another")
    return series(names, "or")


def _said(quote: Quote) -> tuple[float, int]:
    return quote.entry.at.timestamp(), quote.entry.seq


def _day_line(day: date) -> str:
    return f"On {spoken_day(day)}:"


def _date_note(link: Link) -> Iterator[str]:
    assert link.span.days
    resolved = iso_days(link.span.days)
    if resolved not in link.span.text:
        unsure = ", if day and month are read rightly" if link.span.ambiguous else ""
        yield f"{safe_name(link.span.text)} = {resolved}{unsure}"


def _in_context(text: str, start: int, end: int) -> Offsets:
    """A short sentence with those after it, or else those before."""

    def is_short() -> bool:
        return len(text[start:end].split()) < FEWEST_WORDS and end - start < CONTEXT_LENGTH // 2

    if not is_short():
        return start, end
    first = max(0, start - 2 * CONTEXT_LENGTH)
    near = [(first + a, first + b) for a, b in sentences(text[first : end + 2 * CONTEXT_LENGTH])]
    after, before = [s for s in near if s[0] >= end], [s for s in near if s[1] <= start]
    for run in (after, before[::-1]):
        for other in run:
            wider = min(start, other[0]), max(end, other[1])
            if not is_short() or wider[1] - wider[0] > CONTEXT_LENGTH:
                break
            start, end = wider
    return start, end


def _joined(text: str, parts: Sequence[Offsets]) -> tuple[Offsets, ...]:
    joined: list[Offsets] = []
    for start, end in sorted(parts):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def _excerpt(text: str, parts: Sequence[Offsets]) -> str:
    """The parts, with an ellipsis between them and wherever a sentence is cut."""
    excerpt = " ... ".join(inert(text[start:end]) for start, end in parts)
    (start, _), (_, end) = parts[0], parts[-1]
    return (
        "... " * _is_inside_sentence(text, start)
        + excerpt
        + " ..." * _is_inside_sentence(text, end)
    )


def _is_inside_sentence(text: str, at: int) -> bool:
    before, after = text[max(0, at - 3) : at].rstrip(" "), text[at : at + 3].lstrip(" ")
    return (
        bool(before and after)
        and "\n" not in (before[-1], after[0])
        and after[0] != "\r"
        and (before[-1].isalnum() or before[-1] in ",;，")
    )
