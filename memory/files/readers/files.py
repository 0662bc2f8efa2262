"""Read the messages in a file, a zip or a folder."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from memory.errors import InputError
from memory.files.readers.formats import FORMATS, READERS, detect
from memory.files.readers.records import BadRowError
from memory.files.readers.rows import Row, rows_of
from memory.files.readers.sources import Source, sources_in
from memory.files.report import Skipped

FENCED = re.compile(r"\A```\w*\n((?:(?!```).*\n)*)```\s*\Z")


@dataclass
class Reading:
    rows: list[Row] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    formats: Counter[str] = field(default_factory=Counter)


def read_messages(
    path: Path | str, *, format: str | None = None, day_first: bool | None = None
) -> Reading:
    """A bad message or file is skipped. Only when all is bad is that an `InputError`."""
    if format is not None and format not in READERS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    reading = Reading()
    for source in sources_in(Path(path)):
        if isinstance(source, Skipped):
            reading.skipped.append(source)
            continue
        try:
            _read(source, format, day_first, reading)
        except BadRowError as error:
            where = ", ".join(filter(None, [source.name, error.where]))
            reading.skipped.append(Skipped(where, error.problem, is_error=True))
    errors = [one for one in reading.skipped if one.is_error]
    if errors and not reading.rows:
        raise InputError(f"{errors[0].where}: {errors[0].reason}")
    if not reading.formats:
        raise InputError(
            f"{path} holds no chat export and no notes. Name a text, Markdown, CSV or JSON file."
        )
    return reading


def _read(source: Source, format: str | None, day_first: bool | None, reading: Reading) -> None:
    # Data copied from a chat keeps its code fence. Blanking it keeps the line numbers.
    source = replace(source, text=FENCED.sub(r"\n\1", source.text))
    format = format or detect(source)
    records = list(READERS[format](source)) if source.text.strip() else []
    for row in rows_of(records, day_first):
        where = f"{source.name}, {row.where}"
        if isinstance(row, Row):
            reading.rows.append(replace(row, where=where))
        else:
            reading.skipped.append(replace(row, where=where))
    reading.formats[format] += 1
