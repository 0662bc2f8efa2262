"""Read labelled text: the corpus in this folder, and the public sets."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
NAMED = ("person", "place", "organization")
# "thing" and "pet" are not names to the tagger; they are marked so that they can be swapped.
# "any" is a slot that names and other words all fit, so that only the filler tells the label.
MARK = re.compile(
    r"<(?P<person>[^\W\d][^<>]*)>|\{(?P<place>[^{}]+)\}|\[(?P<organization>[^\[\]]+)\]"
    r"|`(?P<thing>[^`]+)`|\^(?P<pet>\w[^^]*)\^|(?P<any>___)"
)
TITLE = re.compile(
    r"(?i)^(?:\W+|(?:mrs?|ms|miss|dr|prof|professor|sir|uncle|aunt|auntie|coach)\.? +(?=\w))+"
)
TAIL = re.compile(r"(?i)(?: ?['’]s)?\W*$")
VENUE = re.compile(
    r"(?i)\b(hospital|school|university|college|restaurant|cafe|bar|pub|hotel|club|lounge|grill"
    r"|library|theatre|theater|church|museum)\b"
)

# The public sets sometimes label these, and a memory is no place for them.
NO_NAME = re.compile(
    r"(?i)home|house|school|work|bed|town|city|beach|gym|church|class|college|uni|world|earth"
    r"|police|govt|government|mom|mum|dad|god|i|me|you|u|he|she|we|they|them|here|there"
)


class Part(NamedTuple):
    text: str
    kind: str = ""


Row = list[Part]


def parse(line: str) -> Row:
    row, done = [], 0
    line = line.replace("\\n", "\n")
    for mark in MARK.finditer(line):
        kind = str(mark.lastgroup)
        row += [Part(line[done : mark.start()]), Part(mark[kind], kind)]
        done = mark.end()
    return [part for part in (*row, Part(line[done:])) if part.text]


def read_marked(path: Path) -> list[Row]:
    return [parse(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def read_list(name: str) -> list[str]:
    text = (HERE / "lists" / f"{name}.txt").read_text(encoding="utf-8")
    return [item.strip() for item in re.split(r"[,\n]", text) if item.strip()]


def read_public(path: Path) -> Iterator[tuple[str, Row]]:
    """Each row with its id, its labels brought to this corpus's conventions."""
    for line in path.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        text, row, done = record["text"], [], 0
        for entity in sorted(record["entities"], key=lambda entity: entity["start"]):
            start, end, kind = entity["start"], entity["end"], entity["type"]
            if title := TITLE.match(text[start:end]):
                start += title.end()
            name = TAIL.sub("", text[start:end], count=1)
            if kind == "place" and VENUE.search(name):
                kind = "organization"
            if name and start >= done and not NO_NAME.fullmatch(name):
                row += [Part(text[done:start]), Part(name, kind)]
                done = start + len(name)
        yield record["id"], [part for part in (*row, Part(text[done:])) if part.text]


def flatten(row: Row) -> tuple[str, list[tuple[int, int, str]]]:
    """The text, and each name's offsets and type."""
    text, names = "", []
    for part in row:
        if part.kind in NAMED:
            names.append((len(text), len(text) + len(part.text), part.kind))
        text += part.text
    return text, names
