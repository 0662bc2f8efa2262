"""Tell which models made a cached result, and whether today's would do better."""

import re
from typing import NamedTuple, Self

from memory.store.session import Session

_READER = re.compile(r"reader-(\d+)-\S+")
_OWN_MODEL = re.compile(r"(reader|tagger)-\d+-\S+")
_READING = re.compile(rf"(?P<pipeline>.*?) (?P<reader>{_READER.pattern}) (?P<other>.*)", re.DOTALL)
_FORMAT_1 = re.compile(r"(?P<pipeline>.*(?= tagger-\d+-\S+$)|\S*) ?(?P<other>.*)", re.DOTALL)


class ReadingVersion(NamedTuple):
    pipeline: str
    reader: str  # empty in format 1
    other: str  # the extractor that found the names in the reader's place

    def __str__(self) -> str:
        return " ".join(self)

    @classmethod
    def parse(cls, version: str) -> Self:
        found = _READING.fullmatch(version) or _FORMAT_1.fullmatch(version)
        assert found
        other = "" if _OWN_MODEL.fullmatch(found["other"]) else found["other"]
        return cls(found["pipeline"], found.groupdict().get("reader", ""), other)


def is_older_reader(reader: str) -> bool:
    """A later release's work is left alone, so two releases that share a database don't fight."""
    from memory.extract.model.reader import REVISION, reader_version

    found = _READER.fullmatch(reader)
    return reader != reader_version() and (found is None or int(found[1]) <= REVISION)


def is_older_index(version: str) -> bool:
    """Which embedding model is used is a setting, so only a rebuild follows a change of it."""
    from memory.recall.search.indexing import FORMAT

    return int(version.partition(":")[0] or 0) < FORMAT


def mark_current(session: Session) -> None:
    """Note that all of the user's memory comes from today's models."""
    from memory.extract.model.reader import reader_version
    from memory.recall.search.indexing import FORMAT

    session.cache.save_version(f"{reader_version()} {FORMAT}")


def is_behind(session: Session) -> bool:
    if not session.cache.has_readings():
        return False
    reader, _, index = session.cache.version().partition(" ")
    return not reader or is_older_reader(reader) or is_older_index(index)


def outdated(session: Session) -> tuple[list[int], list[int]]:
    """The entries to be read again, and those that need new search data."""
    readings = session.cache.reading_versions()
    old = [version for version in readings if is_older_reader(ReadingVersion.parse(version).reader)]
    old_indexes = list(filter(is_older_index, session.cache.search_versions()))
    unindexed = session.cache.indexed_with(old_indexes) + session.cache.unindexed_replies()
    return session.cache.read_with(old), sorted(unindexed)


def left_to_catch_up(session: Session) -> int:
    """An entry counts once to be read and once to be indexed. At least 1 until all is derived."""
    if not is_behind(session):
        return 0
    unread, unindexed = outdated(session)
    return max(1, len(unread) + len(unindexed))
