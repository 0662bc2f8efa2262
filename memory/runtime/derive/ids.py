"""Give entities opaque ids that stay the same when their message is derived again."""

from collections.abc import Iterable, Sequence
from itertools import count

from memory.schema.ids import opaque_id
from memory.schema.links import SELF, Link
from memory.schema.log import Entry
from memory.schema.spans import Span
from memory.store.anchor_table import Anchor
from memory.store.session import Session
from memory.store.writer import Origins


def closest(spans: Iterable[Span], start: int, end: int) -> Span | None:
    """The span that best covers these offsets: a better model may have moved its edges."""
    touching = (span for span in spans if span.start < end and start < span.end)
    return min(touching, key=lambda s: abs(s.start - start) + abs(s.end - end), default=None)


class Ids:
    """The ids for the entities that one entry founds."""

    def __init__(
        self, session: Session, entry: Entry, spans: Sequence[Span], origins: Origins
    ) -> None:
        self._session, self._entry, self._origins = session, entry, origins
        self._founders: dict[str, Span] = {}
        self._given: dict[Span, str] = {}
        self._anchored: dict[Span, list[str]] = {}
        exact = {(span.start, span.end): span for span in spans}
        for id, _, start, end in session.anchors.in_message(entry.seq):
            if span := exact.get((start, end)) or closest(spans, start, end):
                self._anchored.setdefault(span, []).append(id)

    def new_id(self, span: Span) -> str:
        if span not in self._given:
            entry = self._entry
            origin = self._origins.get((entry.seq, span.start, span.end))
            inherited = sorted(self._anchored.get(span, []), key=lambda id: id != origin)
            inherited += [origin] if origin and origin != SELF else []
            fresh = (opaque_id(self._session.user, entry.id, span.start, n) for n in count())
            id = next(filter(self._is_free, inherited), None) or next(filter(self._is_free, fresh))
            self._given[span], self._founders[id] = id, span
        return self._given[span]

    def _is_free(self, id: str) -> bool:
        return id not in self._founders and self._session.derived.profile(id) is None

    def settle(self, links: Sequence[Link], founded: Iterable[str]) -> None:
        """Anchor the new ids, and lead each old one that was not used again to its mention."""
        seq, store = self._entry.seq, self._session.derived
        spans = ((id, self._founders[id]) for id in founded if id in self._founders)
        self._session.anchors.save(Anchor(id, seq, span.start, span.end) for id, span in spans)
        for link in links:
            for id in self._anchored.get(link.span, []):
                if link.entity_id and store.profile(id) is None:
                    store.redirect(id, link.entity_id, seq)
