"""Find the user's sentences about a topic, for the user to choose from."""

import re
from collections.abc import Collection, Iterator, Sequence

from memory.errors import InputError
from memory.forget.plan import Plan
from memory.lang import wordlists
from memory.lang.sentences import sentences
from memory.lang.stems import stem, stems_of, words_of
from memory.models.embedder import load_embedder
from memory.recall.search.terms import listed
from memory.runtime.engine import Engine
from memory.runtime.query import asking
from memory.schema import claims as c
from memory.schema.library import Query
from memory.schema.links import SELF, Link
from memory.schema.log import MESSAGE, REPLY, Entry
from memory.schema.reading import STOPS
from memory.schema.spans import DESCRIPTOR, PERSON, SPEAKER
from memory.store.session import Session

WORDED = (MESSAGE, "state", "retract")  # the entries that hold the user's own words
MOST_HITS = 40
# A search always has a first hit, so one counts only if it is close, and near the closest.
LEAST_COSINE, LEAST_BESIDE_CLAIMS, NEAR_THE_CLOSEST = 0.33, 0.45, 0.16

Sentence = tuple[int, int, int]  # a position in the log, a start and an end


def sentences_about(engine: Engine, user: str, text: str) -> list[str]:
    engine.flush(user, engine.settings.wait)
    with asking(engine, user, text, None, None, thorough=True) as (query, library):
        topic = _Topic(query)
        hits = engine.index(user).search(query, library, MOST_HITS)
    with engine.store.read(user) as session:
        claimed, values = _claimed(session, topic)
        entries = {e.seq: e for e in session.log.since() if e.kind in WORDED}
        worded = [x for entry in entries.values() for x in _worded(entry, topic, values)]
        near = [x for h in hits if h.seq in entries for x in _at(entries[h.seq], h.start, h.end)]
        links = session.derived.links_in({seq for seq, _, _ in (*worded, *near)})

    def words(sentence: Sentence) -> str:
        return entries[sentence[0]].text[sentence[1] : sentence[2]]

    def fitting(found: Sequence[Sentence]) -> list[Sentence]:
        return [x for x in found if topic.fits(words(x), _inside(links[x[0]], x))]

    found = {x for seq, start, end in claimed for x in _at(entries[seq], start, end)}
    found |= {x for x in worded if values.search(words(x))} | set(fitting(worded))
    near = [x for x in fitting(near) if x not in found]
    if near and topic.words and (embedder := load_embedder(engine.settings)):
        vectors = embedder.embed([" ".join(topic.words), *map(words, near)])
        cosines = vectors[1:] @ vectors[0]
        least = LEAST_BESIDE_CLAIMS if claimed else LEAST_COSINE
        least = max(least, cosines.max() - NEAR_THE_CLOSEST)
        found |= {x for x, cosine in zip(near, cosines, strict=True) if cosine >= least}
    return list(dict.fromkeys(map(words, sorted(found))))


def plan_sentences(session: Session, chosen: Collection[str]) -> Plan:
    """Every copy of these sentences."""
    plan = Plan()
    for entry in session.log.since():
        for start, end in sentences(entry.text):
            if entry.text[start:end] not in chosen:
                continue
            if entry.kind in ("state", "retract"):
                plan.cut_whole(entry)
            elif entry.kind in (MESSAGE, REPLY):
                plan.cut(entry, (start, end))
    if missing := sorted(set(chosen) - set(plan.sentences())):
        raise InputError(
            f"No message holds the sentence {missing[0]!r:.80}, so nothing was forgotten. "
            "Pass sentences exactly as `sentences_about` lists them."
        )
    return plan


class _Topic:
    """Whose it is, and the words that are left: "my salary", "Lena's phone number"."""

    def __init__(self, query: Query) -> None:
        people = [x for x in query.links if x.span.type == PERSON and x.entity_id]
        owner = max(people, key=lambda link: len(link.span.text), default=None)
        rest = query.text
        if owner:
            rest = f"{rest[: owner.span.start]} {rest[owner.span.end :]}"
        said, skipped = words_of(rest), listed("stop") | _listed("filler")
        is_own = not _listed("own").isdisjoint(said)
        self.owner = owner.entity_id if owner else SELF if is_own else None
        self.words = [word for word in said if word not in skipped]
        self.stems = set(map(stem, self.words))
        if not self.words and self.owner in (None, SELF):
            raise InputError('Say what to look for, such as "my salary". For all, use forget_user.')

    def attributes(self) -> list[str]:
        table = wordlists.load("forgetting")["attributes"]
        fitting = [name for name in table if self.stems <= set(stems_of(table[name]))]
        # An address with no other word is where one lives.
        return [c.HOME] if self.stems == {stem("address")} else fitting

    def fits(self, sentence: str, links: Sequence[Link]) -> bool:
        """Somebody else's salary is not mine."""
        if self.owner != SELF:
            return self.owner is None or any(link.entity_id == self.owner for link in links)
        others = [x for x in links if x.span.type == PERSON and x.entity_id != SELF]
        if any(link.span.kind == SPEAKER for link in others):
            return False
        said = words_of(sentence)
        roles = sum(x.span.kind == DESCRIPTOR and x.traits.get("owner") == SELF for x in others)
        is_own = said.count("my") > roles or not _listed("subject").isdisjoint(said)
        return is_own or not others


def _claimed(session: Session, topic: _Topic) -> tuple[list[Sentence], re.Pattern[str]]:
    """Where such claims were made, also former and retracted ones; and their unique values."""
    store = session.derived
    made = [
        a for slot in topic.attributes() for a in store.assertions_of(topic.owner or SELF, slot)
    ]
    values = {a.value for a in made if a.attribute in (c.PHONE, c.EMAIL) and a.stance != STOPS}
    pattern = "|".join(rf"(?<!\w){re.escape(value)}(?!\w)" for value in sorted(values))
    return [(a.seq, a.start, a.end) for a in made], re.compile(pattern or "(?!)", re.IGNORECASE)


def _worded(entry: Entry, topic: _Topic, values: re.Pattern[str]) -> Iterator[Sentence]:
    for start, end in sentences(entry.text):
        text = entry.text[start:end]
        if values.search(text) or topic.stems <= set(stems_of(text)):
            yield entry.seq, start, end


def _at(entry: Entry, first: int, last: int) -> list[Sentence]:
    return [(entry.seq, a, b) for a, b in sentences(entry.text) if a < last and first < b]


def _inside(links: Sequence[Link], sentence: Sentence) -> list[Link]:
    _, start, end = sentence
    return [x for x in links if x.span.kind == SPEAKER or start <= x.span.start < end]


def _listed(key: str) -> frozenset[str]:
    return wordlists.words("forgetting", key)
