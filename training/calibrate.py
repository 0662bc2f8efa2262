"""Fit the reader's confidences to check/: `python -m training.calibrate WEIGHTS_FOLDER`."""

import argparse
import json
from pathlib import Path

import numpy as np

from memory.extract.model.calibration import CHANGE, CLAIM, FILE, NAME, odds
from training.check import Tally, check

NEWTON_STEPS = 25


def fitted_line(tally: Tally) -> list[float]:
    """Logistic regression of being right on the log-odds."""
    inputs = np.array([[np.log(odds(sure)), 1] for sure, _, _ in tally.found])
    targets, line = np.array([is_right for _, is_right, _ in tally.found]), np.zeros(2)
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ line))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs
        line += np.linalg.solve(curvature, inputs.T @ (targets - chances))
    return [round(value, 3) for value in line.tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Write {FILE} beside the reader's weights.")
    parser.add_argument("folder", type=Path)
    folder, kinds = parser.parse_args().folder, (NAME, CLAIM, CHANGE)
    (folder / FILE).write_text(json.dumps(dict.fromkeys(kinds, (1, 0))), encoding="ascii")
    tallies = check(folder=folder)
    lines = json.dumps({kind: fitted_line(tallies[kind]) for kind in kinds})
    (folder / FILE).write_text(lines + "\n", encoding="ascii")
    print(lines)


if __name__ == "__main__":
    main()
