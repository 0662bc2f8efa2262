"""What the memory made of the cases, and the figures that follow from it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from memory.evaluation import metrics
from memory.evaluation.cases import Case, Mark


@dataclass(frozen=True, slots=True)
class Prediction:
    mark: Mark
    entity_id: str | None = None
    type: str | None = None  # as found in a message


@dataclass(frozen=True, slots=True)
class Comparison:
    """A gold cluster, and each predicted cluster that holds some of it."""

    gold: list[str]
    predicted: list[list[str]]
    verdict: str


@dataclass(frozen=True, slots=True)
class CaseResult:
    case: Case
    predictions: Sequence[Prediction]
    unlabelled: Sequence[str]  # found as names, and not marked as such
    reviews: int

    @property
    def names(self) -> list[Prediction]:
        return [each for each in self.predictions if each.mark.type]

    @property
    def labels(self) -> list[tuple[str, Hashable]]:
        """A name that was missed or left unresolved stands alone."""
        return [(each.mark.cluster, each.entity_id or i) for i, each in enumerate(self.names)]

    @property
    def missed(self) -> list[str]:
        """The names that were not found with their span and type."""
        in_messages = self.names if self.case.is_conversation else []
        return [each.mark.text for each in in_messages if each.type != each.mark.type]

    @property
    def references(self) -> list[bool]:
        """For each pronoun and role, whether it went to an entity that has one of its names."""
        linked = set(self.labels)
        others = (each for each in self.predictions if not each.mark.type)
        return [(each.mark.cluster, each.entity_id) in linked for each in others]

    def comparisons(self) -> list[Comparison]:
        gold: dict[str, list[int]] = {}
        predicted: dict[Hashable, list[int]] = {}
        names, labels = self.names, self.labels
        for index, (cluster, entity) in enumerate(labels):
            gold.setdefault(cluster, []).append(index)
            predicted.setdefault(entity, []).append(index)

        def forms(members: list[int]) -> list[str]:
            return list(dict.fromkeys(names[index].mark.text for index in members))

        comparisons = []
        for members in gold.values():
            parts = [predicted[entity] for entity in dict.fromkeys(labels[i][1] for i in members)]
            faults = ["merged"] * (sum(map(len, parts)) > len(members)) + ["split"] * (
                len(parts) > 1
            )
            verdict = ", ".join(faults) or "ok"
            comparisons.append(Comparison(forms(members), [forms(p) for p in parts], verdict))
        return comparisons


@dataclass(frozen=True, slots=True)
class Trial:
    """All the cases, with one extractor and one set of settings."""

    results: Sequence[CaseResult]
    milliseconds: float | None  # for the extractor to read a message

    @property
    def labels(self) -> metrics.Labels:
        return [
            ((number, gold), (number, predicted))
            for number, result in enumerate(self.results)
            for gold, predicted in result.labels
        ]

    @property
    def b_cubed(self) -> metrics.Score:
        return metrics.b_cubed(self.labels)

    @property
    def wrong_merges(self) -> int:
        return metrics.wrong_merges(self.labels)

    @property
    def reviews(self) -> int:
        return sum(result.reviews for result in self.results)

    @property
    def references(self) -> list[bool]:
        return [right for result in self.results for right in result.references]

    @property
    def names(self) -> metrics.Score | None:
        """How well names were found, if any case is a conversation."""
        talks = [result for result in self.results if result.case.is_conversation]
        labelled = [each for result in talks for each in result.names]
        right = sum(each.type == each.mark.type for each in labelled)
        found = sum(each.type is not None for each in labelled)
        found += sum(len(result.unlabelled) for result in talks)
        return metrics.detection(right, found, len(labelled)) if talks else None

    def figures(self) -> dict[str, Any]:
        return {
            **self.b_cubed.as_dict(),
            "wrong_merges": self.wrong_merges,
            "reviews": self.reviews,
            "names": self.names and self.names.as_dict(),
            "references": {"right": sum(self.references), "labelled": len(self.references)},
        }
