"""Carry a role-play on from message to message, until its player steps out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from memory.schema.library import Heard
from memory.schema.log import Entry
from memory.schema.reading import (
    ENDS_PLAY,
    FICTION,
    IN_PLAY,
    OPENS_PLAY,
    OTHER,
    Reading,
    Stretch,
)

OPENS, ENDS = 0.5, 0.5  # the chances from which a message opens or ends one
PAUSE = timedelta(hours=1)  # nobody stays in character over a longer one


def with_play(entry: Entry, reading: Reading, last: Heard | None) -> Reading:
    """The reading, given the thread's message before."""
    goes_on = (
        last is not None
        and last.entry.speaker == entry.speaker
        and abs(entry.at - last.entry.at) < PAUSE
        and _chance(last.stretches, IN_PLAY) > 0
        and _chance(reading.stretches, ENDS_PLAY) < ENDS
    )
    stretches = [s for s in reading.stretches if s.kind not in (OPENS_PLAY, ENDS_PLAY)]
    if goes_on:
        stretches = [s for s in stretches if s.kind not in (FICTION, OTHER)]
        stretches.append(Stretch(0, len(entry.text), FICTION))
    if goes_on or _chance(reading.stretches, OPENS_PLAY) >= OPENS:
        stretches.append(Stretch(0, len(entry.text), IN_PLAY))
    return replace(reading, stretches=tuple(stretches))


def _chance(stretches: Sequence[Stretch], kind: str) -> float:
    return max((stretch.confidence for stretch in stretches if stretch.kind == kind), default=0)
