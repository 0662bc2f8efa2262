"""When a later statement moves, cancels or corrects an earlier one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property
from itertools import islice

from memory.lang.stems import stem, stems_of, words_of
from memory.ledger.linked import Change, LinkedClaim, LinkedStatement
from memory.ledger.statement_cache import StatementCache
from memory.schema import statements as p
from memory.schema.spans import DATE, NAME, PERSON
from memory.schema.statements import Ref, revision_tag

NEARBY = 8  # how far back in the log "sorry, I meant" and "it's moved" reach
REVISERS, FEW, PER_MATTER = 500, 30, 10  # messages
MOST_STATEMENTS = 40  # looked at, before or after one; it keeps a long text from being slow
# An appointment that was over by this long is not the one being moved.
GRACE = timedelta(days=7)


class Revisions:
    def __init__(self, cache: StatementCache) -> None:
        self._cache = cache
        self._read: dict[frozenset[int], list[LinkedStatement]] = {}
        self._targets: dict[LinkedClaim, tuple[LinkedStatement, Ref] | None] = {}

    def of(self, said: LinkedStatement) -> dict[Ref, Change]:
        """The first change to each of its values. The empty key is for all of the statement."""
        found: dict[Ref, Change] = {}
        for later in self._later(said):
            for held in later.held:
                for ref, change in self._changes(said, held):
                    found.setdefault(ref, change)
        return found

    def origin(self, said: LinkedStatement) -> list[str]:
        """The words for the matter that a revision with no topic of its own is about."""
        for held in said.held:
            if _revises(held) and (target := self._target(held)):
                topics = target[0].statement.topics
                words = [word for word in words_of(target[0].text) if stem(word) in topics]
                return words or self.origin(target[0])
        return []

    def _later(self, said: LinkedStatement) -> list[LinkedStatement]:
        """The later statements that might revise it: nearby, or on its topics or entities."""
        cache, seq = self._cache, said.entry.seq
        revisers = cache.seqs(revision_tag(), limit=REVISERS)
        latest = self._revising(frozenset(revisers[:1]))
        if not latest or latest[0].entry.at < said.entry.at:
            return []
        seqs = [other for other in revisers if seq <= other <= seq + NEARBY]
        tags = [revision_tag(topic) for topic in said.statement.topics]
        entities = said.entities
        if len(revisers) <= FEW:
            seqs += [other for key in (*tags, *entities) for other in self._few.get(key, ())]
        else:
            seqs += [other for tag in tags for other in cache.seqs(tag, limit=PER_MATTER)]
            seqs += [x for id in entities for x in cache.seqs(revision_tag(), id, PER_MATTER)]
        found = self._revising(frozenset(seqs))
        first = bisect_right(found, said.order, key=lambda later: later.order)
        return found[first : first + MOST_STATEMENTS]

    def _revising(self, seqs: frozenset[int]) -> list[LinkedStatement]:
        if seqs not in self._read:
            statements = self._cache.read(seqs)
            self._read[seqs] = [x for x in statements if revision_tag() in x.statement.tags]
        return self._read[seqs]

    @cached_property
    def _few(self) -> dict[str, set[int]]:
        """All revising messages by tag and by entity, in one read where each would take one."""
        found = defaultdict(set)
        for said in self._cache.read(self._cache.seqs(revision_tag(), limit=REVISERS)):
            for key in (*said.statement.tags, *said.entities):
                found[key].add(said.entry.seq)
        return found

    def _changes(self, said: LinkedStatement, later: LinkedClaim) -> Iterator[tuple[Ref, Change]]:
        claim = later.claim
        if claim.relation == p.REPLACES:
            yield from self._replaced(said, later)
        elif claim.relation == p.STOPS and claim.word:
            is_news = said.entry.seq != later.said.entry.seq and not _stops(said)
            if is_news and claim.word in said.stems and self._same_people(said, later.said):
                yield (), Change(later.said)
        elif claim.relation == p.STOPS:
            is_meant = self._same_matter(said, later.said) or self._target(later) == (
                said,
                _first(said, p.WHEN),
            )
            if is_meant and not _stops(said) and _is_ahead(said, later.said) and said.days:
                yield (), Change(later.said)
        elif _revises(later):
            yield from self._moved(said, later)

    def _moved(self, said: LinkedStatement, later: LinkedClaim) -> Iterator[tuple[Ref, Change]]:
        change = Change(later.said, later.claim.value, later.claim.relation == p.CORRECTS)
        target = self._target(later)
        if target and target[0] is said:
            yield target[1], change
        elif target and set(said.statement.topics) & set(target[0].statement.topics):
            # "I said Monday for the audit, but it's Friday" reaches where that was first said.
            wrong = target[0].entity(target[1])
            yield from ((x.claim.value, change) for x in said.held if wrong and x.value == wrong)
        elif later.claim.relation in p.EVENTS and self._same_matter(said, later.said):
            for held in said.held:
                is_rival = held.claim.relation == later.claim.relation and held.key != later.key
                if is_rival and _is_ahead(said, later.said):
                    yield held.claim.value, change

    def _replaced(self, said: LinkedStatement, later: LinkedClaim) -> Iterator[tuple[Ref, Change]]:
        is_contrast = later.claim.change == p.END
        sentence = self._cache.sentence(later.said)
        if said in sentence or later.value is None:
            return
        shared = {id for other in sentence for id in other.entities} - {later.value}
        topics = {topic for other in sentence for topic in other.statement.topics}
        is_about = bool(
            shared.intersection(said.entities) or topics.intersection(said.statement.topics)
        ) or (not topics and later.said.entry.seq - said.entry.seq <= NEARBY)
        if later.claim.change == p.NEW:  # "I switched from Acme to Zenith"
            for link in said.links if said.statement.mood == p.FACT else ():
                if (
                    link.entity_id == later.value
                    and _is_ahead(said, later.said)
                    and self._same_people(said, later.said)
                ):
                    yield (link.span.start, link.span.end), Change(later.said, later.claim.subject)
            return
        for held in said.held:
            if held.value == later.value and (
                is_about if is_contrast else held.claim.relation == p.ROLE
            ):
                by = next(
                    (other for other in sentence if other.link(later.claim.subject) in other.links),
                    later.said,
                )
                yield held.claim.value, Change(by, later.claim.subject, is_contrast)

    def _target(self, later: LinkedClaim) -> tuple[LinkedStatement, Ref] | None:
        """The nearby value that a revision means when it names no matter of its own."""
        if later not in self._targets:
            self._targets[later] = self._find_target(later)
        return self._targets[later]

    def _find_target(self, later: LinkedClaim) -> tuple[LinkedStatement, Ref] | None:
        said, entry = later.said, later.said.entry
        is_correction = later.claim.relation == p.CORRECTS
        if said.statement.topics and not is_correction:
            return None
        if is_correction and any(
            x.claim.relation == p.REPLACES for s in self._cache.sentence(said) for x in s.held
        ):
            return None
        nearby = [
            other
            for other in islice(self._cache.before(said, NEARBY), MOST_STATEMENTS)
            if other.entry.thread == entry.thread
            if other.writer == said.writer and other.statement.mood == p.FACT
        ]
        others = set(said.entities) - {later.value}
        found = []
        for other in nearby:
            shared = len(others.intersection(other.entities)) + len(
                other.stems.intersection(said.statement.topics)
            )
            is_last = entry.seq - other.entry.seq <= 2 and not (others or said.statement.topics)
            for ref in _rivals(other, later):
                alike = len(
                    set(other.words(ref).split())
                    & set(said.words(later.claim.value or (0, 0)).split())
                )
                if shared or is_last:
                    found.append((shared, alike, other.order, other, ref))
        return max(found, key=lambda row: row[:3])[3:] if found else None

    def _same_matter(self, said: LinkedStatement, later: LinkedStatement) -> bool:
        """ "The dentist appointment" is "the appointment", but not "the vet appointment"."""
        old, new = set(said.statement.topics), set(later.statement.topics)
        if not new and said.entry.seq != later.entry.seq:  # "the audit has moved, it's now ..."
            new = {topic for x in self._cache.sentence(later) for topic in x.statement.topics}
        owners = _owners(said), _owners(later)
        if not old & new or (all(owners) and owners[0].isdisjoint(owners[1])):
            return False
        return any(
            _modifiers(said, t) in ("", _modifiers(later, t)) or not _modifiers(later, t)
            for t in old & new
        )

    def _same_people(self, said: LinkedStatement, later: LinkedStatement) -> bool:
        old, new = (
            {
                x.entity_id
                for s in ([one] if "i" in one.stems else self._cache.sentence(one))
                for x in s.links
                if x.span.type == PERSON
            }
            - {None, one.writer}
            for one in (said, later)
        )
        return bool(old & new) or (not old and not new and said.writer == later.writer)


def _revises(held: LinkedClaim) -> bool:
    claim = held.claim
    return claim.relation == p.CORRECTS or (claim.relation in p.EVENTS and claim.change == p.NEW)


def _stops(said: LinkedStatement) -> bool:
    return any(claim.relation == p.STOPS for claim in said.statement.claims)


def _first(said: LinkedStatement, relation: str) -> Ref:
    return next((claim.value for claim in said.statement.claims if claim.relation == relation), ())


def _is_ahead(said: LinkedStatement, later: LinkedStatement) -> bool:
    """Whether it was still a plan, and not a report of what had happened."""
    return said.days is None or said.days[1] >= max(
        said.entry.at.date(), later.entry.at.date() - GRACE
    )


def _rivals(said: LinkedStatement, later: LinkedClaim) -> list[Ref]:
    """The values in a statement that the later one could stand in for."""
    link = later.link
    if later.claim.relation == p.STOPS:
        return [ref for ref in [_first(said, p.WHEN)] if ref]
    if link is None:
        return [
            held.claim.value
            for held in said.held
            if held.claim.relation == p.AMOUNT and held.key != later.key
        ]
    return [
        (x.span.start, x.span.end)
        for x in said.links
        if x.span.kind in (NAME, DATE) and x.span.type == link.span.type
        if x.entity_id != link.entity_id and x.entity_id not in later.said.entities
    ]


def _owners(said: LinkedStatement) -> set[str | None]:
    """Those in the possessive, and a person that the statement opens with."""
    text = said.entry.text
    return {
        link.entity_id
        for link in said.links
        if link.span.kind == NAME and text[link.span.end : link.span.end + 2] in ("'s", "’s")
    }


def _modifiers(said: LinkedStatement, topic: str) -> str:
    """The noun right before this one."""
    stems = stems_of(said.text)
    at = stems.index(topic) if topic in stems else 0
    return stems[at - 1] if at and stems[at - 1] in said.statement.topics else ""
