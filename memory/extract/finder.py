"""Gather a message's mentions from every source, and settle where they overlap."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from memory.extract.dates import find_dates
from memory.extract.known_names import DeclaredNames, is_common_noun, look_up
from memory.extract.references import find_references
from memory.extract.tidy import span_of, stop_words, tidy
from memory.schema.links import Known
from memory.schema.reading import DATA, FICTION, Reading, voice_at
from memory.schema.spans import DATE, PERSON, Span
from memory.settings import Settings

if TYPE_CHECKING:
    from spacy.tokens import Doc

SURE_OF_A_NAME = 0.7


class Finder:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._declared = DeclaredNames(settings)
        self._stop = stop_words(settings)

    def spans(self, doc: "Doc", at: datetime, reading: Reading, known: Known) -> list[Span]:
        """Names, dates, roles and pronouns, by offset."""
        text, settings = doc.text, self._settings
        fixed, familiar = look_up(doc, known, self._declared, settings.pipeline)
        declared = [span_of(text, name) for name in (*fixed, *self._declared.matches(text))]
        row = _Row(span for span in declared if span.text)
        names = [name for name in reading.names if not is_common_noun(name, doc, settings.pipeline)]
        for span in tidy(text, names, settings, self._stop):
            row.place(span)
        for span in self._dates(doc, at):
            # "mon" and "mar" are plain words elsewhere.
            if reading.is_foreign and not any(map(str.isdigit, span.text)):
                continue
            if all(_date_beats(span, other) for other in row.touching(span)):
                row.replace(span)
        for span in tidy(text, familiar, settings, self._stop):
            if all(
                _is_part_of(other, span) and other not in declared for other in row.touching(span)
            ):
                row.replace(span)
        taken = {(span.start, span.end): span for span in row.spans}
        for span in find_references(doc, row.spans, known):
            taken.setdefault((span.start, span.end), span)
        return [_in_its_voice(taken[place], reading) for place in sorted(taken)]

    def _dates(self, doc: "Doc", at: datetime) -> list[Span]:
        settings, text = self._settings, doc.text
        return [
            Span(
                *(found.start, found.end, text[found.start : found.end], DATE, DATE),
                days=(found.first, found.last),
                time=found.time,
                ambiguous=found.ambiguous,
                yearly=found.yearly,
                reason=found.reason,
            )
            for found in find_dates(doc, at, day_first=settings.day_first, country=settings.country)
        ]


def _in_its_voice(span: Span, reading: Reading) -> Span:
    is_unreal = voice_at(reading.stretches, span.start) in (FICTION, DATA)
    is_unread = reading.is_foreign
    return replace(span, evidence=0) if span.kind != DATE and (is_unreal or is_unread) else span


def _is_part_of(part: Span, whole: Span) -> bool:
    is_inside = whole.start <= part.start and part.end <= whole.end
    return is_inside and part.kind != DATE and len(part.text) < len(whole.text)


def _date_beats(date: Span, name: Span) -> bool:
    """ "St Patrick's Day" is a date, "the Sunday Times" is not, and "April" may be either."""
    if (date.start, date.end) == (name.start, name.end):
        is_surely_a_person = name.type == PERSON and name.confidence >= SURE_OF_A_NAME
        return date.reason.startswith("holiday") or not is_surely_a_person
    return _is_part_of(name, date)


class _Row:
    """Spans that don't overlap, in order. The first to be placed keeps its place."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans: list[Span] = []
        for span in spans:
            self.place(span)

    def _range(self, span: Span) -> slice:
        first = last = bisect_right(self.spans, span.start, key=lambda other: other.end)
        while last < len(self.spans) and self.spans[last].start < span.end:
            last += 1
        return slice(first, last)

    def touching(self, span: Span) -> list[Span]:
        return self.spans[self._range(span)]

    def place(self, span: Span) -> None:
        if not self.touching(span):
            self.replace(span)

    def replace(self, span: Span) -> None:
        self.spans[self._range(span)] = [span]
