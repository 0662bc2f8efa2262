"""What the models made of the last few turns, which `context`, `ask` and the worker all see."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from memory.extract.parsing import parse
from memory.schema.log import Entry
from memory.schema.reading import Place, Reading
from memory.store.table import ALL

if TYPE_CHECKING:
    from spacy.tokens import Doc

T = TypeVar("T")

KEPT = 64  # parses and readings
LONGEST = 1500  # characters
UNPLACED = ALL  # a query has no position in the log yet


class TurnCache:
    """Kept by user, so that a forget can clear it."""

    def __init__(self, pipeline: str) -> None:
        self._pipeline = pipeline
        self._held: OrderedDict[tuple[str, Hashable], Any] = OrderedDict()
        self._lock = threading.Lock()

    def parse(self, user: str, text: str) -> "Doc":
        return self._get(user, text, text, lambda: parse([text], self._pipeline)[0])

    def read(self, user: str, entry: Entry, before: Sequence[Entry]) -> Reading:
        from memory.extract.model.reader import read

        def placed(place: Place) -> Place:
            return (entry.seq, *place[1:]) if place[:1] == (UNPLACED,) else place

        key = (entry.text, entry.speaker, *((x.seq, x.speaker, hash(x.text)) for x in before))
        unplaced = replace(entry, seq=UNPLACED)
        reading = self._get(user, entry.text, key, lambda: read(unplaced, before))
        claims = [
            replace(x, subject=placed(x.subject), label=placed(x.label), echo=placed(x.echo))
            for x in reading.claims
        ]
        return replace(reading, claims=claims)

    def clear(self, user: str) -> None:
        with self._lock:
            for key in [key for key in self._held if key[0] == user]:
                del self._held[key]

    def _get(self, user: str, text: str, key: Hashable, make: Callable[[], T]) -> T:
        found: T | None = self._held.get((user, key))
        if found is None:
            found = make()
            if len(text) <= LONGEST:
                with self._lock:
                    self._held[user, key] = found
                    if len(self._held) > KEPT:
                        self._held.popitem(last=False)
        return found
