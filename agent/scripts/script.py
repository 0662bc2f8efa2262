"""Read a script, and refuse one that has a mistake or checks nothing."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from agent.scripts.actions import KEYS as ACTION_KEYS
from agent.scripts.actions import Action, read_action
from agent.scripts.expectations import KEYS as EXPECTATION_KEYS
from agent.scripts.expectations import Expectation, read_expectations
from memory import InputError, Settings
from memory.files.readers.yaml_values import Value, read_yaml
from memory.schema.spans import DATE, NAMED_TYPES
from memory.settings import settings_from_text

# Fixed, so that a script gives the same result on any day.
DEFAULT_START = datetime(2026, 1, 5, 9, 0)
DEFAULT_HISTORY = 20
SCENE_KEYS = ("at", "after", "thread", "user")


@dataclass(frozen=True, slots=True)
class Step:
    source: Value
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


def read_script(path: Path) -> Script:
    top = read_yaml(path)
    fields = top.fields(("title", "history", "settings", "steps"), required=["steps"])
    settings = _settings(fields["settings"]) if "settings" in fields else Settings()
    types = list(dict.fromkeys([*NAMED_TYPES, DATE, *settings.types]))
    steps = [Step(top, DEFAULT_START, thread="default", user="user")]
    for value in fields["steps"].items():
        steps.append(_step(value, steps[-1], types))
    if not any(step.expectations for step in steps):
        raise fields["steps"].error(
            "no step expects anything, so the script could never fail. "
            f"Add one of: {', '.join(EXPECTATION_KEYS)}."
        )
    return Script(
        path,
        fields["title"].text() if "title" in fields else path.stem,
        fields["history"].count() if "history" in fields else DEFAULT_HISTORY,
        settings,
        tuple(steps[1:]),
    )


def _settings(value: Value) -> Settings:
    given = value.fields(Settings.__dataclass_fields__)
    values = {key: setting.plain() for key, setting in given.items()}
    try:
        return settings_from_text(values)
    except InputError as error:
        raise value.error(str(error)) from error


def _step(value: Value, previous: Step, types: list[str]) -> Step:
    fields = _step_fields(value)
    doing = [key for key in fields if key in ("say", "restart", *ACTION_KEYS)]
    if len(doing) > 1:
        raise fields[doing[1]].error(
            f"a step does one thing, and this has {' and '.join(doing)}. Start another with a dash."
        )
    for key in ("reply", "summary"):
        if key in fields and "say" not in fields:
            raise fields[key].error(f"{key} belongs to a turn. Put it in a step that has say.")
    return Step(
        value,
        _clock(fields, previous.at),
        fields["thread"].text() if "thread" in fields else previous.thread,
        fields["user"].text() if "user" in fields else previous.user,
        restart="restart" in fields,
        say=fields["say"].text() if "say" in fields else None,
        action=read_action(fields),
        expectations=tuple(read_expectations(fields, types)),
    )


def _step_fields(value: Value) -> dict[str, Value]:
    bare = ("restart", "undo", "rebuild")
    if isinstance(value.content, str):
        if value.content not in bare:
            raise value.error(
                f"{value.content!r} is not a step. Write say: before a message. "
                f"Only {', '.join(bare)} stand alone."
            )
        return {value.content: value}
    fields = value.fields(("say", "restart", *ACTION_KEYS, *SCENE_KEYS, *EXPECTATION_KEYS))
    for key in bare:
        if key in fields and str(fields[key].content).lower() not in ("", "true", "yes"):
            raise fields[key].error(f'{key} takes no value. Write "- {key}".')
    return fields


def _clock(fields: dict[str, Value], now: datetime) -> datetime:
    if "after" not in fields:
        return fields["at"].moment() if "at" in fields else now
    value = fields["after"]
    if "at" in fields:
        raise value.error("at and after both set the clock. Keep one.")
    found = re.fullmatch(r"([0-9]{1,4}) *(minute|hour|day|week)s?", value.text().lower())
    if not found:
        raise value.error(
            f'after must be minutes, hours, days or weeks, as in "3 days", not {value.text()!r}.'
        )
    try:
        return now + timedelta(**{f"{found[2]}s": int(found[1])})
    except OverflowError:
        raise value.error("this moves the clock past the year 9999. Set an earlier one.") from None
