"""Read a script, and refuse one that has a mistake or checks nothing."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, NonNegativeInt, TypeAdapter, model_validator

from agent.scripts.actions import ACTIONS, Action, read_action
from agent.scripts.expectations import Expectation, Expected, read_expectations
from memory import InputError, Settings
from memory.files.readers.times import DAY_AND_MONTH, from_text
from memory.files.yaml_files import KeyMistakeError, OneOrMore, Place, Shape, read_yaml
from memory.schema.spans import DATE, NAMED_TYPES
from memory.settings import settings_from_text

# Fixed, so that a script gives the same result on any day.
DEFAULT_START = datetime(2026, 1, 5, 9, 0)
DEFAULT_HISTORY = 20
BARE = ("restart", "undo", "rebuild")


@dataclass(frozen=True, slots=True)
class Step:
    source: Place
    at: datetime
    thread: str
    user: str
    restart: bool = False
    say: str | None = None
    action: Action | None = None
    expectations: tuple[Expectation, ...] = ()


@dataclass(frozen=True, slots=True)
class Script:
    path: Path
    title: str
    history: int
    settings: Settings
    steps: tuple[Step, ...]


def _moment(given: object) -> datetime:
    if isinstance(given, str) and not DAY_AND_MONTH.search(given):  # 03/04/2026 is either day
        with suppress(ValueError, ArithmeticError):
            return from_text(given.strip(), day_first=False)
    raise ValueError(f"at must look like 2026-03-12 or 2026-03-12 09:30, not {given!r}.")


def _span(given: object) -> timedelta:
    found = re.fullmatch(r"([0-9]{1,4}) *(minute|hour|day|week)s?", str(given).strip().lower())
    if not found:
        raise ValueError(
            f'after must be minutes, hours, days or weeks, as in "3 days", not {given!r}.'
        )
    return timedelta(**{f"{found[2]}s": int(found[1])})


class _WrittenStep(Expected):
    model_config = ConfigDict(extra="allow")
    other_keys = ("restart", *ACTIONS)
    __pydantic_extra__: dict[str, OneOrMore[str]]  # the arguments under those keys

    say: str | None = None
    at: Annotated[datetime, BeforeValidator(_moment)] | None = None
    after: Annotated[timedelta, BeforeValidator(_span)] = timedelta()
    thread: str = ""
    user: str = ""

    @model_validator(mode="before")
    @classmethod
    def _does_one_thing(cls, given: object) -> object:
        if isinstance(given, str) and given not in BARE:
            raise ValueError(
                f"{given!r} is not a step. Write say: before a message. "
                f"Only {', '.join(BARE)} stand alone."
            )
        step = {given: ""} if isinstance(given, str) else given
        if not isinstance(step, dict):
            return step
        if len(doing := [key for key in step if key in ("say", *cls.other_keys)]) > 1:
            problem = f"a step does one thing, and this has {' and '.join(doing)}."
            raise KeyMistakeError(doing[1], f"{problem} Start another with a dash.")
        for key, value in step.items():
            if key in BARE and str(value).lower() not in ("", "true", "yes"):
                raise KeyMistakeError(key, f'{key} takes no value. Write "- {key}".')
            if key in ("reply", "summary") and "say" not in step:
                problem = f"{key} belongs to a turn. Put it in a step that has say."
                raise KeyMistakeError(key, problem)
            if key == "after" and "at" in step:
                raise KeyMistakeError(key, "at and after both set the clock. Keep one.")
        return {key: [] if key in BARE else value for key, value in step.items()}


class _WrittenSettings(Shape):
    model_config = ConfigDict(extra="allow")
    other_keys = tuple(Settings.__dataclass_fields__)


class _WrittenScript(Shape):
    title: str = ""
    history: NonNegativeInt = DEFAULT_HISTORY
    settings: _WrittenSettings = _WrittenSettings()
    steps: OneOrMore[_WrittenStep]


def read_script(path: Path) -> Script:
    written, top = read_yaml(path, TypeAdapter(_WrittenScript))
    try:
        settings = settings_from_text(written.settings.model_dump())
    except InputError as error:
        raise top.at("settings").error(str(error)) from error
    types = list(dict.fromkeys([*NAMED_TYPES, DATE, *settings.types]))
    steps = [Step(top, DEFAULT_START, thread="default", user="user")]
    for number, step in enumerate(written.steps):
        steps.append(_step(step, top.at("steps", number), steps[-1], types))
    if not any(step.expectations for step in steps):
        raise top.at("steps").error(
            "no step expects anything, so the script could never fail. "
            f"Add one of: {', '.join(Expected.model_fields)}."
        )
    return Script(path, written.title or path.stem, written.history, settings, tuple(steps[1:]))


def _step(step: _WrittenStep, place: Place, previous: Step, types: list[str]) -> Step:
    doing = step.model_extra or {}
    try:
        at = step.at or previous.at + step.after
    except OverflowError:
        raise place.error("this moves the clock past the year 9999. Set an earlier one.") from None
    expectations = read_expectations(step, place, types)
    return Step(
        place,
        at,
        step.thread or previous.thread,
        step.user or previous.user,
        restart="restart" in doing,
        say=step.say,
        action=read_action(doing, place),
        expectations=tuple(sorted(expectations, key=lambda each: each.source.line)),
    )
