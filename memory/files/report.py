"""What an ingest read, added and skipped."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, or a part of one, that gave no message."""

    where: str  # such as "chat.txt, line 12"
    reason: str
    is_error: bool = False  # it was meant as a message, and the reason says how to mend it


@dataclass(frozen=True, slots=True)
class IngestReport:
    """After a dry run, the numbers say what a real one would do."""

    formats: Mapping[str, int]  # the number of files read in each
    added: int  # new messages, without replies
    replies: int  # new replies of an assistant
    known: int  # messages and replies that were stored before
    made_own: int  # messages stored before under the speaker whom `me` now names
    me: str | None  # that speaker, as the file spells them
    speakers: Mapping[str, int]  # everybody else, each with their number of messages
    skipped: tuple[Skipped, ...]
    dry_run: bool

    @property
    def errors(self) -> list[Skipped]:
        return [one for one in self.skipped if one.is_error]
