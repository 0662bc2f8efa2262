"""The memory as the resolver sees it part of the way through a message."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from memory.ledger.claims import Ledger
from memory.resolve.fold import absorb, index_keys
from memory.schema.links import (
    CREATED,
    MERGED,
    REVIEW,
    SELF,
    Known,
    LateLink,
    Link,
    Resolution,
    Utterance,
)
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.schema.spans import DATE, SPEAKER, Span
from memory.settings import Settings

NEAR = 8  # messages; only a pronoun that nobody in them fits looks further back
SITTING = timedelta(hours=6)
STATED = 0.99  # the score of what the message itself says


@dataclass(frozen=True, slots=True)
class Decision:
    action: str
    reason: str
    entity_id: str | None = None
    score: float = 0.0
    candidates: tuple[str, ...] = ()
    traits: Mapping[str, Any] = field(default_factory=dict)
    founds: bool = False  # a review that stands as its own entity until the user decides


class State:
    def __init__(self, utterance: Utterance, known: Known, settings: Settings) -> None:
        self.utterance, self.known, self.settings = utterance, known, settings
        self.links: dict[Span, Link] = {}  # by the span as it was found
        self._changed: dict[str, Profile] = {}
        self._counts = Counter[str]()
        self._founded: set[str] = set()
        self._indexed: dict[str, dict[str, None]] = defaultdict(dict)  # this message's own keys
        self._fetched: dict[str, list[Profile]] = {}
        self._joined: dict[str, LateLink] = {}
        self._stored: dict[str, Profile | None] = {}
        self._users_own: list[LateLink] = []
        self.ledger = Ledger(known)

    @cached_property
    def _recent(self) -> list[tuple[Entry, list[Link]]]:
        return self._last(min(NEAR, self.settings.context_window))

    def _last(self, count: int) -> list[tuple[Entry, list[Link]]]:
        return self.known.recent(self.utterance.entry.thread, count)[::-1] if count else []

    def earlier(self, whole: bool) -> list[tuple[Entry, list[Link]]]:
        """The last few messages of the context window, or all of it. The latest comes first."""
        if not whole or len(self._recent) < NEAR:
            return self._recent
        return self._window

    @cached_property
    def _window(self) -> list[tuple[Entry, list[Link]]]:
        return self._last(self.settings.context_window)

    def presence(self, profile: Profile) -> int:
        """How often the last few messages of this sitting, and this one so far, mention it."""
        at = self.utterance.entry.at
        messages = [links for entry, links in self._recent if abs(at - entry.at) < SITTING]
        ids = [link.entity_id for links in messages for link in links if link.span.kind != SPEAKER]
        return ids.count(profile.id) + self._counts[profile.id]

    @cached_property
    def _ages(self) -> dict[str, int]:
        ages: dict[str, int] = {}
        for age, (_, links) in enumerate(self._recent, 1):
            for link in links:
                if link.entity_id and link.span.kind != DATE:
                    ages.setdefault(link.entity_id, age)
        return ages

    def age(self, profile: Profile) -> int | None:
        """How many messages ago it was mentioned, if in one of the last few."""
        return 0 if profile.id in self._changed else self._ages.get(profile.id)

    def in_window(self) -> list[Profile]:
        return self._profiles([*self._changed, *self._ages])

    def profile(self, entity_id: str | None) -> Profile | None:
        if entity_id is None or entity_id == SELF:
            return None
        if entity_id not in self._changed and entity_id not in self._joined:
            if entity_id not in self._stored:
                self._stored[entity_id] = self.known.profile(entity_id)
            if (stored := self._stored[entity_id]) is None:
                return None
            entity_id = stored.id
        while entity_id in self._joined:
            entity_id = self._joined[entity_id].into
        return self._changed.get(entity_id) or self._stored.get(entity_id)

    def current_id(self, entity_id: str | None) -> str | None:
        """The id after any merges."""
        profile = self.profile(entity_id)
        return profile.id if profile else entity_id

    def fetch(self, keys: Sequence[str]) -> list[Profile]:
        """The entities under these keys, the last mentioned first."""
        limit = self.settings.candidate_limit
        if missing := [key for key in dict.fromkeys(keys) if key not in self._fetched]:
            found = self.known.candidates(missing, limit)
            self._fetched.update({key: found.get(key, []) for key in missing})
            self._stored.update({p.id: p for profiles in found.values() for p in profiles})
        ids = [profile.id for key in keys for profile in self._fetched[key]]
        for key in keys:
            own = reversed(self._indexed.get(key, {}))
            ids += [id for id, _ in zip(own, range(limit), strict=False)]
        return self._profiles(ids)

    def _profiles(self, ids: Iterable[str]) -> list[Profile]:
        found = {p.id: p for id in dict.fromkeys(ids) if (p := self.profile(id))}
        return sorted(found.values(), key=lambda p: (p.last_seq, p.since), reverse=True)

    def new_id(self, span: Span) -> str:
        entity_id = self.utterance.new_id(span)
        self._founded.add(entity_id)
        return entity_id

    def record(
        self, span: Span, decision: Decision, traits: Mapping[str, Any], type: str = ""
    ) -> Link:
        """Note the decision. A mention takes the type of its entity, or else the one given."""
        seq, entity_id = self.utterance.entry.seq, decision.entity_id
        is_new = entity_id in self._founded and entity_id not in self._changed
        old = None if is_new else self.profile(entity_id)
        type = old.type if old else type or span.type
        link = self.links[span] = Link(
            seq,
            span if type == span.type else replace(span, type=type),
            old.id if old else entity_id,
            decision.action,
            round(decision.score, 3),
            decision.reason,
            decision.candidates,
            {
                key: value
                for key, value in {**traits, **decision.traits}.items()
                if value or key == "owner"
            },
        )
        if old or is_new:
            new = absorb(old, link)
            self._counts[new.id] += 1
            self._keep(new if new.last_seq == seq else replace(new, last_seq=seq), old)
        return link

    def _keep(self, new: Profile, old: Profile | None) -> None:
        self._changed[new.id] = new
        if old is None or (old.forms, old.roles, old.hints) != (new.forms, new.roles, new.hints):
            for key in index_keys(new):
                self._indexed[key][new.id] = None

    def join(self, profile: Profile, into: Profile, reason: str) -> None:
        """One entity turns out to be another."""
        self._joined[profile.id] = LateLink(profile.id, into.id, reason)
        joined = replace(
            into,
            forms=tuple(dict.fromkeys(into.forms + profile.forms)),
            roles=profile.roles + into.roles,
            gender=into.gender or profile.gender,
            pronoun=into.pronoun or profile.pronoun,
        )
        self._keep(joined, into)

    def join_user(self, profile: Profile, reason: str) -> None:
        """An earlier entity turns out to be the user."""
        self._users_own.append(LateLink(profile.id, SELF, reason))
        self._stored[profile.id] = None

    def resolution(self) -> Resolution:
        links = sorted(self.links.values(), key=lambda link: (link.span.start, link.span.end))
        if self._joined:
            links = [self._after_joins(link) for link in links]
        late = [
            replace(late, into=self.current_id(late.into) or late.into)
            for late in self._joined.values()
            if late.entity_id not in self._founded
        ]
        return Resolution(links, [*late, *self._users_own])

    def _after_joins(self, link: Link) -> Link:
        traits = dict(link.traits)
        if traits.get("owner"):
            traits["owner"] = self.current_id(traits["owner"])
        entity_id = self.current_id(link.entity_id)
        others = (self.current_id(id) for id in link.candidates)
        candidates = tuple(dict.fromkeys(id for id in others if id and id != entity_id))
        late = self._joined.get(link.entity_id or "")
        link = replace(link, entity_id=entity_id, candidates=candidates, traits=traits)
        if late and (link.action == CREATED or (link.action == REVIEW and not candidates)):
            return replace(link, action=MERGED, score=STATED, reason=late.reason)
        return link
