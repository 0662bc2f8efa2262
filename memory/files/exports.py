"""The export format: JSON Lines, a header and then each entry of the log with its anchors."""

import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from memory.errors import InputError, ResourceError
from memory.files.checks import check_entry
from memory.files.readers import read_text
from memory.refine.upkeep import derive_findings, note_imported
from memory.runtime import intake
from memory.runtime.engine import Engine
from memory.schema.inputs import new_entry
from memory.schema.log import Entry
from memory.store.anchor_table import Anchor
from memory.store.session import Session

FORMAT, VERSION = "entity-memory", 2


def export_log(engine: Engine, user: str, path: Path) -> int:
    """The file appears whole or not at all."""
    database = engine.database.path
    if database and path.exists() and path.samefile(database):
        raise InputError(f"{path} is the database itself. Name another file.")
    engine.flush(user, engine.settings.wait)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with engine.store.read(user) as session, draft.open("w", encoding="utf-8") as out:
                count = session.log.length()
                out.writelines(
                    json.dumps(line, ensure_ascii=False) + "\n" for line in _lines(session)
                )
                out.flush()
                os.fsync(out.fileno())
            draft.replace(path)
    except OSError as error:
        raise ResourceError(
            f"{path} can't be written: {error.strerror}. Check its folder and the free space."
        ) from error
    return count


def _lines(session: Session) -> Iterator[dict[str, Any]]:
    yield {"format": FORMAT, "version": VERSION, "entries": session.log.length()}
    anchors = defaultdict(list)
    for id, seq, start, end in session.anchors.all():
        anchors[seq].append([id, start, end])
    for entry in session.log.since():
        line = {"id": entry.id, "kind": entry.kind, "text": entry.text, "at": entry.at.isoformat()}
        rest = {"speaker": entry.speaker, "data": entry.data, "anchors": anchors[entry.seq]}
        yield {**line, "thread": entry.thread, **{key: v for key, v in rest.items() if v}}


def import_log(engine: Engine, user: str, path: Path) -> int:
    """All of it is stored in one transaction, or none."""
    entries, anchors, places = _read(path)
    with engine.store.write(user) as session:
        added = intake.enter(session, intake.new_among(session, entries, places))
        held = {anchor.entity_id for anchor in session.anchors.all()}
        session.anchors.save(
            Anchor(id, entry.seq, start, end)
            for entry in added
            for id, start, end in anchors[entry.id]
            if id not in held
        )
        note_imported(session, added)
    engine.flush(user, None)
    derive_findings(engine.pipeline, user)
    return len(added)


def _read(path: Path) -> tuple[list[Entry], dict[str, list[Any]], dict[str, str]]:
    # Not splitlines, which also cuts at characters that JSON leaves unescaped.
    lines = [(n, line) for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
    expected = _expected_entries(path, lines[0][1] if lines else "")
    entries, anchors, places = [], {}, {}
    for number, line in lines[1:]:
        place = f"{path}, line {number}"
        try:
            entry, own = _entry(json.loads(line))
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
            raise InputError(f"{place} is damaged: {cause}. Export the memory again.") from error
        entries.append(entry)
        anchors[entry.id], places[entry.id] = own, place
    if len(entries) != expected:
        raise InputError(
            f"{path} holds {len(entries)} entries where its header says {expected}, so it was cut "
            "short or edited. Export the memory again."
        )
    return entries, anchors, places


def _expected_entries(path: Path, line: str) -> object:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError(f"{path} is not an export of entity-memory. For other files, use ingest.")
    if header.get("version") not in range(1, VERSION + 1):
        raise InputError(
            f"{path} has export format {header.get('version')!r}; this version reads up to "
            f"{VERSION}. Upgrade entity-memory."
        )
    return header.get("entries")


def _entry(line: Any) -> tuple[Entry, list[Any]]:
    at, id = datetime.fromisoformat(line["at"]), line["id"] or ""
    entry = new_entry(line["kind"], line["text"], at, line["thread"], line.get("speaker"), id)
    entry, anchors = replace(entry, data=line.get("data", {})), line.get("anchors", [])
    check_entry(entry, anchors)
    return entry, anchors
