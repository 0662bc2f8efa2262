"""Markdown notes, with a message for each paragraph, item, heading and table row."""

import re
from collections.abc import Iterator
from contextlib import suppress

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from memory.files.readers.records import NO_TEXT, Item, Record, field_of, is_blank
from memory.files.readers.sources import Source
from memory.files.readers.times import from_text
from memory.files.report import Skipped

# In notes, an indent is seldom code, and these rules would take lines out of the text.
PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable("table")
PARSER.disable(["code", "reference"])
FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
WIKI_LINK = re.compile(r"(!?)\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
CHECKBOX = re.compile(r"\A\[[ xX]\]\s+")
DATED_NAME = re.compile(r"(?<!\d)(\d{4})[-_.](\d\d)[-_.](\d\d)(?!\d)")


def read_markdown(source: Source) -> Iterator[Item]:
    text, title = source.text, source.path.stem
    named = DATED_NAME.search(title)
    day = _date("-".join(named.groups())) if named else None
    if (front := FRONT_MATTER.match(text)) and (fields := _fields(front[1])):
        written = field_of(fields, "at")
        day = (isinstance(written, str) and _date(written)) or day
        text = "\n" * front[0].count("\n") + text[front.end() :]
        yield Skipped("line 1", "front matter")
    days = {"h0": day}  # a date in a heading holds until the end of its section
    for where, tag, words in _blocks(PARSER.parse(text)):
        if tag.startswith("h"):
            days = {level: day for level, day in days.items() if level < tag}
            if found := _date(words):
                days[tag] = found
                yield Skipped(where, "a date, given to the messages under it")
                continue
        if tag == "code":
            yield Skipped(where, "a block of code")
        elif is_blank(words):
            yield Skipped(where, NO_TEXT)
        else:
            yield Record(where, words, days[max(days)], title[:100], is_thread_lasting=False)


def _fields(front_matter: str) -> dict[str, object] | None:
    with suppress(yaml.YAMLError, RecursionError):
        fields = yaml.load(front_matter, yaml.BaseLoader)
        return fields if isinstance(fields, dict) else None
    return None


def _date(words: str) -> str | None:
    """The words, if they are a whole date. Which of day and month is first is settled later."""
    if len(words) < 50 and re.search(r"(?:19|20)\d\d", words):
        for day_first in (True, False):
            with suppress(ValueError, ArithmeticError):
                from_text(words, day_first)
                return words
    return None


def _blocks(tokens: list[Token]) -> Iterator[tuple[str, str, str]]:
    """The place, the HTML tag and the words of each block."""
    quoted = 0
    header: list[str] = []
    cells: list[str] = []
    where = "line 1"
    for before, token in zip([None, *tokens], tokens, strict=False):
        where = f"line {token.map[0] + 1}" if token.map else where
        if token.tag == "blockquote":
            quoted += token.nesting
        elif token.type == "fence":
            yield where, "code", ""
        elif token.type == "inline" and before and before.tag in ("th", "td"):
            cells.append(_words(token))
        elif token.type == "inline" and before:
            words = CHECKBOX.sub("", _words(token))
            # The mark stays, since quoted words are somebody else's.
            yield where, before.tag, f"> {words}" if quoted and words else words
        elif token.type == "thead_close":
            header, cells = cells, []
        elif token.type == "tr_close" and before and before.tag == "td":
            yield where, "tr", _row(header, cells)
            cells = []


def _words(token: Token) -> str:
    def text(child: Token) -> str:
        if child.type.endswith("break"):
            return " " if child.type == "softbreak" else "\n"
        return child.content

    words = "".join(map(text, token.children or []))
    return WIKI_LINK.sub(lambda link: "" if link[1] else link[2], words).strip()


def _row(header: list[str], cells: list[str]) -> str:
    """The first cell is what the row is about: "Noor (Phone: 555 0100; Town: Ghent)"."""
    pairs = zip(header[1:], cells[1:], strict=False)
    rest = "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
    return f"{cells[0]} ({rest})" if cells[0] and rest else cells[0] or rest
