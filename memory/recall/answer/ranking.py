"""Score statements as answers to a question."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.lang import wordlists
from memory.recall.answer.coverage import Signals, coverage, weights_of
from memory.recall.answer.evidence import Evidence, gather
from memory.recall.answer.fitness import fitness, is_allowed
from memory.recall.answer.meaning import closeness
from memory.recall.answer.question import Question
from memory.recall.answer.values import Found, find_value
from memory.schema.spans import PERSON

if TYPE_CHECKING:
    from memory.recall.search.index import SearchIndex

RATED, EMBEDDED = 40, 8  # statements
CATCH_UP = 4.0  # how much of the score the embedding model can make up


@dataclass(frozen=True, slots=True)
class Candidate:
    said: Said
    found: Found
    signals: Signals
    is_real: bool  # its mood lets it answer

    @property
    def score(self) -> float:
        return _score(self.signals)

    @property
    def answers(self) -> bool:
        return self.is_real and self.score >= 0


def _score(signals: Signals) -> float:
    weights = wordlists.load("answer_ranking")
    return float(weights["base"] + sum(weights[key] * x for key, x in signals.items()))


def candidates(question: Question, ledger: Ledger, index: "SearchIndex") -> list[Candidate]:
    """The statements that bear on the question, best first. Each step is dearer and keeps fewer."""
    pool = gather(question, ledger, index)
    weights = weights_of(question.sought, pool)
    covering = [
        ({"recent": at / len(pool), **signals}, one)
        for at, one in enumerate(pool)
        if (signals := coverage(question, weights, one))
    ]
    covering.sort(key=lambda pair: -_score(pair[0]))
    rated: list[tuple[Candidate, Evidence]] = []
    for signals, one in covering[:RATED]:
        found = find_value(question, one.said, ledger)
        if closer := fitness(question, one, found, signals["words_near"], ledger):
            is_real = is_allowed(question, one.said)
            rated.append((Candidate(one.said, found, signals | closer, is_real), one))
    rated.sort(key=lambda pair: -pair[0].score)
    least = max([0.0, *(new.score for new, _ in rated if new.is_real)]) - CATCH_UP
    rated = [pair for pair in rated[: EMBEDDED * (1 + question.many)] if pair[0].score > least]
    values = [_value_text(candidate.found) for candidate, _ in rated]
    meanings = closeness(question, [one for _, one in rated], values, index.settings)
    for (candidate, _), signals in zip(rated, meanings, strict=True):
        candidate.signals.update(signals)
    return sorted((candidate for candidate, _ in rated), key=lambda one: -one.score)


def _value_text(found: Found) -> str:
    """A person's name says nothing of what they are."""
    return next((link.span.text for link in found.links if link.span.type != PERSON), "")
