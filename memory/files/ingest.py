"""Add the messages in a file or folder. Run again, it adds only what is missing."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path

from memory.errors import InputError
from memory.files.readers import Row, read_messages
from memory.files.readers.records import show
from memory.files.report import IngestReport, Skipped
from memory.runtime import intake
from memory.runtime.engine import Engine
from memory.runtime.rebuild import rebuild
from memory.schema.inputs import checked_label, new_entry
from memory.schema.log import MESSAGE, REPLY, Entry
from memory.store.database import chunks
from memory.store.session import Session

ENTRIES_A_TRANSACTION = 2000
log = logging.getLogger("memory")


def ingest(
    engine: Engine,
    user: str,
    path: Path,
    format: str | None,
    day_first: bool | None,
    progress: Callable[[int, int], None] | None,
    me: str | None = None,
    dry_run: bool = False,
    report: Callable[[IngestReport], None] | None = None,
) -> int:
    reading = read_messages(path, format=format, day_first=day_first)
    speakers = Counter(row.speaker for row in reading.rows if row.speaker)
    me = None if me is None else _speaker_called(checked_label("me", me), speakers)
    skipped = list(reading.skipped)
    entries = _entries(reading.rows, me, skipped)
    with engine.store.read(user) as session:
        held = session.log.by_id(entries)
        clashes = _clashes(session, entries, held)
    skipped += [replace(clashes[r.id], where=r.where) for r in reading.rows if r.id in clashes]
    new = [entry for entry in entries.values() if entry.id not in held]
    own = [entry.id for entry in held.values() if me and entry.speaker == me]
    own = [id for id in own if id not in clashes and entries[id].speaker is None]
    errors = [one for one in skipped if one.is_error]
    if errors and len(entries) == len(clashes):
        raise InputError(f"{errors[0].where}: {errors[0].reason}")
    if not dry_run:
        _make_own(engine, user, own)
        new = _enter(engine, user, new)
        total = sum(entry.kind == MESSAGE for entry in entries.values())
        engine.flush(user, None, progress and (lambda left: progress(max(total - left, 0), total)))
    added = sum(entry.kind == MESSAGE for entry in new)
    if report:
        report(
            IngestReport(
                formats=dict(reading.formats),
                added=added,
                replies=len(new) - added,
                known=len(entries) - len(clashes) - len(new),
                made_own=len(own),
                me=me,
                speakers={name: count for name, count in speakers.most_common() if name != me},
                skipped=tuple(skipped),
                dry_run=dry_run,
            )
        )
    elif errors:
        first = errors[0]
        log.warning("Ingest skipped %d. The first: %s: %s", len(errors), first.where, first.reason)
    return added


def _speaker_called(name: str, speakers: Collection[str]) -> str | None:
    """By their whole name, or by a part of it that nobody else has."""
    if not speakers:
        return None  # all of it is the user's already
    words = name.casefold().split()
    found = (
        [one for one in speakers if one == name]
        or [one for one in speakers if one.casefold().split() == words]
        or [one for one in speakers if set(words) <= set(one.casefold().split())]
    )
    if len(found) != 1:
        who = "More than one speaker is" if found else "No speaker is"
        choices = ", ".join(map(show, list(found or speakers)[:20]))
        raise InputError(f"{who} called {show(name)}. Choose from {choices}.")
    return found[0]


def _entries(rows: list[Row], me: str | None, skipped: list[Skipped]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for row in rows:
        kind, speaker = REPLY if row.is_reply else MESSAGE, row.speaker
        try:
            entry = new_entry(
                kind,
                row.text,
                row.at,
                row.thread or "default",
                None if speaker == me else speaker,
                row.id,
            )
        except InputError as error:
            skipped.append(Skipped(row.where, str(error), is_error=True))
            continue
        first = entries.setdefault(entry.id, entry)
        if first is not entry and first.text == entry.text:
            skipped.append(Skipped(row.where, "also in another file"))
        elif first is not entry:
            reason = f"the id {show(row.id)} is also in another file. Give each message its own id."
            skipped.append(Skipped(row.where, reason, is_error=True))
    return entries


def _clashes(
    session: Session, entries: Mapping[str, Entry], held: Mapping[str, Entry]
) -> dict[str, Skipped]:
    """The ids that the log has given to other text."""
    clashes = {}
    for id in (id for id, old in held.items() if old.text != entries[id].text):
        try:
            intake.new_among(session, [entries[id]])
        except InputError as error:
            clashes[id] = Skipped("", str(error), is_error=True)
    return clashes


def _make_own(engine: Engine, user: str, ids: Collection[str]) -> None:
    """People learn of `me` from their first ingest, so a second one has to put that right."""
    if ids:
        engine.flush(user, None)
        with engine.store.write(user) as session:
            stored = session.log.by_id(ids).values()
            session.log.rewrite([replace(entry, speaker=None) for entry in stored])
        rebuild(engine, user)


def _enter(engine: Engine, user: str, entries: list[Entry]) -> list[Entry]:
    entered = []
    for run in chunks(entries, ENTRIES_A_TRANSACTION):
        with engine.store.write(user) as session:
            entered += intake.enter(session, run)
    return entered
