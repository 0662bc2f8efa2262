"""Read labelled cases: lists of names, and conversations with their mentions marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike

from pydantic import Field, TypeAdapter
from yaml import ScalarNode

from memory.files.yaml_files import OneOrMore, Place, Shape, read_yaml, suggest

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

    source: Place
    text: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class Case:
    title: str
    is_conversation: bool
    lines: tuple[Line, ...]


class _WrittenCase(Shape):
    title: str = ""
    type: str = ""
    clusters: OneOrMore[OneOrMore[str]] = Field(default=[])
    conversation: OneOrMore[str] = Field(default=[])


def read_cases(path: str | PathLike[str], types: Sequence[str]) -> list[Case]:
    written, top = read_yaml(path, TypeAdapter(OneOrMore[_WrittenCase]))
    cases = [_case(case, top.at(number), types) for number, case in enumerate(written)]
    if not any(line.marks for case in cases for line in case.lines):
        raise top.error(f"no name is labelled, so there is nothing to score. {MARK_FORMS}")
    return cases


def _case(case: _WrittenCase, place: Place, types: Sequence[str]) -> Case:
    keys = case.model_fields_set - {"title"}
    if keys == {"conversation"}:
        said = _lines(case.conversation, place.at("conversation"))
        lines = [_message(text, source, types) for text, source in said]
        _check_references(lines)
    elif keys == {"type", "clusters"}:
        type = _type(case.type, place.at("type"), types)
        lines = [
            Line(place.at("clusters", cluster, n), name, (Mark(name, 0, type, str(cluster)),))
            for cluster, names in enumerate(case.clusters)
            for n, name in enumerate(names)
        ]
    else:
        raise place.error("a case has either a conversation, or a type and clusters.")
    if not lines:
        raise place.error("this case is empty. Fill it in or leave it out.")
    title = case.title or f"The case on line {place.line}"
    return Case(title, "conversation" in keys, tuple(lines))


def _lines(messages: list[str], place: Place) -> Iterator[tuple[str, Place]]:
    """A list's items, or the lines of a block of text."""
    node = place.node
    if not isinstance(node, ScalarNode):
        yield from ((text, place.at(number)) for number, text in enumerate(messages))
    elif node.style == "|":
        for number, text in enumerate(node.value.split("\n"), place.line + 1):
            if text.strip():
                yield text.strip(), replace(place, line=number)
    elif node.end_mark.line > node.start_mark.line:
        raise place.error('YAML joins these lines. Write "conversation: |" to keep them apart.')
    else:
        yield messages[0], place


def _type(word: str, source: Place, types: Sequence[str]) -> str:
    if (type := word.strip().lower()) not in types:
        raise source.error(f"{word!r} is not a type that is scored. {suggest(word, types)}")
    return type


def _message(marked: str, source: Place, types: Sequence[str]) -> Line:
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
