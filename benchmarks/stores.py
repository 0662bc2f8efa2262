"""Filled databases to measure on."""

import shutil
import sys
from pathlib import Path

from benchmarks.chatter import Chatter
from memory import EntityMemory
from memory.extract.model.reader import reader_version

USER = "ana"
POSTGRES = "ENTITY_MEMORY_TEST_POSTGRES"


class Stores:
    """Each size is the one before plus more messages. Those in `folder` are used again."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        # What another reader filled would be caught up during the measuring.
        self._folder, self.scratch, self._copies = folder / reader_version(), scratch, 0
        self._folder.mkdir(parents=True, exist_ok=True)

    def copy(self, size: int) -> tuple[Path, Chatter]:
        """A database to write to, and the chat that carries on from it."""
        chatter, filled = Chatter(), self._folder / f"{size}.db"
        source = chatter.write(self.scratch / "chat.jsonl", size)
        if not filled.exists():
            self._fill(filled, source, size)
        self._copies += 1
        return shutil.copyfile(filled, self.scratch / f"copy-{self._copies}.db"), chatter

    def empty(self) -> Path:
        self._copies += 1
        return self.scratch / f"empty-{self._copies}.db"

    def _fill(self, filled: Path, source: Path, size: int) -> None:
        print(f"Storing {size:,} messages...", file=sys.stderr)
        draft = self.scratch / f"draft-{size}.db"
        smaller = [int(path.stem) for path in self._folder.glob("*.db") if int(path.stem) < size]
        if smaller:
            shutil.copyfile(self._folder / f"{max(smaller)}.db", draft)
        with EntityMemory(draft, USER) as memory:
            memory.ingest(source)
        shutil.move(draft, filled)
