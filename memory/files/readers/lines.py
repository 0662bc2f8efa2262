"""Plain text, with a message on each line."""

from collections.abc import Iterator

from memory.files.readers.records import Item, Record, lines_in
from memory.files.readers.sources import Source
from memory.files.readers.transcripts import is_transcript, read_transcript


def read_lines(source: Source) -> Iterator[Item]:
    if is_transcript(source.text, longest_preamble=0):
        return read_transcript(source)
    return (Record(where, line) for where, line in lines_in(source.text) if line.strip())
