"""Fit the reader's confidences to calibration/: `python -m training.calibrate WEIGHTS_FOLDER`."""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from memory.extract.model.calibration import CHANGE, CLAIM, FILE, NAME, Clues
from memory.extract.model.reader import find
from training import check, labels
from training.labels import Conversation

FOLDER = Path(__file__).parent / "calibration"
CAPITALS = re.compile("[A-ZÀ-Þ]+")  # whose lower case is as long, so that no label moves
NEWTON_STEPS, PENALTY = 20, 4.0  # the penalty keeps a rare clue's weight small


def conversations() -> Iterator[Conversation]:
    """Each as it was written, and every other one in lower case too, as many people type."""
    for path in sorted(FOLDER.glob("*.txt")):
        talks = list(labels.read(path))
        yield from talks
        for talk in talks[::2]:
            yield [replace(x, text=CAPITALS.sub(lambda m: m[0].lower(), x.text)) for x in talk]


def outcomes(talk: Conversation, weights: Path) -> Iterator[tuple[str, Clues, bool]]:
    """Each finding's kind and clues, and whether it is right."""
    players = check.Players()
    for entry, before in check.in_context(talk):
        found = find(entry, before, weights)
        reading = players.follow(entry, found.reading)
        for name, clues in zip(reading.names, found.name_clues, strict=True):
            own = (x for x in talk[entry.seq].names if x.kind == name.type)
            yield NAME, clues, any(x.start < name.end and name.start < x.end for x in own)
        for claim, (as_claim, as_change) in zip(reading.claims, found.claim_clues, strict=True):
            if check.is_real(reading, claim):
                stance = check.true_stance(talk, entry.seq, reading, claim)
                alike = check.HOLDING if claim.stance in check.HOLDING else (claim.stance,)
                yield CLAIM, as_claim, stance in alike
                yield CHANGE, as_change, stance in check.CHANGING


def fitted(rows: Sequence[tuple[Clues, bool]]) -> dict[str, float]:
    """Logistic regression. The intercept is the weight of the empty clue."""
    names = ["", *sorted({name for clues, _ in rows for name in clues})]
    inputs = np.array([[clues.get(name, not name) for name in names] for clues, _ in rows], float)
    targets, weights = np.array([is_right for _, is_right in rows]), np.zeros(len(names))
    penalty = np.diag([PENALTY * bool(name) for name in names])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + penalty
        weights += np.linalg.solve(curvature, inputs.T @ (targets - chances) - penalty @ weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Write {FILE} beside the reader's weights.")
    parser.add_argument("weights", type=Path)
    weights, rows = parser.parse_args().weights, defaultdict(list)
    for talk in conversations():
        for kind, clues, is_right in outcomes(talk, weights):
            rows[kind].append((clues, is_right))
    fits = {kind: fitted(own) for kind, own in sorted(rows.items())}
    (weights / FILE).write_text(json.dumps(fits, indent=1) + "\n", encoding="ascii")
    print(*(f"{len(own)} of kind {kind}" for kind, own in rows.items()), sep=", ")


if __name__ == "__main__":
    main()
