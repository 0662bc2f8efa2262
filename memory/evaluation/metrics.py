"""The measures. A clustering is given as one (gold, predicted) pair of labels for each mention."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

Labels = Sequence[tuple[Hashable, Hashable]]


@dataclass(frozen=True, slots=True)
class Score:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def b_cubed(labels: Labels) -> Score:
    """For the mean mention: the share of its predicted cluster that is right, and the share of
    its gold cluster that was found."""
    gold = Counter(label for label, _ in labels)
    predicted = Counter(label for _, label in labels)
    overlaps = Counter(labels).items()
    return Score(
        _share(sum(size * size / predicted[p] for (_, p), size in overlaps), len(labels)),
        _share(sum(size * size / gold[g] for (g, _), size in overlaps), len(labels)),
    )


def wrong_merges(labels: Labels) -> int:
    """The splits it would take until no predicted cluster mixes gold clusters."""
    return len(set(labels)) - len({predicted for _, predicted in labels})


def detection(right: int, found: int, labelled: int) -> Score:
    return Score(_share(right, found), _share(right, labelled))


def _share(part: float, whole: int) -> float:
    return part / whole if whole else 0.0
