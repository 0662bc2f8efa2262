"""A mention as found, before anyone decides who it is."""

import datetime as dt
from dataclasses import dataclass
from datetime import date

NAME, DESCRIPTOR, PRONOUN, DATE = "name", "descriptor", "pronoun", "date"
# Neither is listed among a message's mentions.
SPEAKER = "speaker"  # who wrote a group-chat message, from offset -1 to 0
GIVEN = "given"  # a name that the user declared, or renamed an entity to

PERSON, PLACE, ORGANIZATION = "person", "place", "organization"
NAMED_TYPES = (PERSON, PLACE, ORGANIZATION)
PET = "pet"  # resolved as a person is, and listed apart
THING = "thing"  # a title or a product: searchable, but no entity

ENOUGH = 2  # evidence that puts a name in the lists


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    text: str
    type: str
    kind: str = NAME
    confidence: float = 1.0
    title: str = ""  # as typed before a name, outside the span: "Dr.", "mrs", "Aunt"
    days: tuple[date, date] | None = None
    time: dt.time | None = None
    ambiguous: bool = False
    yearly: bool = False
    reason: str = ""  # how a date was read
    pet: bool = False
    evidence: int = ENOUGH  # less for a doubtful name, and none for one in fiction or code
