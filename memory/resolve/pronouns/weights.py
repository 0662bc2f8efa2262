"""The weights that `python -m training.pronouns` fits."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

PATH = Path(__file__).with_name("weights.json")


@cache
def load() -> dict[str, float]:
    """A weight for each feature, and the precision of the rules for "plural" and "thing"."""
    return dict(json.loads(PATH.read_text(encoding="utf-8")))


def of(name: str) -> float:
    return load().get(name, 0.0)


def chances(options: Iterable[Mapping[str, float]]) -> list[float]:
    """Each option's chance, given its features. They add up to 1."""
    odds = [math.exp(sum(of(name) * value for name, value in own.items())) for own in options]
    total = sum(odds)
    return [each / total for each in odds]
