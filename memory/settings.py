"""Settings, in code or from a TOML file."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from memory.errors import InputError

STRATEGIES = ("none", "exact", "fuzzy", "semantic", "composite")
T = TypeVar("T", bound="Settings | TypeSettings")


@dataclass(frozen=True, kw_only=True)
class TypeSettings:
    """Tunes a built-in entity type, or defines a custom one."""

    merge_threshold: float | None = None
    review_threshold: float | None = None
    min_confidence: float | None = None
    names: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    patterns: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("merge_threshold", "review_threshold", "min_confidence"):
            if getattr(self, name) is not None:
                _check_number(name, getattr(self, name), 0, 1)
        _check_words("names", self.names)
        _check_word_table("aliases", self.aliases)
        _check_words("patterns", self.patterns)
        for pattern in self.patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise InputError(
                    f"The pattern {pattern!r} is not a regular expression: {error}."
                ) from error


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every field is described in docs/settings.md."""

    resolution: bool = True
    strategy: str = "composite"
    merge_threshold: float = 0.90
    review_threshold: float = 0.85
    candidate_limit: int = 20
    context_window: int = 30
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)

    extractor: str = "tagger"
    pipeline: str = "en_core_web_md"
    min_confidence: float = 0.0
    stop_list: Mapping[str, Sequence[str]] = field(default_factory=dict)
    types: Mapping[str, TypeSettings] = field(default_factory=dict)

    day_first: bool = False
    country: str = "US"

    embeddings: bool = True
    embedding_model: str | None = None
    budget: int = 1000
    wait: float = 10.0

    def __post_init__(self) -> None:
        self._check_scalars()
        object.__setattr__(self, "country", self.country.upper())
        _check_word_table("aliases", self.aliases)
        if _is_words(self.stop_list):
            object.__setattr__(self, "stop_list", {"own": self.stop_list})
        _check_word_table("stop_list", self.stop_list)
        if not isinstance(self.types, Mapping):
            raise InputError("types must be a table with one entry for each type's name.")
        types = {name: _type_settings(name, value) for name, value in self.types.items()}
        object.__setattr__(self, "types", types)
        for type in ("", *types):
            merge, review = self.thresholds(type)
            if review > merge:
                where = f" for {type}" if type else ""
                raise InputError(
                    f"review_threshold ({review}) is above merge_threshold ({merge}){where}. "
                    "Lower the first or raise the second."
                )

    def _check_scalars(self) -> None:
        for name in ("merge_threshold", "review_threshold", "min_confidence"):
            _check_number(name, getattr(self, name), 0, 1)
        _check_number("candidate_limit", self.candidate_limit, 2, 1000, whole=True)
        _check_number("context_window", self.context_window, 0, 1000, whole=True)
        _check_number("budget", self.budget, 1, 1_000_000, whole=True)
        _check_number("wait", self.wait, 0, 3600)
        for name in ("resolution", "day_first", "embeddings"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}.")
        _check_words("extractor and pipeline", [self.extractor, self.pipeline])
        if self.embedding_model is not None:
            _check_words("embedding_model", [self.embedding_model])
        if self.strategy not in STRATEGIES:
            raise InputError(
                f"strategy must be one of {', '.join(STRATEGIES)}, not {self.strategy!r}."
            )
        if not (isinstance(self.country, str) and re.fullmatch("[A-Za-z]{2}", self.country)):
            raise InputError(f"country must be a code such as US or GB, not {self.country!r}.")

    @classmethod
    def from_file(cls, path: str | PathLike[str]) -> Self:
        from memory.files.readers import read_text

        text = read_text(Path(path))
        try:
            return _build(cls, tomllib.loads(text))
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


def _build(cls: type[T], values: Mapping[str, Any]) -> T:
    known = [f.name for f in fields(cls)]
    for name in values.keys() - known:
        near = get_close_matches(str(name), known, 1)
        hint = f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(known)}."
        raise InputError(f"There is no setting {name!r}. {hint}")
    return cls(**values)


def _type_settings(name: object, value: object) -> TypeSettings:
    if not (isinstance(name, str) and re.fullmatch("[a-z][a-z0-9_]*", name)) or name == "date":
        raise InputError(f"{name!r} can't name a type. Use a lower-case word other than date.")
    if isinstance(value, TypeSettings):
        return value
    if not isinstance(value, Mapping):
        raise InputError(f"types.{name} must be a table, such as {{names = [...]}}.")
    try:
        return _build(TypeSettings, value)
    except InputError as error:
        raise InputError(f"types.{name}: {error}") from error


def _check_number(name: str, value: object, low: int, high: int, whole: bool = False) -> None:
    is_number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):  # type: ignore[operator]
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {kind} from {low} to {high}, not {value!r}.")


def _is_words(value: object) -> bool:
    return isinstance(value, list | tuple | set | frozenset) and all(
        isinstance(word, str) and word.strip() for word in value
    )


def _check_words(name: str, value: object) -> None:
    if not _is_words(value):
        raise InputError(f"{name} must be non-empty text in a list, not {value!r}.")


def _check_word_table(name: str, table: object) -> None:
    if not isinstance(table, Mapping):
        raise InputError(f'{name} must be a table of lists, such as {{"key" = ["a", "b"]}}.')
    _check_words(f"The keys of {name}", list(table))
    for key, value in table.items():
        _check_words(f"{name}.{key}", value)


_UNTUNED = TypeSettings()
