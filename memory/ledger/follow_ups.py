"""Later statements that probably change an earlier one. They retire nothing."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from memory.ledger.linked import LinkedStatement
from memory.ledger.matters import are_two_things, same_matter
from memory.ledger.statement_cache import MOST_NEARBY, StatementCache
from memory.schema import statements as p
from memory.schema.statements import tag

LATEST = 6  # the messages that are read for one topic or entity
AT_ONCE = timedelta(hours=1)  # within it, "no wait" means the message before


def follow_ups(cache: StatementCache, said: LinkedStatement) -> set[LinkedStatement]:
    own = said.statement
    if own.mood not in (p.FACT, p.DENIAL) and not own.claims:
        return set()
    found = {x for x in cache.just_after(said, p.HINTS_LAST) if _points_at(cache, x, said)}
    if _has_happened(said):
        return found  # and stays so
    return found | {x for x in _candidates(cache, said) if _bears_on(x, said)}


def _has_happened(said: LinkedStatement) -> bool:
    """ "I went on Monday" has, and "I booked it for Monday" has a day that may still move."""
    own = said.statement
    if own.tense != p.PAST or own.negated or p.DEBT in own.topics:
        return False
    is_over = said.days is not None and said.days[1] < said.entry.at.date()
    return not own.claims or (is_over and len(said.claims(p.WHEN, p.WHERE)) == len(own.claims))


def _named(said: LinkedStatement) -> list[str]:
    """A speaker's "I" is in most of what they write, so it ties no two statements together."""
    return [id for id in said.entities if id != said.writer]


def _candidates(cache: StatementCache, said: LinkedStatement) -> Iterator[LinkedStatement]:
    own = said.statement
    keys = [tag(p.HINTS, stem) for stem in (*own.topics, own.verb) if stem]
    # These need no word of change: "no allergies" and then one, or a second value.
    plain = own.topics if own.negated else own.head[-1:] if _defines(said) else ()
    keys += [tag(p.TOPIC, stem) for stem in plain]
    for key, entity_id in [*((key, None) for key in keys), *((p.HINTS, x) for x in _named(said))]:
        latest = cache.seqs(key, LATEST, entity_id)
        # They come last said first, so those after its own message are earlier ones.
        if said.entry.seq in latest:
            latest = latest[: latest.index(said.entry.seq)]
        yield from islice(cache.after(said, key, latest), MOST_NEARBY)


def _defines(said: LinkedStatement) -> bool:
    """It gives its matter a value: "the recital is at 4", "my favourite colour is blue"."""
    own = said.statement
    is_owned = own.owner and not own.verb and not own.tense and "be" in said.stems
    return bool(own.head and (is_owned or said.claims(p.WHEN, p.AMOUNT, p.REPEATS)))


def _points_at(cache: StatementCache, later: LinkedStatement, said: LinkedStatement) -> bool:
    is_prompt = later.entry.at - said.entry.at <= AT_ONCE and not later.statement.owner
    if later.entry is said.entry or (later.statement.head and not is_prompt):
        return False
    before = next((x for x in cache.just_before(later) if x.entry is not later.entry), None)
    return before is not None and before.entry is said.entry


def _bears_on(later: LinkedStatement, said: LinkedStatement) -> bool:
    old, new = said.statement, later.statement
    if later.entry is said.entry or not _may_be_same_party(said, later):
        return False
    if are_two_things(said, later):
        return False
    is_change = p.HINTS in new.tags
    if new.mood == p.HEARSAY:  # a pasted "your appointment has moved"
        return is_change and bool(said.days) and not set(old.head).isdisjoint(new.topics)
    shared = set(old.topics).intersection(new.topics)
    names = set(_named(said)).intersection(_named(later))
    is_central = 2 * len(shared) > min(len(old.topics), len(new.topics)) or (
        not shared.isdisjoint(new.head) and not shared.isdisjoint(old.head)
    )
    if is_central and (is_change or old.negated != new.negated or _restates(said, later)):
        return True
    if not is_change:
        return False
    does_otherwise = tag(p.HINTS, old.verb) in new.tags and said.person == later.person is not None
    if p.DEBT in shared or (does_otherwise and not old.tense):
        return True
    # "Noor cancelled", "I sold the Volvo": a name is all that it has to go by.
    is_named = names and (not new.topics or names - {said.person, later.person})
    return bool(is_named) and (bool(old.claims) or said.person not in names)


def _restates(said: LinkedStatement, later: LinkedStatement) -> bool:
    if not (_defines(said) and _defines(later) and same_matter(said, later)):
        return False
    kinds = ({claim.relation for claim in x.statement.claims} for x in (said, later))
    old, new = kinds
    is_alike = bool(old & new) or not (old or new)
    return is_alike and later.statement.tense != p.PAST and not later.stems <= said.stems


def _may_be_same_party(said: LinkedStatement, later: LinkedStatement) -> bool:
    """Whether nothing shows that they speak of different people or firms."""
    old, new = (one.owner or one.person for one in (said, later))
    if old and new and old != new and old not in later.entities and new not in said.entities:
        return p.DEBT in said.statement.topics and said.writer == later.writer
    if old and not new and old != said.writer:
        named = later.names((0, later.statement.end))
        return not named or not named.isdisjoint(said.entities)
    return said.writer == later.writer or bool(said.statement.claims) or old == new is not None
