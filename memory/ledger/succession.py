"""Turn the assertions of one slot into claims: what holds, what held, and what never did."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from memory.lang import kinship
from memory.ledger.slots import (
    EXCLUSIVE,
    family_of,
    is_ex,
    is_part,
    is_same_role,
    key_of,
    read_label,
)
from memory.schema import claims as c
from memory.schema.claims import Assertion, StoredClaim
from memory.schema.reading import CORRECTS, DENIED, HOLDS, NEW, PAST, STOPS

# These have one value, and an earlier one is no history.
SINGLE = (c.NAME, c.AGE, c.BIRTHDAY)
# Not even a new value takes the place of one of these.
ADDING_UP = (c.ALLERGY, c.ORIGIN)
# Most people have one of each, so a second, told with no word of change, must be this sure.
SELDOM_TWO, SECOND_VALUE = (*SINGLE, c.HOME, c.JOB, c.EMPLOYER, c.ORIGIN), 0.9
FORMER = 0.75  # the chance, of a claim and its ending together, from which it is called former
SAME_SITTING = timedelta(hours=6)

KindOf = Callable[[str | None], str | None]  # a place's kind: city, region or country


def claims_from(assertions: Iterable[Assertion], kind_of: KindOf) -> list[StoredClaim]:
    fold = _Fold(kind_of)
    logged = sorted(assertions, key=lambda a: (a.seq, a.start, a.author == c.MODEL))
    for assertion in _in_order(logged):
        fold.take(assertion)
    return [*fold.current.values(), *fold.former, *fold.untrue.values()]


def _time(claim: Assertion) -> datetime:
    return datetime.fromisoformat(claim.said)


def _in_order(logged: Sequence[Assertion]) -> list[Assertion]:
    """By when they were said, without those retracted. The user's word follows all before it."""
    kept: list[Assertion] = []
    for new in logged:
        if new.stance == c.RETRACTS:
            # What the user has stated, only the user can take back.
            kept = [
                old
                for old in kept
                if not (_says_the_same(old, new) and _reaches(new, old))
                or (old.author == c.USER and new.author != c.USER)
            ]
        elif new.author == c.USER:
            new = replace(new, said=max([new, *kept], key=_time).said)
        kept.append(new)
    return sorted(kept, key=_time)


def _reaches(retraction: Assertion, old: Assertion) -> bool:
    """A model can't get round the user's retraction by finding an earlier telling."""
    return _time(old) >= _time(retraction) or (old.author, retraction.author) == (c.MODEL, c.USER)


def _says_the_same(a: Assertion | StoredClaim, b: Assertion | StoredClaim) -> bool:
    return key_of(a) == key_of(b) or is_part(a, b) or is_part(b, a)


