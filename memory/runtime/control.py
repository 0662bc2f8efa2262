"""Check the user's decisions, log them, and take them back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from memory.errors import InputError
from memory.ledger.claims import Ledger
from memory.ledger.slots import slot_of
from memory.records import Claim, Entity, Mention
from memory.runtime import corrections, reviews, views
from memory.runtime.pipeline import Pipeline
from memory.runtime.rework import rework
from memory.schema.ids import opaque_id
from memory.schema.inputs import checked_name, checked_type, new_entry
from memory.schema.log import Entry
from memory.schema.profile import Profile
from memory.schema.spans import DATE, GIVEN, NAME, SPEAKER
from memory.store.session import Session
from memory.store.table import ALL

NAMING_KINDS = (NAME, GIVEN, SPEAKER)


def undo(pipeline: Pipeline, user: str) -> str:
    """All that came after the decision is derived again, which may be much."""

    def latest(session: Session) -> int:
        return next((decision.seq for decision in session.log.decisions(1)), ALL)

    return rework(pipeline, user, latest, lambda session: Control(session, pipeline).undo())


class Control:
    def __init__(self, session: Session, pipeline: Pipeline) -> None:
        self._session = session
        self._deriver = pipeline.deriver(session)

    def declare(self, name: str, type: str, aliases: Sequence[str]) -> Entity:
        if isinstance(aliases, str) or not isinstance(aliases, Iterable):
            raise InputError(f"aliases must be a list of names, such as [{aliases!r}].")
        names = dict.fromkeys(map(checked_name, (name, *aliases)))
        entry = self._decide("declare", {"type": checked_type(type)}, "\n".join(names))
        link = self._session.derived.links_in([entry.seq])[entry.seq][0]
        if link.entity_id is None:
            raise InputError(f"Several entities are called {name!r}. Declare a fuller name.")
        return self._entity(link.entity_id)

    def rename(self, entity_id: str, name: str) -> Entity:
        id = self._named(entity_id, "renamed").id
        self._decide("rename", {"entity": id}, checked_name(name))
        return self._entity(id)

    def retype(self, entity_id: str, type: str) -> Entity:
        id = self._named(entity_id, "retyped").id
        self._decide("retype", {"entity": id, "type": checked_type(type)})
        return self._entity(id)

    def merge(self, keep_id: str, other_id: str) -> Entity:
        keep, other = self._named(keep_id, "merged"), self._named(other_id, "merged")
        if keep.id == other.id:
            raise InputError(f"Both ids are already {keep.name}. Name two different entities.")
        self._decide("merge", {"entity": keep.id, "other": other.id})
        return self._entity(keep.id)

    def split(self, entity_id: str, mentions: Iterable[Mention]) -> Entity:
        profile = self._named(entity_id, "split")
        listed = list(mentions) if isinstance(mentions, Iterable) else [mentions]
        if not all(isinstance(mention, Mention) for mention in listed):
            raise InputError("mentions must be a list of what `why` or `mentions` returned.")
        links = self._session.derived.links_to(profile.id)
        own = views.as_mentions(self._session, [link for link in links if link.span.text])
        kinds = {(m.message_id, m.start, m.end): m.kind for m in own}
        chosen = {(m.message_id, m.start, m.end) for m in listed}
        if not chosen <= kinds.keys():
            raise InputError(f"Not all of these mentions are of {profile.name}. See `why`.")
        for side in (chosen, kinds.keys() - chosen):
            if not any(kinds[place] in NAMING_KINDS for place in side):
                raise InputError(
                    "Each side of a split needs a mention by name. Choose some of "
                    f"{profile.name}'s names, and leave at least one."
                )
        entry = self._decide("split", {"mentions": [list(place) for place in sorted(chosen)]})
        return self._entity(entry.data["new"])

    def review(self, review_id: str, confirm: bool, entity_id: str | None) -> None:
        data = reviews.verdict(self._session, review_id, confirm, entity_id)
        self._decide("confirm" if confirm else "reject", data)

    def state(self, entity_id: str, attribute: str, value: str, label: str) -> Claim:
        decision = corrections.statement(self._session, entity_id, attribute, value, label)
        entry, store = self._decide("state", *decision), self._session.derived
        [assertion] = store.assertions_in([entry.seq])
        for claim in store.claims_in(assertion.subject_id, slot_of(assertion)):
            if claim.seq == entry.seq:
                return Ledger(store).as_claim(claim)
        raise InputError(f"It is not clear who {value!r} is. Give an entity's id.")

    def retract(self, claim_id: str) -> None:
        self._decide("retract", *corrections.retraction(self._session, claim_id))

    def dismiss(self, entity_id: str) -> None:
        self._decide("dismiss", {"entity": self._named(entity_id, "dismissed").id})

    def undo(self) -> str:
        latest = self._session.log.decisions(1)
        if not latest:
            raise InputError("There is no decision to undo. A forget can't be undone.")
        self._session.log.remove(latest[0].seq)
        self._deriver.replay(latest[0].seq)
        return latest[0].kind

    def _decide(self, kind: str, data: dict[str, Any], text: str = "") -> Entry:
        entry = new_entry(kind, text)
        if kind in ("split", "reject"):
            data = {**data, "new": opaque_id(entry.id)}
        [entry] = self._session.log.append([replace(entry, data=data)])
        self._deriver.decision(entry)
        self._session.log.mark_derived(entry.seq)
        return entry

    def _named(self, entity_id: str, verb: str) -> Profile:
        profile = views.profile_of(self._session, entity_id)
        if profile.type == DATE:
            raise InputError(f"A date can't be {verb}: it is its range of days.")
        return profile

    def _entity(self, entity_id: str) -> Entity:
        return views.as_entity(views.profile_of(self._session, entity_id))
