"""Write the fixtures of today's format: `python -m tests.store.formats.write`.

It uses only what the first release had, and format 1 was written by running it on that release.
"""

import sqlite3
import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from memory import EntityMemory, Settings
from memory.store.schema import MIGRATIONS
from tests.support import THURSDAY, only, say


def fill(memory):
    say(memory, "Noor Haddad works at Halvex.", id="job")
    say(memory, "Noor now works at Quillon. She starts on Monday.", id="move")
    memory.add_reply("Good luck to her.", at=THURSDAY)
    say(memory, "Wren Adair is a pilot.", "Wren Oduya keeps bees.", thread="club")
    memory.forget_message(say(memory, "Casimir is in Gdynia.", id="gone")[0])
    say(memory, "I met Yevgenia. The roof leaks.", id="roof")
    memory.rename(only(memory, "Yevgenia").id, "Yevgenia Volkova")
    memory.forget(only(memory, "Yevgenia").id)
    say(memory, "I met Oskar.", thread="town")
    say(memory, "Oskar rang.", thread="town", id="other")
    say(memory, "My sister Liesel lives in Tartu.", thread="home")
    say(memory, "I met Ilse Brandvold.", "Ilse Marchetti is my vet.", thread="work")
    say(memory, "Ilse rang.", thread="phone", at=THURSDAY + timedelta(1))
    memory.rename(only(memory, "Noor").id, "Noor H.")
    project = memory.add_entity("Quillfeather", "project", ["QF2"])
    memory.retype(project.id, "product")
    memory.split(only(memory, "Oskar").id, memory.mentions("other"))
    memory.merge(only(memory, "Wren Adair").id, only(memory, "Wren Oduya").id)
    if len(MIGRATIONS) > 1:
        memory.retract(memory.state("me", "home", "Narvik").id)
        memory.state("me", "diet", "vegan")
        memory.dismiss(only(memory, "Narvik").id)
    say(memory.for_user("bo"), "Dorrit lives in Ghent.")


def write(draft, target):
    with EntityMemory(draft, "ana") as memory:
        fill(memory)
        memory.export(target.with_suffix(".jsonl"))
    with EntityMemory(draft, "cy", Settings(pipeline="no_such_pipeline")) as stuck:
        stuck.submit("We flew to Lisbon.", THURSDAY)  # it stays queued
    with closing(sqlite3.connect(draft)) as raw:
        raw.execute("PRAGMA journal_mode = DELETE")
        raw.execute("PRAGMA page_size = 512")
        raw.execute("VACUUM INTO ?", [str(target)])


if __name__ == "__main__":
    target = Path(__file__).with_name(f"{len(MIGRATIONS)}.db")
    if target.exists():
        raise SystemExit(f"{target} exists. Remove it first, unless its format was released.")
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "draft.db"), target)
