"""Turn the network's chances into how often it is right. `training/calibrate.py` fits them."""

import json
from collections.abc import Mapping
from math import log, tanh
from pathlib import Path

from memory.models.pretrained import load_once

FILE = "calibration.json"
NAME, CLAIM, CHANGE = "name", "claim", "change"
SUREST = 1 - 1e-4  # so that the odds are finite

Clues = Mapping[str, float]


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return log(chance / (1 - chance))


class Calibration:
    """A logistic regression for each kind of finding."""

    def __init__(self, weights: Mapping[str, Clues]) -> None:
        self._weights = weights

    def confidence(self, kind: str, clues: Clues) -> float:
        weights = self._weights[kind]
        score = weights.get("", 0) + sum(weights.get(clue, 0) * x for clue, x in clues.items())
        return round((1 + tanh(score / 2)) / 2, 3)


@load_once
def load_calibration(folder: Path) -> Calibration:
    return Calibration(json.loads((folder / FILE).read_text(encoding="ascii")))
