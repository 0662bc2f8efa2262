"""Put each case through a new memory, and note what it made of each labelled mention."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING

from memory import EntityMemory, Extractor, InputError, Name, ResourceError, Settings
from memory.evaluation.cases import Case, Line, read_cases
from memory.evaluation.report import Report
from memory.evaluation.results import CaseResult, Prediction, Trial
from memory.extract.choose import default_extractor
from memory.schema.spans import NAME, NAMED_TYPES

if TYPE_CHECKING:
    from spacy.tokens import Doc

SWEEP = (0.70, 0.75, 0.80, 0.85, 0.90, 0.95, 1.00)
# Fixed, so that the figures are the same on any day.
CLOCK = datetime(2026, 1, 5, 9, 0)


def evaluate(
    path: str | PathLike[str],
    settings: Settings | None = None,
    extractors: Mapping[str, Extractor] | None = None,
    sweep: bool = False,
) -> Report:
    """Score the cases in a YAML or JSON file with each extractor, by default that of `settings`.

    The report's own figures, its clusters and its sweep are those of the first extractor.
    """
    settings = settings or Settings()
    cases = read_cases(path, list(dict.fromkeys([*NAMED_TYPES, *settings.types])))
    if extractors and not any(case.is_conversation for case in cases):
        raise InputError(
            f"{path} has only lists of names. Add a conversation to try extractors on."
        )
    chosen = extractors or {settings.extractor: default_extractor(settings)}
    meters = {label: Meter(extractor) for label, extractor in chosen.items()}
    trials = {label: _trial(cases, settings, meter) for label, meter in meters.items()}
    first = next(iter(meters.values()))
    thresholds = sorted({*SWEEP, settings.merge_threshold}) if sweep else []
    swept = {each: _trial(cases, _merging_from(each, settings), first) for each in thresholds}
    return Report(trials, swept, settings.merge_threshold)


class Meter:
    """Times an extractor. It sees each text once, so a sweep costs no more calls to a model."""

    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor
        self._names: dict[str, Sequence[Name]] = {}
        self._seconds = 0.0

    @property
    def version(self) -> str:
        return self._extractor.version

    @property
    def milliseconds(self) -> float | None:
        return 1000 * self._seconds / len(self._names) if self._names else None

    def extract(self, docs: Sequence["Doc"]) -> list[Sequence[Name]]:
        for doc in docs:
            if doc.text not in self._names:
                if not self._names:
                    self._extractor.extract([doc])  # loading a model is not part of its speed
                started = time.perf_counter()
                [names] = self._extractor.extract([doc])
                self._seconds += time.perf_counter() - started
                self._names[doc.text] = names
        return [self._names[doc.text] for doc in docs]


def _merging_from(threshold: float, settings: Settings) -> Settings:
    types = {
        type: replace(
            own,
            merge_threshold=None,
            review_threshold=min(threshold, settings.thresholds(type)[1]),
        )
        for type, own in settings.types.items()
    }
    review = min(threshold, settings.review_threshold)
    return replace(settings, merge_threshold=threshold, review_threshold=review, types=types)


def _trial(cases: Sequence[Case], settings: Settings, meter: Meter) -> Trial:
    results = []
    for case in cases:
        with EntityMemory(":memory:", "evaluation", settings, meter) as memory:
            results.append(_talk(case, memory) if case.is_conversation else _declare(case, memory))
    return Trial(tuple(results), meter.milliseconds)


def _declare(case: Case, memory: EntityMemory) -> CaseResult:
    ids = [_enter(line, memory, as_message=False) for line in case.lines]
    predictions = [
        Prediction(line.marks[0], memory.entity(id).id)
        for line, id in zip(case.lines, ids, strict=True)
    ]
    return CaseResult(case, tuple(predictions), (), len(memory.reviews()))


def _talk(case: Case, memory: EntityMemory) -> CaseResult:
    ids = [_enter(line, memory, as_message=True) for line in case.lines]
    for problem in memory.stats()["errors"].values():
        raise ResourceError(f"{case.title}: a message could not be processed: {problem}")
    predictions, unlabelled = [], []
    # Read at the end, because a later message can settle an earlier mention.
    for line, id in zip(case.lines, ids, strict=True):
        mentions = memory.mentions(id)
        names = {(each.start, each.end): each for each in mentions if each.kind == NAME}
        spans = {(each.start, each.end): each for each in mentions}
        for mark in line.marks:
            found = names.pop(mark.span, None) if mark.type else spans.get(mark.span)
            predictions.append(
                Prediction(mark, found.entity_id, found.type) if found else Prediction(mark)
            )
        unlabelled += [mention.text for mention in names.values()]
    return CaseResult(case, tuple(predictions), tuple(unlabelled), len(memory.reviews()))


def _enter(line: Line, memory: EntityMemory, as_message: bool) -> str:
    try:
        if as_message:
            return memory.add(line.text, at=CLOCK)
        return memory.add_entity(line.text, line.marks[0].type).id
    except InputError as error:
        raise line.source.error(str(error)) from error
