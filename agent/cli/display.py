"""Write to the terminal. Users' text is never read as markup and carries no escape codes."""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, is_dataclass
from datetime import date, time

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

UNWRAPPED = 1_000_000
TYPE_STYLES = {"person": "cyan", "place": "green", "organization": "magenta", "date": "yellow"}
# Control characters but tab and line feed, text-direction overrides, and lone surrogates.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def console(stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.file.isatty():
        made.width = UNWRAPPED
    return made


def safe(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r", ""))


def plain(text: str, style: str = "") -> Text:
    return Text(safe(text), style)


def quiet(text: str) -> Text:
    return plain(text, "dim")


def typed(name: str, type: str) -> Text:
    return plain(name, TYPE_STYLES.get(type, "blue"))


def table(rows: Iterable[Sequence[str | Text]], headings: Sequence[str] = ()) -> RenderableType:
    """Columns that fold in a narrow terminal. Nothing is cut off."""
    cells = [[plain(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    made = Table(box=None, pad_edge=False, show_header=bool(headings), header_style="dim")
    for heading in headings or [""] * max(map(len, cells), default=0):
        made.add_column(heading, overflow="fold")
    for row in cells:
        made.add_row(*row)
    return made


def short(id: str) -> str:
    """Enough of a generated id to type. An id that the user chose stays whole."""
    return id[:8] if re.fullmatch("[0-9a-f]{12,}", id) else id


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def as_json(value: object) -> str:
    def simplified(item: object) -> object:
        if is_dataclass(item) and not isinstance(item, type):
            return asdict(item)
        if isinstance(item, date | time):
            return item.isoformat()
        raise TypeError(f"{type(item).__name__} has no JSON form")

    return json.dumps(value, default=simplified)


def show_error(message: str) -> None:
    console(stderr=True).print(Text.assemble(("Error: ", "bold red"), plain(message)))


class WarningLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        console(stderr=True).print(plain(f"Warning: {record.getMessage()}", "yellow"))


class ReplyWriter:
    """Prints a reply as it arrives, and breaks its lines between words."""

    def __init__(self, out: Console) -> None:
        self._file = out.file
        self._width = out.width
        self._column = 0
        self._held = ""  # the last word, which the next piece may continue
        self._is_first = True

    def write(self, piece: str) -> None:
        text = self._held + safe(piece)
        if self._is_first:
            text = text.lstrip()
            self._is_first = not text
        *whole, self._held = re.findall(r"\n|[^\S\n]*\S+|[^\S\n]+", text) or [""]
        if len(self._held) > 20:  # a URL, or a script without spaces
            whole, self._held = [*whole, self._held], ""
        self._put(whole)

    def end(self) -> None:
        self._put([self._held.rstrip(" ")])
        self._put(["\n"] if self._column else [])

    def _put(self, words: Sequence[str]) -> None:
        for word in words:
            if word[:1] == " " and 0 < self._column > self._width - cell_len(word):
                word, self._column = f"\n{word.lstrip()}", 0
            self._file.write(word)
            self._column = 0 if word == "\n" else self._column + cell_len(word.lstrip("\n"))
            if self._column > self._width:
                self._column %= self._width
        self._file.flush()
