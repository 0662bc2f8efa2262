"""Write the fixture of today's format: `python -m tests.store.formats.write`."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from memory import EntityMemory
from memory.runtime import intake
from memory.schema import inputs
from memory.schema.log import MESSAGE
from memory.store.schema import MIGRATIONS
from tests.support import THURSDAY, only, say


def fill(memory):
    say(memory, "Noor Haddad works at Halvex.", id="job")
    say(memory, "Noor has left Halvex for Quillon. She starts on Monday.", id="move")
    memory.add_reply("Good luck to her.", at=THURSDAY)
    say(memory, "Wren Adair is a pilot.", "Wren Oduya keeps bees.", thread="club")
    memory.forget_message(say(memory, "Casimir is in Gdynia.", id="gone")[0])
    say(memory, "Ilse Brandvold hired me.", "Ilse Marchetti is my vet.", thread="work")
    say(memory, "Ilse rang.", thread="phone")
    memory.rename(only(memory, "Noor").id, "Noor H.")
    memory.merge(only(memory, "Wren Adair").id, only(memory, "Wren Oduya").id)
    say(memory.for_user("bo"), "Dorrit lives in Ghent.")
    with memory._engine.store.write("cy") as session:  # it stays queued: no worker is woken
        intake.enter(session, [inputs.new_entry(MESSAGE, "We flew to Lisbon.", THURSDAY)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with EntityMemory(Path(folder, "draft.db"), "ana") as memory:
            fill(memory)
        with closing(sqlite3.connect(Path(folder, "draft.db"))) as draft:
            draft.execute("PRAGMA journal_mode = DELETE")
            draft.execute("PRAGMA page_size = 1024")
            target = Path(__file__).with_name(f"{len(MIGRATIONS)}.db")
            draft.execute("VACUUM INTO ?", [str(target)])  # refuses to overwrite
        with EntityMemory(Path(folder, "draft.db"), "ana") as memory:
            memory.export(target.with_suffix(".jsonl"))
