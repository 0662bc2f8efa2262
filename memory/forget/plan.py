"""What a forget is going to remove."""

from collections.abc import Iterator

from memory.lang.sentences import sentences
from memory.schema.log import Entry

Range = tuple[int, int]


class Plan:
    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.threads: set[str] = set()  # those whose own name has to go
        self._cuts: dict[int, set[Range]] = {}

    def cut(self, entry: Entry, sentence: Range) -> None:
        self.entries[entry.seq] = entry
        self._cuts.setdefault(entry.seq, set()).add(sentence)

    def cut_whole(self, entry: Entry) -> None:
        self.entries[entry.seq] = entry
        self._cuts[entry.seq] = set(sentences(entry.text))

    def cuts_in(self, entry: Entry) -> set[Range]:
        return set(self._cuts.get(entry.seq, ()))

    def remainder(self, entry: Entry) -> str:
        """The text with spaces in place of what goes, so that all offsets hold."""
        if entry.seq not in self._cuts:
            return entry.text
        characters = list(entry.text)
        for start, end in self._cuts[entry.seq]:
            characters[start:end] = " " * (end - start)
        return "".join(characters)

    def cuts(self) -> Iterator[tuple[Entry, Range]]:
        for seq in sorted(self._cuts):
            yield from ((self.entries[seq], sentence) for sentence in sorted(self._cuts[seq]))

    def sentences(self) -> list[str]:
        return [entry.text[start:end] for entry, (start, end) in self.cuts()]
