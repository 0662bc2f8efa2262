"""When a later statement surely moves, cancels or corrects an earlier one.

Where it could as well mean another, it retires neither; `follow_ups` then offers it beside them.
"""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime, time
from heapq import merge
from itertools import takewhile

from memory.ledger.linked import Change, LinkedStatement
from memory.ledger.matters import GRACE, differs, is_open, rivals, same_matter, value_key
from memory.ledger.statement_cache import MOST_NEARBY, StatementCache
from memory.schema import statements as p
from memory.schema.statements import EventClaim, Ref, tag

LOOK_ALIKES = 20  # the messages on a topic in which a second reading of a revision is looked for
MOST_DOUBTS = 10  # after so many revisions that may or may not mean a value, it stays as it is


class Revisions:
    def __init__(self, cache: StatementCache) -> None:
        self._cache = cache
        self._targets: dict[tuple[LinkedStatement, EventClaim], list[LinkedStatement]] = {}

    def of(self, said: LinkedStatement) -> dict[Ref, Change]:
        """The first change to each of its values. The empty key is for all of the statement."""
        if said.statement.mood != p.FACT:
            return {}
        found = [*self._by_matter(said), *self._by_nearness(said), *self._by_habit(said)]
        found.sort(key=lambda pair: pair[1].at, reverse=True)
        return dict(found)

    def origin(self, later: LinkedStatement) -> LinkedStatement | None:
        """The statement that names the matter of a bare "I meant Friday"."""
        for _ in range(MOST_NEARBY):
            if later.statement.head:
                return later
            meant = (x for claim in later.statement.claims for x in self._meant(later, claim))
            if (target := next(meant, None)) is None:
                break
            later = target
        return None

    def on_matter(self, said: LinkedStatement) -> Iterator[LinkedStatement]:
        """All later revisions of its matter, however long after."""
        runs = (self._revising(said, stem) for stem in said.statement.head)
        found = merge(*runs, key=lambda later: later.order)
        return (later for later in found if same_matter(said, later))

    def _revising(self, said: LinkedStatement, stem: str) -> Iterator[LinkedStatement]:
        key = tag(p.REVISES, stem)
        return self._cache.after(said, key, self._cache.seqs(key))

    def _by_matter(self, said: LinkedStatement) -> Iterator[tuple[Ref, Change]]:
        unchanged = {x.relation for x in said.claims(p.WHEN, p.WHERE, p.AMOUNT, p.REPEATS)}
        doubts = 0
        for later in self.on_matter(said) if unchanged else ():
            for new in later.statement.claims:
                is_wanted = new.relation in unchanged or new.relation == p.CANCELS
                if not (is_wanted and new.revises and (old := _old_value(said, later, new))):
                    continue
                if self._may_mean_another(said, later, new, old):
                    doubts += 1
                elif change := _change(later, new):
                    yield _what_ends(later, new, old), change
                    unchanged -= unchanged if new.relation == p.CANCELS else {new.relation}
            if not unchanged or doubts >= MOST_DOUBTS:
                return

    def _may_mean_another(
        self, said: LinkedStatement, later: LinkedStatement, new: EventClaim, old: Ref
    ) -> bool:
        if self._is_in_other_company(said, later, new):
            return True
        key = tag(p.TOPIC, later.statement.head[-1])
        seqs = self._cache.seqs(key)
        at = seqs.index(later.entry.seq) if later.entry.seq in seqs else 0
        found = self._cache.tagged(key, seqs[at : at + LOOK_ALIKES])
        stop = bisect_left(found, later.order, key=lambda other: other.order)
        replaced_by: list[LinkedStatement] = []
        for other in reversed(found[max(0, stop - MOST_NEARBY) : stop]):
            value = _old_value(other, later, new) if same_matter(other, later) else None
            is_another = value and value_key(other, value)[0] != value_key(said, old)[0]
            if is_another and not any(same_matter(other, x) for x in replaced_by):
                return True
            if any(claim.revises for claim in other.claims(new.relation, p.WHEN, p.CANCELS)):
                replaced_by.append(other)
        return False

    def _is_in_other_company(
        self, said: LinkedStatement, later: LinkedStatement, new: EventClaim
    ) -> bool:
        """ "Call with Solana. Budget now 30k" is not about Northwind's budget."""
        if later.owner or later.names(later.statement.matter):
            return False
        if not (names := said.names((0, said.statement.end))):
            return False
        for other in self._cache.just_before(later):
            if new.relation != p.AMOUNT and other.entry is not later.entry:
                break
            if named := other.names((other.statement.start, other.statement.end)):
                return names.isdisjoint(named)
        # Anybody has a budget, so somebody's own is meant only while they are the subject.
        return new.relation == p.AMOUNT and bool(
            said.owner not in (None, said.writer) or said.names(said.statement.matter)
        )

    def _by_nearness(self, said: LinkedStatement) -> Iterator[tuple[Ref, Change]]:
        for later in self._cache.just_after(said, p.REVISES_LAST):
            for new in later.statement.claims:
                if said in self._meant(later, new) and (change := _change(later, new)):
                    [old] = rivals(said, later, new)
                    if new.relation == p.CANCELS or differs(said, old, later, new.value):
                        yield _what_ends(later, new, old), change

    def _meant(self, later: LinkedStatement, new: EventClaim) -> list[LinkedStatement]:
        """The one statement that a revision with no matter of its own means, or none."""
        if not new.revises or p.REVISES_LAST not in later.statement.tags:
            return []
        if (later, new) not in self._targets:
            before = self._cache.just_before(later)
            if not any(claim.change == p.PAST for claim in later.claims(new.relation)):
                before = _last_words(before, later)
            found = [
                other
                for other in before
                if other.statement.mood == p.FACT
                if new.change == p.CORRECTED or is_open(other, later)
                for _ in rivals(other, later, new)
            ]
            self._targets[later, new] = found if len(found) == 1 else []
        return self._targets[later, new]

    def _by_habit(self, said: LinkedStatement) -> Iterator[tuple[Ref, Change]]:
        habits = {(x.relation, x.word) for x in said.claims(p.DOES, p.OWNS) if x.stands}
        if said.claims(p.REPEATS):
            own = (*said.statement.head[-2:], said.statement.verb)
            habits |= {(p.DOES, stem) for stem in own if stem}
        elif said.days:  # "I'm playing tennis on Friday" is an event
            return
        for relation, word in habits:
            for later in self._revising(said, word):
                ends = [x for x in later.claims(relation) if x.revises and x.word == word]
                is_theirs = (said.person or said.writer) == (later.person or later.writer)
                is_news = later.entry is not said.entry and not _is_old(said, later)
                if ends and is_theirs and is_news and (change := _change(later, ends[0])):
                    yield (), change
                    break