class _Fold:
    def __init__(self, kind_of: KindOf) -> None:
        self.current: dict[str, StoredClaim] = {}  # the last told comes last
        self.former: list[StoredClaim] = []
        self.untrue: dict[str, StoredClaim] = {}
        self._ended: set[str] = set()
        self._kind_of = kind_of

    def take(self, new: Assertion) -> None:
        key = key_of(new)
        if new.attribute in (c.NAME, c.JOB) and key not in self.current:
            key = next((k for k, old in self.current.items() if _says_the_same(old, new)), key)
        if new.author == c.MODEL and self._defies_the_user(key, new):
            return
        if new.stance in (HOLDS, NEW, CORRECTS):
            self._hold(key, new)
        elif new.stance == STOPS:
            # "I quit" says nothing about which of two jobs.
            if len(rivals := self._rivals(key, new)) == 1:
                self._end(rivals[0], new)
        elif new.stance == PAST:
            self._was(key, new)
        elif new.stance in (c.MAY_REPLACE, c.MAY_END):
            self._doubt(key, new)
        elif key in self.current:
            if new.stance == DENIED:
                self._take_back(self.current[key], new)
                self._refute(key, new)
        elif key not in self._ended:
            self.untrue[key] = replace(_claim(new), held=False, ended_by=_place(new))

    def _defies_the_user(self, key: str, new: Assertion) -> bool:
        if new.stance == PAST or (new.attribute == c.ROLE and is_ex(new.label)):
            ended = [key, new.value_id or key]
        else:
            ended = self._rivals(key, new) if self._may_replace(new) else []
        return any(old.author == c.USER for k, old in self.current.items() if k in ended)

    def _hold(self, key: str, new: Assertion) -> None:
        # What is told again takes nothing's place, unless it is told as news.
        if key not in self.current or new.stance != HOLDS:
            if self._is_outweighed(key, new):
                return
            rivals = self._rivals(key, new) if self._may_replace(new) else []
            for rival in rivals[-1:] if new.stance == CORRECTS else rivals:
                if new.stance == CORRECTS or new.attribute in SINGLE:
                    self._refute(rival, new)
                elif self._replaces(new, self.current[rival]):
                    self._end(rival, new)
        if new.attribute == c.ROLE and is_ex(new.label) and new.value_id in self.current:
            self._end(new.value_id, new)
        old = self.current.pop(key, None)
        self.current[key] = _retold(old, new) if old else _claim(new)
        self.untrue.pop(key, None)

    def _is_outweighed(self, key: str, new: Assertion) -> bool:
        if new.stance != HOLDS or new.attribute not in SELDOM_TWO or new.confidence >= SECOND_VALUE:
            return False
        return any(self.current[x].confidence > new.confidence for x in self._rivals(key, new))

    def _was(self, key: str, new: Assertion) -> None:
        if key in self.current:
            if self.current[key].seq != new.seq:
                self._end(key, new)
        elif key not in self._ended and new.attribute not in (*SINGLE, c.ORIGIN):
            self._ended.add(key)
            self.former.append(replace(_claim(new), since=None, until=new.said))

    def _doubt(self, key: str, new: Assertion) -> None:
        """It is neither stated nor called former, until it is told again."""
        if new.stance == c.MAY_END:
            doubted = [key] if key in self.current and self.current[key].seq != new.seq else []
        else:
            is_news = key not in self.current and self._may_replace(replace(new, stance=NEW))
            doubted = self._rivals(key, new) if is_news else []
        for other in doubted:
            if self.current[other].author == c.READER and new.attribute != c.NAME:
                self.untrue[other] = replace(self.current.pop(other), held=False)

    def _rivals(self, key: str, new: Assertion) -> list[str]:
        return [
            other
            for other, old in self.current.items()
            if other != key
            if old.seq != new.seq or new.stance in (CORRECTS, STOPS)
            if new.attribute != c.ROLE or is_same_role(new.label, old.label)
        ]

    def _may_replace(self, new: Assertion) -> bool:
        if new.stance == CORRECTS:
            return True
        if new.attribute != c.ROLE:
            return new.attribute not in ADDING_UP
        if family_of(new.label) in EXCLUSIVE:
            return not is_ex(new.label)
        role = read_label(new.label).role
        is_one = kinship.is_single(role.word) and not kinship.is_family(role.word)
        return is_one and (new.stance == NEW or new.author == c.USER)

    def _replaces(self, new: Assertion, old: StoredClaim) -> bool:
        if new.stance == NEW or new.author == c.USER or new.attribute == c.ROLE:
            return True
        # Two cities exclude each other; a city and a country, or a street, may not.
        kind = self._kind_of(new.value_id) if new.attribute == c.HOME else None
        return kind is not None and kind == self._kind_of(old.value_id)

    def _end(self, key: str, by: Assertion) -> None:
        old = self.current.pop(key)
        # To call it former takes two readings, and either may be wrong.
        if (sure := round(old.confidence * by.confidence, 3)) < FORMER:
            self.untrue[key] = replace(old, held=False)
        else:
            self._ended.add(key)
            self.former.append(replace(old, until=by.said, ended_by=_place(by), confidence=sure))

    def _take_back(self, slip: StoredClaim, denial: Assertion) -> None:
        """Bring back what it had retired. A late denial may only mean "not any more"."""
        if _time(denial) - datetime.fromisoformat(slip.first_said) > SAME_SITTING:
            return
        for old in [x for x in self.former if x.ended_by == (slip.seq, slip.start, slip.end)]:
            self.former.remove(old)
            self._ended.discard(key_of(old))
            self.current.setdefault(key_of(old), replace(old, until=None, ended_by=()))

    def _refute(self, key: str, by: Assertion) -> None:
        old = self.current.pop(key)
        self.untrue[key] = replace(old, held=False, until=by.said, ended_by=_place(by))


def _place(assertion: Assertion) -> tuple[int, int, int]:
    return assertion.seq, assertion.start, assertion.end


def _claim(a: Assertion) -> StoredClaim:
    return StoredClaim(
        *(a.id, a.subject_id, a.attribute, a.value, a.message_id, a.said, a.label, a.value_id),
        *(a.subject, a.seq, a.start, a.end),
        last_said=a.said,
        since=a.said,
        author=a.author,
        confidence=a.confidence,
    )


def _retold(old: StoredClaim, new: Assertion) -> StoredClaim:
    """It keeps its id, and the more telling of the two wordings."""
    is_vaguer = new.attribute == c.ROLE and (
        read_label(old.label).role.word in kinship.narrower(read_label(new.label).role.word)
    )
    if new.author != c.USER and (is_vaguer or (is_part(new, old) and not is_part(old, new))):
        return replace(old, last_said=new.said)
    source = replace(old, last_said=new.said) if old.author == c.USER != new.author else _claim(new)
    sure = max(old.confidence, new.confidence)
    return replace(source, id=old.id, first_said=old.first_said, since=old.since, confidence=sure)
