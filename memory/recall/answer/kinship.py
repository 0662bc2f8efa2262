"""Who holds a role: as told, from the other side, or through a chain of two roles."""

from dataclasses import dataclass

from memory.facts import roles
from memory.facts.ledger import Ledger
from memory.facts.said import Held, Said
from memory.schema import statements as p
from memory.schema.links import SELF
from memory.schema.spans import NAME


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
        found = self._told(owner, role, detail, past)
        if owner and not past and not detail:
            found += self._from_the_other_side(owner, role) + self._along_paths(owner, role)
            found += self._in_laws(owner, role)
            if not found and roles.inverse_of(role) == "parent":  # a couple share their children
                partners = self._plain(owner, "partner")
                found = [x for one in partners for x in self._told(one.entity_id, role)]
        return list({x.entity_id: x for x in found if x.entity_id != owner}.values())

    def further(self, owner: str, role: str) -> list[Holder]:
        """Those who were told of as a second or another."""
        return [
            Holder(held.value, (held.said,))
            for held in self._claims(owner, [role])
            if held.value and held.subject == owner and held.claim.change == p.ALSO
            if self._ledger.is_current(held)
        ][-1:]

    def staff(self, firm: str) -> list[Holder]:
        shelf, is_current = self._ledger.shelf, self._ledger.is_current
        jobs = [(x.subject, x) for x in shelf.claims(p.EMPLOYER, firm) if x.value == firm]
        jobs += [(x.value, x) for x in shelf.claims(p.ROLE, firm) if x.subject == firm]
        return [
            Holder(id, (held.said,))
            for id, held in dict(jobs).items()
            if id and id != SELF and is_current(held)
        ]

    def _in_laws(self, owner: str, role: str) -> list[Holder]:
        """The mother of the user's partner is the user's mother-in-law."""
        if roles.paths_of(f"{role}-in-law") != [["partner", role]]:
            return []
        is_partner = any(x.entity_id == owner for x in self._plain(SELF, "partner"))
        return self._told(SELF, f"{role}-in-law") if is_partner else []

    def has_left(self, entity_id: str, role: str) -> bool:
        """Whether it is told that they held the role, and no longer do."""
        claims = [x for x in self._claims(entity_id, _kindred(role)) if x.value == entity_id]
        told = [
            x
            for x in claims
            if x.claim.change not in (p.STATED, p.NEW) or (x.link and x.link.span.kind == NAME)
        ]
        return bool(told) and not any(map(self._ledger.is_current, told))

    def _claims(self, entity_id: str | None, words: list[str]) -> list[Held]:
        claims = [
            heir
            for family in dict.fromkeys(map(roles.family_of, words))
            for held in self._ledger.shelf.claims(p.ROLE, entity_id, family)
            if held.claim.word in words and held.claim.value
            for heir in self._ledger.with_heirs(held)
        ]
        return sorted(dict.fromkeys(claims), key=lambda held: held.said.order)

    def _told(
        self, owner: str | None, role: str, detail: str = "", past: bool = False
    ) -> list[Holder]:
        holds = self._ledger.is_former if past else self._ledger.is_current
        claims = [
            held
            for held in self._claims(owner, _kindred(role))
            if owner in (None, held.subject) and held.value and holds(held)
            if set(detail.split()) <= {*held.claim.detail.split(), *held.said.stems}
            if held.claim.word == role or self._can_be(held.value, role)
        ]
        if roles.is_exclusive(role) and not detail:  # a running partner is none
            claims = [x for x in claims if not x.claim.detail and x.claim.change != p.ALSO]
        if not roles.is_kin(role):
            claims = [x for x in claims if x.claim.word == role] or claims
            is_own = [
                x
                for x in claims
                if x.claim.subject != p.UNSAID or x.claim.change in (p.ALSO, p.NEW)
            ]
            claims = is_own or claims
        return [Holder(held.value, (held.said,)) for held in claims if held.value]

    def _from_the_other_side(self, owner: str, role: str) -> list[Holder]:
        back = roles.inverse_of(role)
        if back is None or owner == SELF:
            return []
        return [
            Holder(held.subject, (held.said,))
            for held in self._claims(owner, roles.covered_by(back))
            if held.value == owner and held.subject and not held.claim.detail
            if held.claim.subject != p.UNSAID and self._ledger.is_current(held)
            if self._can_be(held.subject, role)
        ]

    def _can_be(self, entity_id: str, role: str) -> bool:
        wanted = roles.gender_of(role)
        profile = self._ledger.library.profile(entity_id) if entity_id != SELF else None
        if profile is None:
            return not wanted
        return not wanted or (profile.gender or profile.pronoun) in ("", wanted)

    def _plain(self, owner: str, role: str) -> list[Holder]:
        return self._told(owner, role) + self._from_the_other_side(owner, role)

    def _along_paths(self, owner: str, role: str) -> list[Holder]:
        return [
            Holder(second.entity_id, first.sources + second.sources)
            for near, far in roles.paths_of(role)
            for first in self._plain(owner, near)
            for second in self._plain(first.entity_id, far)
        ]


def _kindred(role: str) -> list[str]:
    """The roles that may be meant: the narrower ones, and "partner" for "girlfriend"."""
    wider = [
        word for word in ("partner", "spouse", "child", "sibling") if role in roles.covered_by(word)
    ]
    return list(dict.fromkeys([*roles.covered_by(role), *wider]))
