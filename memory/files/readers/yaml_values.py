"""YAML that people write by hand, read so that each mistake can be named with its line.

A value stays the text that was typed until the caller asks for another kind. So the name `No`, the
code `007` and the time `9:30` are not turned into false, 7 and 570.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from os import PathLike

import yaml

from memory.errors import InputError
from memory.files.readers.times import DAY_AND_MONTH, from_text
from memory.schema.text_files import read_text

QUOTE_IT = 'Put quotes around text that holds ": " or " #", or starts with a mark such as [ or *.'
MEND_IT = f"Check the brackets and the quotes, and indent with spaces, not tabs. {QUOTE_IT}"
PASTED = re.compile(r"^```\w*[ \t]*$|[ \t]+$", re.MULTILINE)  # code fences and trailing blanks


@dataclass(frozen=True, slots=True)
class Value:
    node: yaml.Node
    path: str
    line: int
    name: str  # what an error calls it: the key that it stands under

    @property
    def content(self) -> "str | list[Value] | dict[str, Value]":
        node = self.node
        if node.tag.startswith("!"):
            raise self.error(f"YAML reads {node.tag} as a tag. Put quotes around the text.")
        if isinstance(node, yaml.SequenceNode):
            return [self._inner(item, item, f"an item of {self.name}") for item in node.value]
        if isinstance(node, yaml.MappingNode):
            fields: dict[str, Value] = {}
            for key, child in node.value:
                name = self._inner(key, key, "a key").text()
                value = self._inner(child, key, name)
                if fields.setdefault(name, value) is not value:
                    raise value.error(f"{name} is given twice. Is a dash missing before it?")
            return fields
        source, end = node.end_mark.buffer or "", node.end_mark.pointer
        if isinstance(node, yaml.ScalarNode) and not node.style:
            if re.match(r" +#\w", source[end : end + 80]):
                raise self.error(f"YAML would drop the text from the # on. {QUOTE_IT}")
            if node.value == "null" and re.match(r"\s*[{\[]", source):
                return ""
        # JSON writes an emoji as two escapes, which YAML leaves apart.
        return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _inner(self, node: yaml.Node, at: yaml.Node, name: str) -> "Value":
        return Value(node, self.path, at.start_mark.line + 1, name)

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
        node = self.node
        if isinstance(node, yaml.ScalarNode) and node.style == "|":
            for number, line in enumerate(node.value.split("\n"), self.line + 1):
                if line.strip():
                    one = yaml.ScalarNode(node.tag, line, node.start_mark, node.end_mark, "|")
                    yield replace(self, node=one, line=number)
        elif isinstance(node, yaml.ScalarNode) and node.end_mark.line > node.start_mark.line:
            raise self.error(f'YAML joins these lines. Write "{self.name}: |" to keep them apart.')
        else:
            yield from self.items()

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
        """As lists, dicts and text."""
        try:
            return yaml.BaseLoader("").construct_document(self.node)
        except yaml.MarkedYAMLError as error:
            raise self.error(f"{self.name} can't be read: {error.problem}.") from error


def suggest(word: str, known: Collection[str]) -> str:
    near = get_close_matches(word.lower(), list(known), 1)
    return f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(known)}."


def read_yaml(path: str | PathLike[str]) -> Value:
    """The file's one document. JSON is read too."""
    text = PASTED.sub("", read_text(path).replace("\xa0", " "))
    if text.lstrip().startswith(("{", "[")):
        text = text.replace("\t", " ")  # JSON may be indented with tabs, and YAML may not
    try:
        node = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        begun = f" from line {error.context_mark.line + 1}" if error.context_mark else ""
        problem = f"{error.context}{begun}, {error.problem}" if error.context else error.problem
        raise InputError(f"{path}:{line}: this is not YAML ({problem}). {MEND_IT}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not YAML ({' '.join(str(error).split())}).") from error
    if node is None:
        raise InputError(f"{path} is empty.")
    return Value(node, str(path), node.start_mark.line + 1, "the file")
