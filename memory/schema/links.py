"""The seam between deciding who a mention is and storing it.

An entity is nothing but the fold of the links that point at it, so merging, splitting and
forgetting only move or delete links and fold again.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from memory.schema.claims import StoredClaim
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.schema.reading import Reading
from memory.schema.spans import PRONOUN, Span

if TYPE_CHECKING:
    from spacy.tokens import Doc

CREATED, MERGED, REVIEW, UNRESOLVED = "created", "merged", "review", "unresolved"
SELF = "me"  # the entity id of the user, who has no profile
# The score from which a pronoun's link may be stated. docs/resolution.md gives its precision.
SURE_PRONOUN = 0.75


@dataclass(frozen=True, slots=True)
class Link:
    """A mention and the decision on it."""

    seq: int
    span: Span
    entity_id: str | None
    action: str
    score: float
    reason: str  # holds none of the user's words, so that it outlives a forget
    candidates: tuple[str, ...] = ()  # of a review, best first
    # What the mention teaches about its entity, as JSON. Words come from its own sentence only.
    traits: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_a_guess(self) -> bool:
        """A pronoun too doubtful to be stated, or to carry a claim."""
        return self.span.kind == PRONOUN and self.score < SURE_PRONOUN


@dataclass(frozen=True, slots=True)
class LateLink:
    """An earlier entity, such as a role with no name yet, turns out to be another one."""

    entity_id: str
    into: str
    reason: str


@dataclass(frozen=True, slots=True)
class Resolution:
    links: Sequence[Link]
    late_links: Sequence[LateLink] = ()


@dataclass(frozen=True, slots=True)
class Utterance:
    entry: Entry
    doc: "Doc | None"  # None for a declaration, whose spans are all names of one entity
    spans: Sequence[Span]  # by offset; a descriptor may contain a name or a pronoun
    new_id: Callable[[Span], str]  # the id for an entity that this span founds
    reading: Reading = field(default_factory=Reading)


class Known(Protocol):
    """What one user's memory held before the utterance."""

    def profile(self, entity_id: str) -> Profile | None:
        """The entity, or the one it was merged into."""

    def candidates(self, keys: Collection[str], limit: int) -> dict[str, list[Profile]]:
        """For each key that any entity has, the `limit` entities that gained it last."""

    def recent(self, thread: str, messages: int) -> list[tuple[Entry, list[Link]]]:
        """The thread's last messages, oldest first."""

    def kept_apart(self, entity_id: str) -> set[str]:
        """The entities that the user said this one is not."""

    def claims(self, entity_id: str | None) -> list[StoredClaim]:
        """The ledger's rows with this subject or value, or all. Read them through `Ledger`."""

    def claims_in(self, subject_id: str, slot: str) -> list[StoredClaim]:
        """One subject's rows in one slot."""
