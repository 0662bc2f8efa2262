"""Statements as they are stored. Fields are JSON values; lists come back as tuples.

They point at mentions by offset and hold no entity id, so a merge or an undo leaves them alone.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Claim:
    relation: str


@dataclass(frozen=True, slots=True)
class Statement:
    seq: int
    start: int
    end: int
    mood: str = "fact"
    claims: tuple[Claim, ...] = ()
    tags: tuple[str, ...] = ()  # index keys for `Library.tagged`
