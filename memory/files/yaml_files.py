"""Read a YAML file into a pydantic model, and name each mistake with its line.

`BaseLoader` leaves every value as typed, so the name `No` and the code `007` stay text.
"""

import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from memory.errors import InputError
from memory.schema.text_files import read_text

T = TypeVar("T")
OneOrMore = Annotated[list[T], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]

QUOTE_IT = 'Put quotes around text that holds ": " or " #", or starts with a mark such as [ or *.'
_PASTED = re.compile(r"^```\w*[ \t]*$|[ \t]+$", re.MULTILINE)  # code fences and trailing blanks
_PLAINER = {
    "missing": "{name} needs the key {key!r}.",
    "model_type": '{name} must hold "key: value" lines.',
    "dict_type": '{name} must hold "key: value" lines.',
    "string_type": "{name} must be text. " + QUOTE_IT,
    "string_too_short": "{name} is empty. Fill it in or leave it out.",
    "too_short": "{name} has an empty list, which checks nothing. Fill it in.",
    "int_parsing": "{name} must be a whole number, not {input!r}.",
    "pattern_regex": "{input!r} is not a regular expression.",
}


class KeyMistakeError(ValueError):
    """Lets a model's validator point at one of its keys."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, str_min_length=1)
    other_keys: ClassVar[Collection[str]] = ()

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, given: object) -> object:
        known = [*cls.model_fields, *cls.other_keys]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise KeyMistakeError(key, f"there is no key {key!r}. {suggest(key, known)}")
        return given


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int
    node: yaml.Node
    name: str = "the file"  # the key that it stands under

    def at(self, *keys: str | int) -> "Place":
        """It passes over a key that the file lacks, as where one item stands for a list."""
        place = self
        for key in keys:
            items = () if isinstance(place.node, yaml.ScalarNode) else place.node.value
            for number, item in enumerate(items):
                head, node = item if isinstance(item, tuple) else (item, item)
                if key == (number if head is node else head.value):
                    name = key if isinstance(key, str) else place.name
                    place = Place(self.path, head.start_mark.line + 1, node, name)
        return place

    def error(self, problem: str) -> InputError:
        return InputError(f"{self}: {problem}")

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def read_yaml(path: str | PathLike[str], shape: TypeAdapter[T]) -> tuple[T, Place]:
    """The file's one document, and where it starts. JSON is read too."""
    text = _PASTED.sub("", read_text(path).replace("\xa0", " "))
    try:
        node = yaml.compose(text.replace("\t", " ") if _is_json(text) else text, _Loader)
        if node is None:
            raise InputError(f"{path} is empty.")
        top = Place(str(path), node.start_mark.line + 1, node)
        return shape.validate_python(_Loader("").construct_document(node)), top
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        begun = f" from line {error.context_mark.line + 1}" if error.context_mark else ""
        problem = f"{error.context}{begun}, {error.problem}" if error.context else error.problem
        raise InputError(
            f"{path}:{line}: {problem}. Indent with spaces, not tabs. {QUOTE_IT}"
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not YAML ({' '.join(str(error).split())}).") from error
    except ValidationError as error:
        raise _explained(error, top) from None


def suggest(word: str, known: Collection[str]) -> str:
    near = get_close_matches(word.lower(), list(known), 1)
    return f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(known)}."


def _is_json(text: str) -> bool:
    return bool(re.match(r"\s*[{\[]", text))


def _explained(error: ValidationError, top: Place) -> InputError:
    first = error.errors()[0]
    place, cause = top.at(*first["loc"]), first.get("ctx", {}).get("error")
    if isinstance(cause, KeyMistakeError):
        place = place.at(cause.key)
    wording = _PLAINER.get(first["type"], "{cause}" if cause else "{name}: {msg}.")
    key = first["loc"][-1] if first["loc"] else ""
    return place.error(wording.format(name=place.name, key=key, cause=cause, **first))


class _Loader(yaml.BaseLoader):
    """Refuses where PyYAML would silently drop some of what was typed."""

    def construct_scalar(self, node: Any) -> str:
        source, end = node.end_mark.buffer, node.end_mark.pointer
        if node.tag.startswith("!"):
            raise _refusal(node, f"YAML reads {node.tag} as a tag")
        if not node.style and re.match(r" +#\w", source[end : end + 80]):
            raise _refusal(node, "YAML would drop the text from the # on")
        if not node.style and node.value == "null" and _is_json(source):
            return ""
        # JSON writes an emoji as two escapes, which YAML leaves apart.
        return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Hashable, Any]:
        keys = [key.value for key, _ in node.value]
        for number, (key, _) in enumerate(node.value):
            if key.value in keys[:number]:
                raise _refusal(key, f"{key.value} is given twice (a dash may be missing)")
        return super().construct_mapping(node, deep)


def _refusal(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
