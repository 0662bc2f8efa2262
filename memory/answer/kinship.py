"""Who holds a role: as told, from the other side, or through a chain of two roles."""

from dataclasses import dataclass

from memory.facts import protocol as p
from memory.facts import roles
from memory.facts.ledger import Ledger
from memory.facts.said import Held, Said
from memory.resolve.protocol import SELF


@dataclass(frozen=True, slots=True)
class Holder:
    entity_id: str
    sources: tuple[Said, ...]


class Kinship:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def holders(
        self, owner: str | None, role: str, detail: str = "", past: bool = False
    ) -> list[Holder]:
        """The last told come last. With no owner, the role may be anybody's."""
        found = (
            self._told(owner, [role], detail, past)
            if role not in ("child", "parent", "sibling", "grandchild")
            else []
        )
        found = found or self._told(owner, roles.covered_by(role), detail, past)
        if owner and not past and not detail:
            found += self._from_the_other_side(owner, role) + self._chained(owner, role)
            if not found and roles.inverse_of(role) == "parent" and owner != SELF:
                found = [
                    x
                    for partner in self._plain(owner, "partner")
                    for x in self._told(partner.entity_id, roles.covered_by(role), "", False)
                ]
        return list(
            {holder.entity_id: holder for holder in found if holder.entity_id != owner}.values()
        )

    def _claims(self, entity_id: str | None, words: list[str]) -> list[Held]:
        families = dict.fromkeys(map(roles.family_of, words))
        claims = [
            heir
            for family in families
            for held in self._ledger.shelf.claims(p.ROLE, entity_id, family)
            if held.claim.word in words and held.claim.value
            for heir in self._ledger.with_heirs(held)
        ]
        return sorted(dict.fromkeys(claims), key=lambda held: held.said.order)

    def _told(self, owner: str | None, words: list[str], detail: str, past: bool) -> list[Holder]:
        holds = self._ledger.is_former if past else self._ledger.is_current
        claims = [x for x in self._claims(owner, words) if owner in (None, x.subject) and holds(x)]
        exact = [
            held
            for held in claims
            if set(detail.split()) <= (set(held.claim.detail.split()) | held.said.stems)
        ]
        if not detail and owner:
            plain = [held for held in exact if not held.claim.detail]
            exact = plain if plain or roles.is_exclusive(words[0]) else exact
        firm = [held for held in exact if held.claim.change != p.LOOSE]
        chosen = exact if roles.is_kin(words[0]) else firm or exact
        return [Holder(held.value, (held.said,)) for held in chosen if held.value]

    def _from_the_other_side(self, owner: str, role: str) -> list[Holder]:
        back = roles.inverse_of(role)
        if back is None or owner == SELF:
            return []
        return [
            Holder(held.subject, (held.said,))
            for held in self._claims(owner, roles.covered_by(back))
            if held.value == owner and held.subject and not held.claim.detail
            if self._ledger.is_current(held) and self._can_be(held.subject, role)
        ]

    def _can_be(self, entity_id: str, role: str) -> bool:
        profile = self._ledger.library.profile(entity_id)
        gender, wanted = getattr(profile, "gender", None), roles.gender_of(role)
        if entity_id == SELF:
            return wanted is None
        return not gender or wanted in (None, gender)

    def _plain(self, owner: str, role: str) -> list[Holder]:
        return self._told(owner, roles.covered_by(role), "", False) + self._from_the_other_side(
            owner, role
        )

    def _chained(self, owner: str, role: str) -> list[Holder]:
        return [
            Holder(second.entity_id, first.sources + second.sources)
            for near, far in roles.chains_of(role)
            for first in self._plain(owner, near)
            for second in self._plain(first.entity_id, far)
        ]
