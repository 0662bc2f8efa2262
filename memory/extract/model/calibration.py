"""Turn the network's chances into how often it is right. `training/calibrate.py` fits them."""

import json
from math import exp
from pathlib import Path

from memory.models.pretrained import load_once

FILE = "calibration.json"
NAME, CLAIM, CHANGE = "name", "claim", "change"
SUREST = 1 - 1e-4  # so that the odds are finite


def odds(chance: float) -> float:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return chance / (1 - chance)


@load_once
def load_lines(folder: Path) -> dict[str, list[float]]:
    """For each kind of finding, the slope and intercept of a line in log-odds (Platt scaling)."""
    lines: dict[str, list[float]] = json.loads((folder / FILE).read_text(encoding="ascii"))
    return lines


def calibrated(kind: str, chance: float, folder: Path) -> float:
    slope, intercept = load_lines(folder)[kind]
    return round(1 - 1 / (1 + odds(chance) ** slope * exp(intercept)), 3)
