"""An evaluation's result, as text and as JSON values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rich.cells import cell_len

from memory.evaluation.results import CaseResult, Trial

WIDEST_COLUMN = 44  # a longer cell pushes its own row along, and no other


@dataclass(frozen=True, slots=True)
class Report:
    _extractors: Mapping[str, Trial]
    _sweep: Mapping[float, Trial]
    _threshold: float

    @property
    def _main(self) -> Trial:
        return next(iter(self._extractors.values()))

    @property
    def f1(self) -> float:
        """B-cubed F1 over the names of all cases, from 0 to 1."""
        return self._main.b_cubed.f1

    def as_dict(self) -> dict[str, Any]:
        return {
            **self._main.figures(),
            "cases": [
                {
                    "title": result.case.title,
                    "clusters": [asdict(each) for each in result.comparisons()],
                    "missed": result.missed,
                    "unlabelled": list(result.unlabelled),
                }
                for result in self._main.results
            ],
            "extractors": [
                {"extractor": label, **trial.figures(), "ms_per_message": trial.milliseconds}
                for label, trial in self._extractors.items()
            ],
            "sweep": [
                {"merge_threshold": threshold, **trial.figures()}
                for threshold, trial in self._sweep.items()
            ],
        }

    def text(self) -> str:
        parts = [*map(_case, self._main.results), self._extractor_table(), self._sweep_table()]
        blocks = ("\n".join(lines) for lines in (*parts, self._totals()))
        return "\n\n".join(block for block in blocks if block)

    def _extractor_table(self) -> Iterator[str]:
        rows = [
            [
                label,
                *(f"{value:.3f}" for value in (*trial.names.as_dict().values(), trial.b_cubed.f1)),
                f"{sum(trial.references)} of {len(trial.references)}",
                f"{trial.milliseconds or 0:.1f}",
            ]
            for label, trial in self._extractors.items()
            if trial.names
        ]
        head = [
            "extractor",
            "names P",
            "names R",
            "names F1",
            "B-cubed F1",
            "references",
            "ms each",
        ]
        return _table(head, rows)

    def _sweep_table(self) -> Iterator[str]:
        rows = [
            [
                f"{threshold:.2f}" + " (in use)" * (threshold == self._threshold),
                *(f"{value:.3f}" for value in trial.b_cubed.as_dict().values()),
                str(trial.wrong_merges),
                str(trial.reviews),
            ]
            for threshold, trial in self._sweep.items()
        ]
        head = ["merge_threshold", "precision", "recall", "F1", "wrong merges", "reviews"]
        return _table(head, rows)

    def _totals(self) -> Iterator[str]:
        main, score = self._main, self._main.b_cubed
        yield (
            f"B-cubed: precision {score.precision:.3f}, recall {score.recall:.3f}, "
            f"F1 {score.f1:.3f}"
        )
        yield (
            f"Names: {len(main.labels)}. Wrong merges: {main.wrong_merges}. "
            f"Waiting for review: {main.reviews}."
        )


def _case(result: CaseResult) -> Iterator[str]:
    yield result.case.title
    rows = [
        [each.verdict, _cluster(each.gold), " ".join(map(_cluster, each.predicted))]
        for each in result.comparisons()
    ]
    for line in _table(["", "gold", "predicted"], rows):
        yield f"  {line}"
    if result.missed:
        yield f"  missed, or found as another type: {', '.join(result.missed)}"
    if result.unlabelled:
        yield f"  found but not labelled: {', '.join(result.unlabelled)}"


def _cluster(names: Sequence[str]) -> str:
    return "{" + ", ".join(names) + "}"


def _table(head: list[str], rows: list[list[str]]) -> Iterator[str]:
    if not rows:
        return
    columns = zip(head, *rows, strict=True)
    widths = [min(WIDEST_COLUMN, max(map(cell_len, column))) for column in columns]
    for row in (head, *rows):
        cells = zip(row, widths, strict=True)
        yield "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip()
