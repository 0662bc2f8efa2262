"""Settings, in code or from a TOML file."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, fields
from difflib import get_close_matches
from functools import wraps
from os import PathLike
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)
from pydantic.dataclasses import dataclass

from memory.errors import InputError
from memory.schema.text_files import read_text

C = TypeVar("C", bound=type[Any])


def _pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
    return pattern


def _type_name(name: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]*", name) or name == "date":
        raise ValueError(f"{name!r} can't name a type. Use a lower-case word other than date")
    return name


def _country(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", code):
        raise ValueError(f"{code!r} is not a code such as US or GB")
    return code.upper()


def _by_category(words: object) -> object:
    return {"own": words} if isinstance(words, list | tuple | set | frozenset) else words


def _listed(words: object) -> object:
    return sorted(words, key=str) if isinstance(words, set | frozenset) else words


Share = Annotated[StrictFloat, Field(ge=0, le=1)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Words = Annotated[Sequence[Word], BeforeValidator(_listed)]
Pattern = Annotated[str, Field(min_length=1), AfterValidator(_pattern)]
TypeName = Annotated[str, AfterValidator(_type_name)]


def _raising_input_errors(cls: C) -> C:
    """Callers catch `InputError`, and need not know who validates."""
    validate: Callable[..., None] = cls.__init__

    @wraps(validate)
    def init(self: object, /, *args: object, **values: object) -> None:
        try:
            validate(self, *args, **values)
        except ValidationError as error:
            raise InputError(_explain(error, cls)) from None

    cls.__init__ = init
    return cls


def _explain(error: ValidationError, cls: type[Any]) -> str:
    first = error.errors()[0]
    path = [str(part) for part in first["loc"] if part != "[key]"]
    where = f"{'.'.join(path)}: " if path else ""
    if first["type"] == "unexpected_keyword_argument":
        known = [one.name for one in fields(TypeSettings if path[1:] else cls)]
        near = get_close_matches(path[-1], known, 1)
        hint = f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(known)}."
        return f"There is no setting {'.'.join(path)!r}. {hint}"
    if first["type"] == "value_error":
        return f"{where}{first['ctx']['error']}."
    problem = _PLAINER.get(first["type"], first["msg"].replace("Input should", "it must"))
    return f"{where}{problem}, not {first['input']!r}."


_PLAINER = {
    "bool_type": "it must be true or false",
    "bool_parsing": "it must be true or false",
    "int_type": "it must be a whole number",
    "sequence_str": "it must be text in a list",
    "dataclass_type": "it must be a table, such as {names = [...]}",
}


@_raising_input_errors
@dataclass(frozen=True, kw_only=True, config=ConfigDict(extra="forbid"))
class TypeSettings:
    """Tunes a built-in entity type, or defines a custom one."""

    merge_threshold: Share | None = None
    review_threshold: Share | None = None
    min_confidence: Share | None = None
    names: Words = ()
    aliases: Mapping[Word, Words] = field(default_factory=dict)
    patterns: Annotated[Sequence[Pattern], BeforeValidator(_listed)] = ()


@_raising_input_errors
@dataclass(frozen=True, kw_only=True, config=ConfigDict(extra="forbid"))
class Settings:
    """Every field is described in docs/settings.md."""

    resolution: StrictBool = True
    strategy: Literal["none", "exact", "fuzzy", "semantic", "composite"] = "composite"
    merge_threshold: Share = 0.90
    review_threshold: Share = 0.85
    candidate_limit: Annotated[StrictInt, Field(ge=2, le=1000)] = 20
    context_window: Annotated[StrictInt, Field(ge=0, le=1000)] = 30
    aliases: Mapping[Word, Words] = field(default_factory=dict)

    extractor: Word = "tagger"
    pipeline: Word = "en_core_web_md"
    min_confidence: Share = 0.0
    stop_list: Annotated[Mapping[Word, Words], BeforeValidator(_by_category)] = field(
        default_factory=dict
    )
    types: Mapping[TypeName, TypeSettings] = field(default_factory=dict)

    day_first: StrictBool = False
    country: Annotated[str, AfterValidator(_country)] = "US"

    embeddings: StrictBool = True
    embedding_model: Word | None = None
    budget: Annotated[StrictInt, Field(ge=1, le=1_000_000)] = 1000
    wait: Annotated[StrictFloat, Field(ge=0, le=3600)] = 10.0

    mask_secrets: StrictBool = True
    refine: StrictBool = False
    reranker: StrictBool = True

    def __post_init__(self) -> None:
        for type in ("", *self.types):
            merge, review = self.thresholds(type)
            if review > merge:
                where = f" for {type}" if type else ""
                raise ValueError(
                    f"review_threshold ({review}) is above merge_threshold ({merge}){where}. "
                    "Lower the first or raise the second"
                )

    @classmethod
    def from_file(cls, path: str | PathLike[str]) -> Self:
        text = read_text(path)
        try:
            return cls(**tomllib.loads(text))
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{path}: {error}") from error

    def thresholds(self, type: str) -> tuple[float, float]:
        """The scores from which a name of this type merges, and from which it goes to review."""
        own = self.types.get(type, _UNTUNED)
        return (
            self.merge_threshold if own.merge_threshold is None else own.merge_threshold,
            self.review_threshold if own.review_threshold is None else own.review_threshold,
        )

    def confidence_floor(self, type: str) -> float:
        own = self.types.get(type, _UNTUNED).min_confidence
        return self.min_confidence if own is None else own


def settings_from_text(values: Mapping[str, object]) -> Settings:
    """For formats in which numbers, true and false are written as text."""
    try:
        return TypeAdapter(Settings).validate_python(values, strict=False)
    except ValidationError as error:
        raise InputError(_explain(error, Settings)) from None


_UNTUNED = TypeSettings()
