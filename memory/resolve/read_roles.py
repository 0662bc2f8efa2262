"""Put the reader's claims about roles, jobs and ages in terms of a message's mentions."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from memory.lang import roles
from memory.resolve.wording import Wording
from memory.schema import reading as r
from memory.schema.claims import AGE, JOB, ROLE
from memory.schema.reading import ReadClaim
from memory.schema.spans import DESCRIPTOR, NAME, PERSON, Span

LIKELY = 0.5  # a claim this sure links mentions; the ledger asks more before it states one
GROWN_UP = 18
_TURNS = {r.HOLDS: "", r.NEW: "new", r.CORRECTS: "new", r.PAST: "former"}


@dataclass(frozen=True, slots=True)
class Unphrased:
    """A role that no mention of its own stands for: "I report to Lena", "kids are Jo and Al"."""

    word: str
    owner: Span | None  # None is the writer
    turn: str = ""


@dataclass
class Roles:
    holders: dict[Span, Span] = field(default_factory=dict)  # a role phrase's name or pronoun
    turns: dict[Span, str] = field(default_factory=dict)  # "former" for "Lena was my boss"
    owners: dict[Span, Span | None] = field(default_factory=dict)  # the Maya of "mayas mom"
    unphrased: dict[Span, Unphrased] = field(default_factory=dict)  # by holder
    hints: dict[Span, list[str]] = field(default_factory=lambda: defaultdict(list))


def read_roles(
    wording: Wording,
    at: Callable[[int], Span | None],
    claims: Sequence[ReadClaim],
    seq: int,
    apposed: Mapping[Span, Span],
) -> Roles:
    """`at` gives the mention at an offset. `apposed` are the holders that grammar alone gives."""
    found = Roles(dict(apposed))
    ages: dict[Span, int] = {}
    for claim in claims:
        places = filter(None, (claim.subject, claim.label, claim.echo))
        if claim.confidence < LIKELY or any(place[0] != seq for place in places):
            continue
        subject = at(claim.subject[1]) if claim.subject else None
        value = wording.lower[claim.start : claim.end]
        if claim.attribute == ROLE:
            _add_role(found, wording, at, claim, subject)
        elif subject is None or claim.stance not in (r.HOLDS, r.NEW, r.CORRECTS):
            continue
        elif claim.attribute == JOB and value.strip():
            found.hints[subject].append(roles.read_phrase(value).role.word)
        elif claim.attribute == AGE and value.isdecimal() and len(value) < 4 and not subject.pet:
            ages[subject] = int(value)
    by_age = sorted(ages, key=ages.__getitem__)
    for span in by_age:
        found.hints[span] += ["child"] * (ages[span] < GROWN_UP)
    if len(by_age) > 1:
        found.hints[by_age[0]].append("youngest")
        found.hints[by_age[-1]].append("eldest")
    return found


def _add_role(
    found: Roles,
    wording: Wording,
    at: Callable[[int], Span | None],
    claim: ReadClaim,
    owner: Span | None,
) -> None:
    holder = at(claim.start)
    phrase = at(claim.label[2] - 1) if claim.label else None
    if holder is None or holder.kind != NAME or (phrase and phrase.kind != DESCRIPTOR):
        return
    if phrase and claim.subject and owner != phrase:
        found.owners[phrase] = owner
    word = wording.lower[slice(*claim.label[1:])].strip() if claim.label else claim.implied
    if claim.stance not in _TURNS:  # denied or supposed
        if phrase and found.holders.get(phrase) == holder:
            del found.holders[phrase]
        return
    turn, is_apposed = _TURNS[claim.stance], holder in found.holders.values()
    if phrase and phrase.type == PERSON and not is_apposed:
        found.holders.setdefault(phrase, holder)
    is_its_phrase = phrase is not None and found.holders.get(phrase) == holder
    if phrase and is_its_phrase and turn:
        found.turns[phrase] = turn
    is_owned = owner != holder and bool(owner or not claim.subject)
    if word and is_owned and (is_its_phrase or claim.implied or not is_apposed):
        found.unphrased.setdefault(holder, Unphrased(roles.singular(word), owner, turn))
