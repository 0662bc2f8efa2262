"""YAML that people write by hand, read so that each mistake can be named with its line.

A value stays the text that was typed until the caller asks for another kind. So the name `No`, the
code `007` and the time `9:30` are not turned into false, 7 and 570.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

import yaml

from memory.errors import InputError
from memory.files.readers.decoding import read_text
from memory.files.readers.times import DAY_AND_MONTH, from_text

QUOTE_IT = 'Put quotes around text that holds ": " or " #", or starts with a mark such as [ or *.'
DEEPEST = 30


@dataclass(frozen=True, slots=True)
class Value:
    content: "str | list[Value] | dict[str, Value]"
    path: str
    line: int
    name: str  # what an error calls it: the key that it stands under
    is_block: bool = False  # text under "|", whose lines are the file's lines
    is_folded: bool = False  # text whose lines YAML has joined into one

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def text(self) -> str:
        if not isinstance(self.content, str):
            found = "a list" if isinstance(self.content, list) else "a key with a value"
            raise self.error(f"{self.name} must be text, but YAML reads {found}. {QUOTE_IT}")
        if not self.content.strip():
            raise self.error(f"{self.name} is empty. Fill it in or leave it out.")
        return self.content.strip()

    def count(self) -> int:
        if not re.fullmatch("[0-9]{1,9}", text := self.text()):
            raise self.error(f"{self.name} must be a whole number, not {text!r}.")
        return int(text)

    def moment(self) -> datetime:
        text = self.text()
        if not DAY_AND_MONTH.search(text):  # 03/04/2026 could be either day
            with suppress(ValueError, ArithmeticError):
                return from_text(text, day_first=False)
        raise self.error(
            f"{self.name} must look like 2026-03-12 or 2026-03-12 09:30, not {text!r}."
        )

    def items(self) -> "list[Value]":
        """A list's items. One item may stand without a list."""
        return self.content if isinstance(self.content, list) else [self]

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def lines(self) -> "Iterator[Value]":
        """A list's items, or the lines of a block of text."""
        if self.is_folded:
            raise self.error(f'YAML joins these lines. Write "{self.name}: |" to keep them apart.')
        if not (self.is_block and isinstance(self.content, str)):
            yield from self.items()
            return
        for number, line in enumerate(self.content.split("\n"), self.line + 1):
            if line.strip():
                yield replace(self, content=line, line=number, is_block=False)

    def fields(
        self, known: Collection[str] | None = None, required: Collection[str] = ()
    ) -> "dict[str, Value]":
        if not isinstance(self.content, dict):
            among = f", from: {', '.join(known)}" if known else ""
            raise self.error(f'{self.name} must hold "key: value" lines{among}.')
        for key, value in self.content.items():
            if known is not None and key not in known:
                raise value.error(f"{self.name} has no key {key!r}. {suggest(key, known)}")
        for key in required:
            if key not in self.content:
                raise self.error(f"{self.name} needs the key {key!r}.")
        return self.content

    def plain(self) -> object:
        """As lists and dicts, where JSON's spelling makes a value a number, true or false."""
        if isinstance(self.content, dict):
            return {key: value.plain() for key, value in self.content.items()}
        if isinstance(self.content, list):
            return [
                item.content if isinstance(item.content, str) else item.plain()
                for item in self.content
            ]
        is_literal = re.fullmatch(r"true|false|(0|[1-9][0-9]*)(\.[0-9]+)?", self.content.lower())
        return json.loads(self.content.lower()) if is_literal else self.content


def suggest(word: str, known: Collection[str]) -> str:
    near = get_close_matches(word.lower(), list(known), 1)
    return f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(known)}."


def read_yaml(path: str | PathLike[str]) -> Value:
    """The file's one document. JSON is read too."""
    # Text copied from a web page or a chat brings no-break spaces and code fences with it.
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", read_text(Path(path)).replace("\xa0", " "))
    if _is_json(text):
        text = text.replace("\t", " ")  # JSON may be indented with tabs, and YAML may not
    text = re.sub(r"(?m)[ \t]+$", "", text)
    try:
        node = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(str(path), text, error) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{path}:{line}: there is a control character. Delete it.") from error
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Check its brackets.") from None
    if node is None:
        raise InputError(f"{path} is empty.")
    return _value(node, Value("", str(path), node.start_mark.line + 1, "the file"), text, 0)


def _is_json(text: str) -> bool:
    return bool(re.match(r"\s*[{\[]", text))


def _syntax_error(path: str, text: str, error: yaml.MarkedYAMLError) -> InputError:
    problem = str(error.problem)
    is_unclosed = "quoted" in str(error.context) or "flow" in str(error.context)
    mark = (is_unclosed and error.context_mark) or error.problem_mark
    number = mark.line if mark else 0
    if "single document" in str(error.context):
        return InputError(f"{path}:{number + 1}: a second document starts. Give it its own file.")
    line = [*text.split("\n"), ""][number]
    fix = f"Check the indentation, the brackets and the quotes. {QUOTE_IT}"
    if re.match(" *\t", line):
        fix = "Indent with spaces, not tabs."
    return InputError(f"{path}:{number + 1}: this is not YAML ({problem}). {fix}")


def _value(node: yaml.Node, where: Value, source: str, depth: int) -> Value:
    if depth > DEEPEST:
        raise where.error("this is nested too deeply, or an anchor refers to itself.")
    if node.tag.startswith("!"):
        raise where.error(f"YAML reads {node.tag} as a tag. Put quotes around the text.")

    def inner(child: yaml.Node, at: yaml.Node, name: str) -> Value:
        place = Value("", where.path, at.start_mark.line + 1, name)
        return _value(child, place, source, depth + 1)

    if isinstance(node, yaml.SequenceNode):
        name = f"an item of {where.name}"
        return replace(where, content=[inner(item, item, name) for item in node.value])
    if isinstance(node, yaml.ScalarNode):
        if not node.style and re.match(r" +#\w", source[node.end_mark.index :][:80]):
            raise where.error(f"YAML would drop the text from the # on. {QUOTE_IT}")
        if not node.style and node.value == "null" and _is_json(source):
            return where
        # JSON writes an emoji as two escapes, which YAML leaves apart.
        text = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        is_block, has_lines = node.style == "|", node.end_mark.line > node.start_mark.line
        return replace(where, content=text, is_block=is_block, is_folded=has_lines and not is_block)
    fields: dict[str, Value] = {}
    for key_node, child in node.value:
        key = inner(key_node, key_node, "a key")
        if key.text() in fields:
            raise key.error(f"{key.text()} is given twice. Is a dash missing before it?")
        fields[key.text()] = inner(child, key_node, key.text())
    return replace(where, content=fields)
