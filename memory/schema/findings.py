"""What a model found in one message: the data of a log entry that amends the message's reading.

It holds offsets and words from fixed lists, and none of the user's text.
"""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from memory.schema import claims as c
from memory.schema import reading as r
from memory.schema.ids import opaque_id
from memory.schema.inputs import LONGEST_LABEL, LONGEST_TEXT

ID_PREFIX = "finding-"
NO_NAME = "none"  # in place of a type
VOICES = (*r.VOICES, r.OWN)
STANCES = (r.HOLDS, r.NEW, r.CORRECTS, r.PAST)


def finding_id(message_id: str) -> str:
    """A message has one finding at most, which also marks it as refined."""
    return ID_PREFIX + opaque_id("finding", message_id)


def _one_of(*words: str) -> AfterValidator:
    def check(word: str) -> str:
        if word not in words:
            raise ValueError(f"{word!r} is not one of {', '.join(words)}")
        return word

    return AfterValidator(check)


Offset = Annotated[int, Field(ge=-1, le=LONGEST_TEXT)]  # a speaker stands at -1
Label = Annotated[str, Field(min_length=1, max_length=LONGEST_LABEL)]
Attribute = Annotated[str, _one_of(*c.ATTRIBUTES)]
Words = tuple[Label, Offset, Offset]  # a message's id, a start and an end


class FoundClaim(BaseModel):
    model_config = ConfigDict(extra="forbid")

    quote: tuple[Offset, Offset]
    attribute: Attribute
    stance: Annotated[str, _one_of(*STANCES, c.RETRACTS)]
    value: Words
    subject: Words | None = None  # None for whoever wrote the quote
    label: Words | None = None
    implied: Annotated[str, Field(max_length=LONGEST_LABEL)] = ""  # a word from the list of roles


class Findings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    author: Literal["model"]
    model: Label
    message: Label
    claims: list[FoundClaim] = []
    drops: list[tuple[Offset, Offset, Attribute]] = []  # claims that the reader misread
    voices: list[tuple[Offset, Offset, Annotated[str, _one_of(*VOICES)]]] = []
    names: list[tuple[Offset, Offset, Annotated[str, Field(pattern="^[a-z][a-z0-9_]*$")]]] = []
    links: list[tuple[Offset, Offset, Label | None]] = []  # None is none of a review's candidates

    @property
    def is_empty(self) -> bool:
        return not (self.claims or self.drops or self.voices or self.names or self.links)

    def as_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
