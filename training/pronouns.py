"""Fit the weights by which "he" and "she" are resolved, and measure them on held-out talk.

    python -m training.pronouns

Every third conversation of pronouns.txt is held out.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import numpy as np

from memory import EntityMemory, Settings
from memory.lang import roles
from memory.resolve.pronouns import decide, weights
from memory.resolve.pronouns.features import Option
from memory.resolve.state import Decision
from memory.schema.links import Link
from memory.schema.spans import DESCRIPTOR, PRONOUN, Span

DATA = Path(__file__).with_name("pronouns.txt")
IN_A_THREAD = 5  # conversations, so that people from earlier ones are in the way
ROUNDS = 2  # a pronoun's features depend on how those before it were resolved
DECAY, STEPS, RATE = 0.5, 1500, 0.03
PRECISION = 0.95  # what a stated link has to reach
_LABEL = re.compile(r"(\w+)<([\w-]*)>")


@dataclass
class Case:
    kind: str
    meant: set[str]  # empty where no entity is meant, or the one that is meant was not found
    found: Link | None
    options: list[tuple[Option, bool]]  # with whether each is right

    @property
    def is_right(self) -> bool:
        return bool(self.found and self.found.entity_id in self.meant)


def labelled_cases(held_out: bool) -> list[Case]:
    lines = DATA.read_text(encoding="utf-8").splitlines()
    every = [line for line in lines if line and not line.startswith("#")]
    talk = [line for at, line in enumerate(every) if (at % 3 == 2) == held_out]
    threads = len(talk) // IN_A_THREAD
    return [case for first in range(threads) for case in _cases_in(talk[first::threads])]


def _messages(conversations: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each marked message, with the number of its conversation and of its day."""
    day = 0
    for number, conversation in enumerate(conversations):
        day -= number % 2  # every other conversation goes on in the same sitting
        for sitting in conversation.split(" // "):
            day += 1
            yield from ((number, day, marked) for marked in sitting.split(" / "))


def _cases_in(conversations: Sequence[str]) -> list[Case]:
    """Tell them to a real memory, so that the reader's mistakes count too."""
    seen: dict[tuple[int, int], Sequence[Option]] = {}
    said: list[tuple[int, str]] = []
    choose = decide.choose

    def watch(span: Span, options: Sequence[Option]) -> Decision:
        seen[len(said), span.start] = options
        return choose(span, options)

    settings = Settings(embeddings=False)
    with EntityMemory(":memory:", "fit", settings) as memory, patch.object(decide, "choose", watch):
        for number, day, marked in _messages(conversations):
            speaker, text = marked[1:].split(" ", 1) if marked[0] == "@" else (None, marked)
            at = datetime(2026, 3, 2, 9) + timedelta(days=day, minutes=len(said))
            memory.add(_LABEL.sub(r"\1", text), at=at, speaker=speaker)
            said.append((number, text))
        with memory._read() as session:  # the public mentions leave out roles with no name
            links = [own for _, own in session.derived.recent("default", len(said))]
    cases = []
    for index, (number, text) in enumerate(said):
        near = [own for own, (other, _) in zip(links, said, strict=True) if other == number]
        for label in _LABEL.finditer(text):
            start = len(_LABEL.sub(r"\1", text[: label.start()]))
            meant = _meant(near, label[2])
            own = (x for x in links[index] if (x.span.start, x.span.kind) == (start, PRONOUN))
            found = next((link for link in own if link.entity_id), None)
            options = _judged(seen.get((index, start), ()), meant)
            cases.append(Case(roles.pronouns()[label[1].lower()], meant, found, options))
    return cases


def _meant(links: Sequence[Sequence[Link]], word: str) -> set[str]:
    def is_it(span: Span) -> bool:
        words = span.text.lower().split()
        own = words[-1:] if span.kind == DESCRIPTOR else words  # "Jo's dad" is not Jo
        return span.kind != PRONOUN and word.lower() in own

    return {x.entity_id for own in links for x in own if x.entity_id and is_it(x.span)}


def _judged(options: Sequence[Option], meant: set[str]) -> list[tuple[Option, bool]]:
    is_offered = any(option.entity_id in meant for option in options)
    return [(o, o.entity_id in meant if is_offered else o.entity_id is None) for o in options]


def fit(cases: Sequence[Case]) -> dict[str, float]:
    """The weights that give the right options the greatest chance together (Adam, with L2)."""
    usable = [case.options for case in cases if any(right for _, right in case.options)]
    rows = [row for options in usable for row in options]
    names = sorted({name for option, _ in rows for name in option.features})
    values = np.array([[option.features.get(name, 0) for name in names] for option, _ in rows])
    right = np.array([is_right for _, is_right in rows])
    case_of = np.repeat(np.arange(len(usable)), [len(options) for options in usable])
    fitted, mean, square = np.zeros((3, len(names)))
    for _ in range(STEPS):
        odds = np.exp(values @ fitted)
        now, wanted = (own / np.bincount(case_of, own)[case_of] for own in (odds, odds * right))
        slope = (wanted - now) @ values - DECAY * fitted
        mean, square = 0.9 * mean + 0.1 * slope, 0.999 * square + 0.001 * slope**2
        fitted += RATE * mean / (np.sqrt(square) + 1e-8)
    result = dict(zip(names, fitted.tolist(), strict=True))
    for kind in ("plural", "thing"):  # rules link these; the score is the rule's precision
        linked = [case.is_right for case in cases if case.kind == kind and case.found]
        result[kind] = (sum(linked) + 1) / (len(linked) + 2)
    return {name: round(weight, 2) for name, weight in result.items()}


def stated(cases: Sequence[Case], bar: float) -> list[bool]:
    """Whether each link with at least this score is right."""
    return [case.is_right for case in cases if case.found and case.found.score >= bar]


def report(cases: Sequence[Case]) -> None:
    wanted = sum(bool(case.meant) for case in cases)
    print(f"{len(cases)} held-out pronouns, of which {wanted} stand for an entity")
    for bar in (0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95):
        links = stated(cases, bar)
        precision, recall = sum(links) / max(1, len(links)), sum(links) / wanted
        verdict = "  may be stated" if precision >= PRECISION else ""
        right = f"{sum(links)}/{len(links)} = {precision:.1%}"
        print(f"from {bar:.2f}: {right}, {recall:.0%} found{verdict}")


def main() -> None:
    for _ in range(ROUNDS):
        cases = labelled_cases(held_out=False)
        weights.PATH.write_text(json.dumps(fit(cases), indent=1) + "\n", encoding="utf-8")
        weights.load.cache_clear()
    print(f"fitted to {len(cases)} pronouns")
    report(labelled_cases(held_out=True))


if __name__ == "__main__":
    main()
