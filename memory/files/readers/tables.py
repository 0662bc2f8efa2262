"""CSV, with any usual delimiter and with a header that may sit under a title."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memory.files.readers.records import (
    BadRowError,
    Item,
    lines_in,
    names_for,
    plain_name,
    record_of,
    show,
)
from memory.files.readers.sources import Source
from memory.files.report import Skipped

DELIMITERS = ",;\t|"
FIELDS = ("text", "at", "thread", "speaker", "role", "id")
HEADER_WITHIN = 20  # lines


class Header(NamedTuple):
    known: int  # how many of the fields it names
    line: int
    delimiter: str
    names: tuple[str, ...]


def find_header(text: str) -> Header | None:
    """The early line that names a text column and the most other fields."""
    headers = []
    for number, line in enumerate(text[:50_000].split("\n")[:HEADER_WITHIN], 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = tuple(cell.strip() for cell in cells)
            if names_for("text", names):
                known = sum(bool(names_for(field, names)) for field in FIELDS)
                headers.append(Header(known, number, delimiter, names))
    return max(headers, key=lambda one: (one.known, len(one.names) > 1, -one.line), default=None)


def is_table(text: str) -> bool:
    """Notes can hold a line such as "notes, ID", so the rows under it have to bear it out."""
    header = find_header(text)
    if header is None or header.known < 2:
        return False
    above = sum(bool(line.strip()) for line in text[:50_000].split("\n")[: header.line - 1])
    rows = [row for _, row in islice(rows_under(header, text[:50_000]), 50) if row]
    fitting = sum(isinstance(row, list) and len(row) >= len(header.names) for row in rows)
    return fitting * 2 >= len(rows) and (header.known > 2 or fitting > above)


def read_table(source: Source) -> Iterator[Item]:
    text = source.text
    header = find_header(text)
    if header is None:
        first_line = show(text.lstrip().splitlines()[0])
        raise BadRowError(
            "line 1",
            f"no column is named text, message or content in {first_line}. "
            "Add or rename that header, or use --format text to read each line as a message.",
        )
    column = names_for("text", header.names)[0]
    if [plain_name(name) for name in header.names].count(plain_name(column)) > 1:
        raise BadRowError(f"line {header.line}", f"two columns are named {column}. Rename one.")
    for where, line in islice(lines_in(text), header.line - 1):
        if line.strip(DELIMITERS + " "):
            yield Skipped(where, "a line above the table's header")
    for where, cells in rows_under(header, text):
        if isinstance(cells, Skipped):
            yield cells
            continue
        if len(header.names) == 1:  # with one column, a comma parts nothing
            cells = [header.delimiter.join(cells)]
        if not "".join(cells).strip() or tuple(map(str.strip, cells)) == header.names:
            continue
        too_many = "".join(cells[len(header.names) :]).strip()
        if too_many or len(cells) <= header.names.index(column):
            yield Skipped(
                where,
                f"{show(header.delimiter.join(cells))} has {len(cells)} cells where the header has "
                f"{len(header.names)}. Give each column one, with quotes around any text that "
                f"holds {header.delimiter!r} or a line break.",
                is_error=True,
            )
            continue
        cells += [""] * (len(header.names) - len(cells))
        yield record_of(dict(zip(header.names, cells, strict=False)), where)


def rows_under(header: Header, text: str) -> Iterator[tuple[str, list[str] | Skipped]]:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    lines = io.StringIO(text).readlines()
    lines = [line.rstrip(" \n") + "\n" if line.rstrip().endswith('"') else line for line in lines]
    done = header.line
    while done < len(lines):
        where = f"line {done + 1}"
        # Only the strict reader notices a quote that is never closed.
        reader = csv.reader(
            (lines[number] for number in range(done, len(lines))),
            delimiter=header.delimiter,
            skipinitialspace=len(header.names) > 1,
            strict=True,
        )
        try:
            yield where, next(reader)
            done += reader.line_num
        except csv.Error:
            if header.delimiter == "\t" and reader.line_num == 1:
                # Tab-separated files are often written with no quoting at all.
                yield where, lines[done].rstrip("\n").split("\t")
            else:
                problem = (
                    f"the quotes in {show(lines[done].strip())} don't pair up. Put quotes around "
                    'the whole cell, and write a quote inside it twice ("").'
                )
                yield where, Skipped(where, problem, is_error=True)
            done += 1
