"""The seam for finding names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Name:
    """A name in a text, by character offsets."""

    start: int
    end: int
    type: str
    confidence: float = 1.0


class Extractor(Protocol):
    """Finds names. Dates, roles, pronouns and the stop list are handled for it."""

    @property
    def version(self) -> str:
        """Changes whenever the results would: they are cached under it."""

    def extract(self, docs: Sequence["Doc"]) -> Sequence[Sequence[Name]]:
        """The names in each parsed text; `doc.text` is the text."""
