"""Choose quotes within a budget, and set them out under the day they were said."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from memory.lang.sentences import sentences
from memory.ledger.statements import Statements
from memory.recall.search.index import Hit
from memory.recall.search.indexing import SENTENCE_LENGTH
from memory.recall.secrets import MASK, Secrets
from memory.recall.summary.budget import lines_cost
from memory.recall.summary.excerpts import (
    CONTEXT_LENGTH,
    Offsets,
    excerpt,
    in_context,
    is_filler,
    is_own,
    joined,
)
from memory.recall.summary.marking import safe_name, spoken_day
from memory.recall.summary.notes import Notes, statements_in
from memory.schema.library import Heard
from memory.schema.log import REPLY, Entry

HEADING = 'Quotes, oldest first. "I" is the user, unless a speaker is named.'
ASSISTANT = "The assistant said"
MOST_MISSES = 3  # quotes in a row that don't fit
MOST_LATER = 8  # changes that one quote brings along, counting changes of changes
LEAST_EXTRA = len('- ""\n')
USUAL_EXTRA = 40  # what the marks, the notes and a day's line add to a sentence


@dataclass(frozen=True, slots=True)
class Quote:
    entry: Entry
    parts: tuple[Offsets, ...]
    line: str

    @property
    def order(self) -> tuple[date, float, int, int]:
        return self.entry.at.date(), self.entry.at.timestamp(), self.entry.seq, self.parts[0][0]

    def holds(self, hit: Hit) -> bool:
        return any(start <= hit.start and hit.end <= end for start, end in self.parts)


class Quotes:
    """The quotes chosen so far, one line a message. What is `shown` already is not repeated."""

    def __init__(
        self,
        statements: Statements,
        secrets: Secrets,
        heading: str = HEADING,
        own_only: bool = False,
        shown: Sequence[Quote] = (),
    ) -> None:
        self._statements, self._secrets = statements, secrets
        self._heading, self._own_only = heading, own_only
        self._notes = Notes(statements, secrets)
        # This turn may ask for what was masked there.
        self._shown = {quote.entry.seq: quote for quote in shown if MASK not in quote.line}
        self._chosen: dict[int, Quote] = {}
        self._days: set[date] = set()

    def add(self, hits: Sequence[Hit], room: int) -> int:
        """Quote the hits in order, as far as they fit, and return the cost."""
        waiting, left, misses = deque(hits), room, 0
        while misses < MOST_MISSES and (run := self._likely_to_fit(waiting, left)):
            heard = self._statements.library.heard([hit.seq for hit in run])
            # Another thread may have shown the index a later state than this library's.
            for hit in (hit for hit in run if hit.seq in heard):
                if self._may_add(hit, left) and self._says_something(heard[hit.seq], hit):
                    extra = self._take(heard[hit.seq], hit, left)
                    left, misses = left - extra, 0 if extra else misses + 1
        return room - left

    def chosen(self) -> list[Quote]:
        return list(self._chosen.values())

    def lines(self) -> list[str]:
        in_order = sorted(self._chosen.values(), key=lambda quote: quote.order)
        lines = [self._heading] if in_order else []
        for day, own in groupby(in_order, key=lambda quote: quote.entry.at.date()):
            lines += [_day_line(day), *(quote.line for quote in own)]
        return lines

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
        olds = (self._chosen.get(hit.seq), self._shown.get(hit.seq))
        is_quoted = any(old and old.holds(hit) for old in olds)
        return not is_quoted and hit.end - hit.start + LEAST_EXTRA <= room

    def _says_something(self, heard: Heard, hit: Hit) -> bool:
        words = heard.entry.text[hit.start : hit.end]
        if hit.reply and words.endswith("?"):
            return False  # it is quoted with its answer
        if old := self._chosen.get(hit.seq):
            return not is_filler(words) and words not in old.line
        return hit.answers or not is_filler(words)

    def _take(self, heard: Heard, hit: Hit, room: int) -> int:
        """Quote the hit with all that changes it; failing that, the changes alone, last first."""
        chain = [(heard, hit)]
        quotes: dict[int, Quote] = {}
        for message, own in chain:
            quote = self._widened(message, own, quotes.get(own.seq) or self._chosen.get(own.seq))
            quotes[own.seq] = quote
            for other, later in self._later(message, quote):
                old = quotes.get(later.seq) or self._chosen.get(later.seq)
                if not (old and old.holds(later)) and all(later != x for _, x in chain):
                    chain.append((other, later))
            if len(chain) > MOST_LATER:
                break
        else:
            if (extra := self._extra_cost(list(quotes.values()))) <= room:
                self._chosen |= quotes
                self._days.update(quote.entry.at.date() for quote in quotes.values())
                return extra
        last = max(chain, key=lambda pair: (pair[0].entry.at, pair[1].seq))
        return self._take(*last, room) if last[1].seq != hit.seq else 0

    def _widened(self, heard: Heard, hit: Hit, old: Quote | None) -> Quote:
        """The message's quote with the hit in it."""
        entry, added = heard.entry, (hit.start, hit.end)
        if not old:
            wider = in_context(entry.text, *added)
            added = wider if not self._own_only or is_own(heard, *wider) else added
        parts = joined(entry.text, [*(old.parts if old else ()), added])
        speaker = ASSISTANT if entry.kind == REPLY else safe_name(entry.speaker or "")
        line = f'- {speaker}{": " * bool(speaker)}"{excerpt(heard, parts, self._secrets)}"'
        notes = self._notes.of(heard, parts)
        return Quote(entry, parts, f"{line} ({notes})" if notes else line)

    def _extra_cost(self, quotes: Sequence[Quote]) -> int:
        days = {quote.entry.at.date() for quote in quotes} - self._days
        lines = [*(quote.line for quote in quotes), *map(_day_line, days)]
        lines += [] if self._chosen else [self._heading]
        olds = (self._chosen.get(quote.entry.seq) for quote in quotes)
        return lines_cost(lines) - lines_cost(old.line for old in olds if old)

    def _later(self, heard: Heard, quote: Quote) -> Iterator[tuple[Heard, Hit]]:
        """The sentences that surely or probably change what the quote says."""
        for said in statements_in(self._statements, heard, quote.parts):
            for later in self._statements.later(said):
                entry, own = later.entry, later.statement
                start = own.sentence if own.end - own.sentence <= SENTENCE_LENGTH else own.start
                rest = sentences(entry.text[own.end - 1 : own.end + CONTEXT_LENGTH])
                end = own.end - 1 + rest[0][1] if rest else own.end
                yield later.heard, Hit(entry.seq, start, end, 0)


def _day_line(day: date) -> str:
    return f"On {spoken_day(day)}:"
