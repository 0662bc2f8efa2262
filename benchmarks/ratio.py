"""One measure beside its target."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    name: str
    measured: float
    baseline: float
    target: float
    unit: str = "ms"

    @property
    def holds(self) -> bool:
        return self.measured / self.baseline <= self.target

    def __str__(self) -> str:
        ratio, verdict = self.measured / self.baseline, "" if self.holds else " MISSED"
        parts = f"{self.measured:.1f} ÷ {self.baseline:.1f} {self.unit}"
        return f"| {self.name} | {parts} | {ratio:.2f} | ≤ {self.target}{verdict} |"


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000
