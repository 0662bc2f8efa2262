"""Write to the terminal. Users' text is never read as markup and carries no escape codes."""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, is_dataclass
from datetime import date, time

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

UNWRAPPED = 1_000_000
NARROW = 60
GAP = 2
NEVER_FOLDED = 16  # a column no wider than this holds ids, days or types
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


class Hanging:
    """Text whose further lines are indented."""

    def __init__(self, *parts: str | Text, indent: int = 2) -> None:
        self._text = Text.assemble(*parts)
        self._indent = indent

    def __rich_console__(self, out: Console, options: ConsoleOptions) -> RenderResult:
        lines = self._text.wrap(out, max(1, options.max_width - self._indent), overflow="fold")
        for number, line in enumerate(lines):
            line.rstrip()
            yield Text.assemble(" " * self._indent if number else "", line)


class Columns:
    """Rows in columns that fold, or each as a paragraph in a narrow terminal. Nothing is cut."""

    def __init__(self, rows: Iterable[Sequence[str | Text]], headings: Sequence[str] = ()) -> None:
        self._rows = [[quiet(heading) for heading in headings]] if headings else []
        self._rows += [[plain(c) if isinstance(c, str) else c for c in row] for row in rows]

    def __rich_console__(self, out: Console, options: ConsoleOptions) -> RenderResult:
        widths = [max(cell.cell_len for cell in column) for column in zip(*self._rows, strict=True)]
        if options.max_width < min(NARROW, sum(widths) + GAP * (len(widths) - 1)):
            dot = Text.assemble(quiet(" · "))  # a joiner's own style would go to every cell
            yield from (Hanging(dot.join(filter(None, row))) for row in self._rows)
            return
        grid = Table.grid(padding=(0, GAP))
        for width in widths:
            grid.add_column(overflow="fold", no_wrap=width <= NEVER_FOLDED)
        for row in self._rows:
            grid.add_row(*row)
        yield grid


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