def _is_old(said: LinkedStatement, later: LinkedStatement) -> bool:
    """ "I quit in 2010" says nothing against what held last week."""
    return later.days is not None and later.days[1] < said.entry.at.date() - GRACE


def _last_words(before: list[LinkedStatement], later: LinkedStatement) -> list[LinkedStatement]:
    """Of the statements before a revision, those that its "it" can reach."""
    own = [other for other in before if other.entry is later.entry]
    if any(other.statement.claims or other.entities for other in own):
        return own
    if any(other.statement.head for other in own):
        return []  # it has turned to something else
    rest = before[len(own) :]
    return list(takewhile(lambda other: other.entry is rest[0].entry, rest))


def _old_value(said: LinkedStatement, later: LinkedStatement, new: EventClaim) -> Ref | None:
    """The value that a revision of the same matter would retire."""
    if said.statement.mood != p.FACT or not is_open(said, later):
        return None
    found = rivals(said, later, new)
    if new.relation == p.CANCELS:
        return found[0] if found else None
    if new.relation != p.WHEN and (_are_of_other_days(said, later) or _is_old(said, later)):
        return None
    # Of "$175, or 150 for nonprofits", the first is the rate itself.
    is_plain = len(found) == 1 or (found and new.relation == p.AMOUNT and new.word != "clock")
    return found[0] if is_plain and differs(said, found[0], later, new.value) else None


def _are_of_other_days(said: LinkedStatement, later: LinkedStatement) -> bool:
    """ "Friday's dinner is now at 8" says nothing of Monday's."""
    old, new = ([x for x in one.claims(p.WHEN) if x.change == p.STATED] for one in (said, later))
    return bool(old and new) and differs(said, old[0].value, later, new[0].value)


def _what_ends(later: LinkedStatement, new: EventClaim, old: Ref) -> Ref:
    return () if new.relation == p.CANCELS and not later.statement.negated else old


def _change(later: LinkedStatement, new: EventClaim) -> Change | None:
    """None for one that is to come, with no date."""
    at = later.entry.at
    if new.relation in (p.AMOUNT, p.REPEATS, p.DOES, p.OWNS) and new.word != "clock":
        dates = (later.days_of(claim) for claim in later.claims(p.WHEN) if claim.stands)
        if days := next(dates, None):
            at = max(at, datetime.combine(days[0], time(), at.tzinfo))
        elif later.statement.tense == p.FUTURE and new.relation != p.REPEATS:
            return None
    value = new.value if new.stands and new.relation != p.CANCELS else ()
    return Change(later, value, new.change == p.CORRECTED, at)
