"""Claims, from each word's attribute and the words that it points at."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from memory.extract.model.heads import ATTRIBUTES, ECHO, HEADS, IMPLIED, STANCES, WORD_FLAGS
from memory.extract.model.network import Pass, Scores, sigmoid, softmax
from memory.schema.claims import ROLE
from memory.schema.reading import CORRECTS, HOLDS, NEW, PAST, STOPS, Place, ReadClaim

LEAST_VALUE = 0.25  # a word's chance of being in some value
LEAST_ROLE_WORD = 0.4
CHANGE = 0.6  # the chance from which a claim that holds is taken to replace another
_CHANGES = [STANCES.index(stance) for stance in (NEW, CORRECTS, PAST, STOPS)]
_CONTINUES, _ROLE_WORD = (
    HEADS["word_flags"].start + WORD_FLAGS.index(flag) for flag in ("continues", "role_word")
)


@dataclass(frozen=True, slots=True)
class Candidate:
    claim: ReadClaim  # with the network's own chances, not yet calibrated
    chances: dict[str, float]  # of each of its parts


def read_claims(run: Pass) -> Iterator[Candidate]:
    attributes = softmax(run.scores[:, HEADS["attribute"]])
    done = 0
    for first in run.own:
        if first < done or 1 - attributes[first, 0] < LEAST_VALUE:
            continue
        kind, done = int(attributes[first, 1:].argmax()) + 1, first + 1
        while done < len(attributes) and (
            attributes[done, kind] > LEAST_VALUE and run.scores[done, _CONTINUES] > 0
        ):
            done += 1
        if first > run.own.start or run.scores[first, _CONTINUES] <= 0 or first == 1:
            chance = float(attributes[first:done, kind].max())
            yield _claim(run, range(first, done), ATTRIBUTES[kind], chance)


def _claim(run: Pass, value: range, attribute: str, chance: float) -> Candidate:
    first = value[0]
    stances = softmax(run.scores[value[:2], HEADS["stance"]]).mean(axis=0)
    stance, sure = _stance(stances)
    subjects = run.pointer("subject", first)
    row = int(subjects.argmax())
    # A name's words share their chance.
    chances = {"value": chance, "label": 1.0}
    chances["subject"] = float(subjects[max(row - 1, 1) : row + 2].sum() if row else subjects[0])
    subject = _place(run, row, row) if row else ()
    implied = softmax(run.scores[first, HEADS["implied"]])
    unsaid = IMPLIED[int(implied.argmax())]
    label: Place = ()
    echo: Place = ()
    if unsaid == ECHO or (attribute == ROLE and not unsaid):
        labels = run.pointer("label", first)
        last = int(labels[1:].argmax()) + 1
        chances["label"] = float(labels[max(last - 1, 1) : last + 2].sum())
        if unsaid == ECHO:
            echo, unsaid = _place(run, last, last), ""
        else:
            label = _role_words(run, last)
    if attribute == ROLE or echo:
        chances["label"] *= float(implied.max())
    _, start, end = _place(run, first, value[-1])
    role = unsaid if attribute == ROLE else ""
    chance = prod(chances.values())
    claim = ReadClaim(
        *(start, end, attribute, stance, chance * sure, subject, label, role, echo),
        change=chance * float(stances[_CHANGES].sum()),
    )
    return Candidate(claim, {**chances, "stance": sure})


def _stance(chances: Scores) -> tuple[str, float]:
    """The stance, and the chance that it is right about whether the claim holds."""
    of = dict(zip(STANCES, chances.tolist(), strict=True))
    changes = of[NEW] + of[CORRECTS]
    best = max(of, key=of.__getitem__)
    if of[HOLDS] + changes < of[best]:
        return best, of[best]
    is_change = changes > CHANGE * (of[HOLDS] + changes)
    return max(NEW, CORRECTS, key=of.__getitem__) if is_change else HOLDS, of[HOLDS] + changes


def _role_words(run: Pass, row: int) -> Place:
    """The run of words that name a role, around this one."""
    seq = run.word(row)[0]

    def belongs(other: int) -> bool:
        is_near = 0 < other < len(run.scores) and run.word(other)[0] == seq
        return is_near and bool(sigmoid(run.scores[other, _ROLE_WORD]) > LEAST_ROLE_WORD)

    first = last = row
    while belongs(first - 1):
        first -= 1
    while belongs(last + 1):
        last += 1
    return _place(run, first, last)


def _place(run: Pass, first: int, last: int) -> Place:
    seq, word = run.word(first)
    return seq, word.start, run.word(last)[1].end
