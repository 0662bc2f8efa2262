"""What holds, as of a given time. Whatever states a claim asks here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from memory.lang import kinship
from memory.ledger.slots import is_ex, is_part, key_of, read_label, role_slot, slot_of
from memory.records import Claim, Relation
from memory.schema import claims as c
from memory.schema.claims import Assertion, StoredClaim
from memory.schema.links import SELF, Known, Link
from memory.schema.reading import CORRECTS, HOLDS, NEW

BOSS = role_slot("boss")


class Ledger:
    """Reads one state of a memory. With no time, all that was said counts."""

    def __init__(self, known: Known, at: datetime | None = None) -> None:
        self._known, self._at = known, at
        self._slots: dict[tuple[str, str], list[StoredClaim]] = {}

    def claims(self, entity_id: str | None = None, history: bool = False) -> list[Claim]:
        """Everybody's, or those that have this entity as their subject or their value."""
        return self._shown(self._known.claims(entity_id), history)

    def values(self, subject_id: str, attribute: str, history: bool = False) -> list[Claim]:
        """One subject's claims with one attribute, the first told first."""
        if attribute == c.ROLE:
            own = (x for x in self._known.claims(subject_id) if x.subject_id == subject_id)
            return self._shown((x for x in own if x.attribute == c.ROLE), history)
        return self._shown(self._slot(subject_id, attribute), history)

    def holders(self, label: str, owner_id: str = SELF, history: bool = False) -> list[Claim]:
        """The claims that give the owner such a role. None at all is an answer: nobody."""
        own = self._slot(owner_id, role_slot(label))
        return self._shown((claim for claim in own if self._answers_to(claim, label)), history)

    def holder_ids(self, label: str, owner_id: str = SELF, former: bool = False) -> list[str]:
        """Who holds the role: as told, or else from the other side, or else through two steps."""
        told = self.holders(label, owner_id, history=True)
        ids = [claim.value_id for claim in told if claim.current != former]
        if not (told or former):
            ids = [*self._conversely(label, owner_id)] or [*self._in_two_steps(label, owner_id)]
        return [id for id in dict.fromkeys(ids) if id and id != owner_id]

    def meant_by(self, link: Link) -> list[str]:
        """Who a role phrase such as "my boss" stands for, as far as that may be stated."""
        label = " ".join([*link.traits.get("which", ()), link.traits.get("role", "")]).strip()
        owner = link.traits.get("owner") or SELF
        profile, is_former = self._known.profile(owner), link.traits.get("turn") == "former"
        return self.holder_ids(label, profile.id if profile else owner, is_former) if label else []

    def standing(self, label: str, owner_id: str) -> dict[str, bool | None]:
        """Whether each entity that was spoken of in the role holds it; None if it never did."""
        own = (self._as_of(x) for x in self._slot(owner_id, role_slot(label)))
        claims = [x for x in own if x and is_ex(x.label) == is_ex(label)]
        claims.sort(key=lambda claim: (claim.held, claim.until is None))
        return {x.value_id: x.until is None if x.held else None for x in claims if x.value_id}

    def user_name(self) -> str:
        return next((claim.value for claim in self._slot(SELF, c.NAME) if claim.held), "")

    def relations(self, entity_id: str | None = None) -> list[Relation]:
        """The claims between named entities, each once."""
        claims = sorted(self.claims(entity_id, history=True), key=lambda claim: claim.current)
        found = {
            (x.subject_id, x.label or x.attribute, x.value_id): x
            for x in claims
            if x.value_id and (x.subject_id is None or self._name(x.subject_id))
        }
        return [Relation(*key, x.message_id, x.current) for key, x in found.items()]

    def fate(self, assertion: Assertion) -> StoredClaim | None:
        """The claim that an assertion told of, if it has since ended or turned out untrue."""
        if assertion.stance not in (HOLDS, NEW, CORRECTS):
            return None
        said = datetime.fromisoformat(assertion.said)
        own = [
            claim
            for claim in map(self._as_of, self._slot(assertion.subject_id, slot_of(assertion)))
            if claim and (key_of(claim) == key_of(assertion) or is_part(assertion, claim))
        ]
        if any(claim.held and claim.until is None for claim in own):
            return None
        later = (x for x in own if x.ended_by and (x.until is None or _time(x.until) >= said))
        return min(later, key=lambda claim: claim.ended_by, default=None)

    def _slot(self, subject_id: str, slot: str) -> list[StoredClaim]:
        if (subject_id, slot) not in self._slots:
            self._slots[subject_id, slot] = self._known.claims_in(subject_id, slot)
        return self._slots[subject_id, slot]

    def _as_of(self, claim: StoredClaim) -> StoredClaim | None:
        if claim.attribute == c.ROLE and claim.until is None and slot_of(claim) == BOSS:
            claim = self._with_the_job(claim)
        if self._at is None or not claim.held:
            return claim
        if _time(claim.first_said) > self._at:
            return None
        is_ahead = claim.until is not None and _time(claim.until) > self._at
        return replace(claim, until=None, ended_by=()) if is_ahead else claim

    def _with_the_job(self, boss: StoredClaim) -> StoredClaim:
        """A boss stays behind with the employer."""
        told = _time(boss.last_said)
        for job in self._slot(boss.subject_id, c.EMPLOYER):
            if job.held and job.since and job.until and _time(job.since) <= told < _time(job.until):
                return replace(boss, until=job.until, ended_by=job.ended_by)
        return boss

    def _shown(self, stored: Iterable[StoredClaim], history: bool) -> list[Claim]:
        found = (self._as_of(claim) for claim in stored if claim.held)
        kept = [claim for claim in found if claim and (history or claim.until is None)]
        kept.sort(key=lambda claim: (_time(claim.first_said), claim.seq, claim.start))
        return [self.as_claim(claim) for claim in kept]

    def as_claim(self, claim: StoredClaim) -> Claim:
        is_user = claim.subject_id == SELF
        subject = self.user_name() or SELF if is_user else self._name(claim.subject_id)
        return Claim(
            id=claim.id,
            subject=subject or claim.subject or self._described(claim.subject_id),
            subject_id=None if is_user else claim.subject_id,
            attribute=claim.attribute,
            label=claim.label,
            value=(claim.value_id and self._name(claim.value_id)) or claim.value,
            value_id=claim.value_id,
            current=claim.until is None,
            since=_time(claim.since) if claim.since else None,
            until=_time(claim.until) if claim.until else None,
            message_id=claim.message_id,
            author=claim.author,
            confidence=claim.confidence,
        )

    def _name(self, entity_id: str) -> str:
        profile = self._known.profile(entity_id)
        return profile.name if profile else ""

    def _described(self, entity_id: str) -> str:
        """Somebody with no name, of whom a claim was made as "she"."""
        profile = self._known.profile(entity_id)
        for word, owner, *_ in profile.roles if profile else ():
            name = owner and self._name(owner)
            return f"{'my' if owner == SELF else f'{name}’s' if name else 'the'} {word}"
        return "somebody"

    def _answers_to(self, claim: StoredClaim, label: str) -> bool:
        asked, told = read_label(label), read_label(claim.label)
        if is_ex(label) != is_ex(claim.label):
            return False
        if asked.which and told.which and set(asked.which).isdisjoint(told.which):
            return False
        word = asked.role.word
        if kinship.covers(word, told.role.word):
            return True
        # "My wife" may be "my partner Jo", but "my son" is not any child.
        return told.role.word in kinship.akin(word) and self._may_be(claim.value_id, label)

    def _may_be(self, entity_id: str | None, label: str) -> bool:
        role, profile = read_label(label).role, entity_id and self._known.profile(entity_id)
        gender = (profile.gender or profile.pronoun) if profile else ""
        return (
            not role.gender
            or gender == role.gender
            or (not gender and kinship.is_single(role.word))
        )

    def _conversely(self, label: str, owner_id: str) -> Iterator[str | None]:
        word = read_label(label).role.word
        for claim in self.claims(owner_id) if owner_id != SELF else ():
            is_other_side = claim.attribute == c.ROLE and claim.value_id == owner_id
            is_converse = is_other_side and kinship.are_converse(
                read_label(claim.label).role.word, word
            )
            if is_converse and self._may_be(claim.subject_id, label):
                yield claim.subject_id

    def _in_two_steps(self, label: str, owner_id: str) -> Iterator[str | None]:
        for first, second in kinship.paths().get(read_label(label).role.word, ()):
            for step in self.holders(first, owner_id):
                yield from (claim.value_id for claim in self.holders(second, step.value_id or ""))


def _time(iso: str) -> datetime:
    return datetime.fromisoformat(iso)
