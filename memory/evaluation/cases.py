"""Read labelled cases: lists of names, and conversations with their mentions marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike

from memory.files.readers.yaml_values import Value, read_yaml, suggest

MARK = re.compile(r"\[([^\[\]|]*)\|([^\[\]]*)\]")
BROKEN_MARK = re.compile(r"\[[^\[\]]*\||\|[^\[\]]*\]")
MARK_FORMS = "Write [Bob|person:robert] for a name, or [he|=robert] for a pronoun or a role."


@dataclass(frozen=True, slots=True)
class Mark:
    text: str
    start: int
    type: str  # empty for a pronoun or a role
    cluster: str

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Line:
    """A message, or one name of a list."""

    source: Value
    text: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class Case:
    title: str
    is_conversation: bool
    lines: tuple[Line, ...]


def read_cases(path: str | PathLike[str], types: Sequence[str]) -> list[Case]:
    top = read_yaml(path)
    cases = [_case(replace(value, name="a case"), types) for value in top.items()]
    if not any(line.marks for case in cases for line in case.lines):
        raise top.error(f"no name is labelled, so there is nothing to score. {MARK_FORMS}")
    return cases


def _case(value: Value, types: Sequence[str]) -> Case:
    fields = value.fields(("title", "type", "clusters", "conversation"))
    title = fields["title"].text() if "title" in fields else f"The case on line {value.line}"
    if fields.keys() - {"title"} == {"conversation"}:
        lines = [_message(line, types) for line in fields["conversation"].lines()]
        _check_references(lines)
    elif fields.keys() - {"title"} == {"type", "clusters"}:
        lines = list(
            _names(fields["clusters"], _type(fields["type"].text(), fields["type"], types))
        )
    else:
        raise value.error("a case has either a conversation, or a type and clusters.")
    if not lines:
        raise value.error("this case is empty. Fill it in or leave it out.")
    return Case(title, "conversation" in fields, tuple(lines))


def _type(word: str, source: Value, types: Sequence[str]) -> str:
    if (type := word.strip().lower()) not in types:
        raise source.error(f"{word!r} is not a type that is scored. {suggest(word, types)}")
    return type


def _names(clusters: Value, type: str) -> Iterator[Line]:
    for number, cluster in enumerate(clusters.items()):
        for name in cluster.items():
            yield Line(name, name.text(), (Mark(name.text(), 0, type, str(number)),))


def _message(source: Value, types: Sequence[str]) -> Line:
    marked = source.text()
    if broken := BROKEN_MARK.search(MARK.sub("", marked)):
        raise source.error(f"the brackets at {broken[0]!r} don't pair up. {MARK_FORMS}")
    text, marks, position = "", [], 0
    for found in MARK.finditer(marked):
        text += marked[position : found.start()]
        indent = len(found[1]) - len(found[1].lstrip())
        words, label = found[1].strip(), found[2].strip()
        type, _, cluster = label.partition("=" if label.startswith("=") else ":")
        if not (words and (type or cluster.strip())):
            raise source.error(f"{found[0]} is not complete. {MARK_FORMS}")
        type = "" if label.startswith("=") else _type(type, source, types)
        marks.append(Mark(words, len(text) + indent, type, (cluster.strip() or words).casefold()))
        text += found[1]
        position = found.end()
    return Line(source, text + marked[position:], tuple(marks))


def _check_references(lines: Sequence[Line]) -> None:
    types: dict[str, str] = {}
    marks = [(line.source, mark) for line in lines for mark in line.marks]
    for source, mark in marks:
        if mark.type and types.setdefault(mark.cluster, mark.type) != mark.type:
            raise source.error(
                f"{mark.cluster!r} labels a {types[mark.cluster]} and a {mark.type}. Give each "
                f"its own label, as in [{mark.text}|{mark.type}:{mark.cluster}2]."
            )
    for source, mark in marks:
        if mark.cluster not in types:
            hint = suggest(mark.cluster, types) if types else MARK_FORMS
            raise source.error(f"no name in this case is labelled {mark.cluster!r}. {hint}")
