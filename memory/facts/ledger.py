"""What holds now, worked out when it is read."""

from datetime import date, datetime

from memory.library import Heard, Library
from memory.records import Fact, Relation


class Ledger:
    def __init__(self, library: Library) -> None:
        self.library = library

    def facts(self, entity_id: str, history: bool = False, limit: int | None = None) -> list[Fact]:
        heard = self.library.heard(self.library.mentioning(entity_id, limit)).values()
        return [
            Fact(h.entry.text[s.start : s.end], h.entry.id, True, h.entry.at)
            for h in sorted(heard, key=lambda h: (h.entry.at, h.entry.seq))
            for s in h.statements
            if s.mood == "fact"
            and any(x.entity_id == entity_id and s.start <= x.span.start < s.end for x in h.links)
        ]

    def retired(self, heard: Heard) -> dict[int, datetime]:
        return {}

    def relations(self, entity_id: str | None = None, limit: int | None = None) -> list[Relation]:
        return []

    def timeline(self, first: date, last: date, limit: int | None = None) -> list[Fact]:
        found = [
            (days, Fact(h.entry.text[s.start : s.end], h.entry.id, True, h.entry.at, None, days))
            for h in self.library.heard(self.library.dated(first, last, limit)).values()
            for s in h.statements
            for x in h.links
            if s.mood == "fact" and s.start <= x.span.start < s.end
            if (days := x.span.days) and days[0] <= last and first <= days[1]
        ]
        return [fact for _, fact in sorted(found, key=lambda pair: pair[0])]
