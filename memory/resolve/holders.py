"""Who holds a role: "my boss", "Lena's husband", "the dentist"."""

from dataclasses import dataclass, replace
from functools import cache

from memory.extract import roles
from memory.extract.roles import JOB, KIN, NOUN, PET, Phrase
from memory.extract.spans import PERSON
from memory.resolve.given import usual_gender
from memory.resolve.keys import role_keys
from memory.resolve.people import given_name, main_forms
from memory.resolve.profile import Held, Profile
from memory.resolve.protocol import CREATED, MERGED, REVIEW, SELF, UNRESOLVED
from memory.resolve.scene import Decision, Scene
from memory.resolve.words import form_of

SURE, LIKELY, TIED = 0.95, 0.9, 0.85


@dataclass(frozen=True, slots=True)
class Claim:
    """A role phrase with its owner."""

    phrase: Phrase
    owner: str | None

    @property
    def word(self) -> str:
        return self.phrase.role.word


@dataclass(frozen=True, slots=True)
class Holder:
    profile: Profile
    which: tuple[str, ...]
    turn: str
    stated: int


@cache
def _narrower(word: str) -> tuple[str, ...]:
    return tuple(w.replace("_", " ") for w in roles.table("broader").get(word, "").split())


@cache
def _akin(word: str) -> tuple[str, ...]:
    """The other words that may be used of a holder of this role."""
    broader = [other for other in roles.table("broader") if word in _narrower(other)]
    is_loose = word in ("doctor", "friend", "boss", "supervisor", "advisor")
    return (*_narrower(word), *([] if is_loose else broader))


@cache
def _circles() -> list[frozenset[str]]:
    return [frozenset(circle.split("/")) for circle in sorted(roles.listed("circles"))]


def _group(word: str) -> str:
    role = roles.role_of(word)
    return role.group if role else JOB


def _is_single(word: str) -> bool:
    return word in roles.listed("single") or _group(word) not in (KIN, roles.SOCIAL, PET)


def gender_of(profile: Profile) -> str:
    return profile.gender or profile.pronoun


def likely_gender(profile: Profile) -> str:
    """As far as it is known, or else as the given name suggests."""
    if gender_of(profile) or not profile.forms:
        return gender_of(profile)
    forms = main_forms(profile.forms)
    names = [given_name(form) for form in forms if form.words[1:] or not profile.titles]
    return next(filter(None, map(usual_gender, names)), "")


def conflicts(scene: Scene, claim: Claim, profile: Profile) -> str:
    """How firmly the entity's roles rule this one out: "kin", "other" or ""."""
    if claim.owner is None or claim.phrase.role.group == NOUN:
        return ""
    found = ""
    for word, owner, _, turn, _ in profile.roles:
        is_same_owner = scene.current_id(owner) == claim.owner
        if is_same_owner and _can_be_both(word, claim.word):
            return ""
        if is_same_owner and _group(word) != NOUN and not (turn or claim.phrase.turn) == "former":
            are_kin = [_group(each) in (KIN, PET) for each in (word, claim.word)]
            found = "kin" if any(are_kin) else found or "other"
    return found


def have_conflicting_roles(scene: Scene, a: Profile, b: Profile) -> bool:
    claims = (Claim(roles.read_phrase(held[0]), scene.current_id(held[1])) for held in a.roles)
    return any(conflicts(scene, claim, b) for claim in claims)


def _can_be_both(a: str, b: str) -> bool:
    related = a == b or a in _akin(b) or b in _akin(a)
    return related or any(a in circle and b in circle for circle in _circles())


def holds(scene: Scene, claim: Claim, profile: Profile) -> bool:
    words = (claim.word, *_akin(claim.word))
    return any(held[0] in words and _is_owned(scene, held, claim) for held in profile.roles)


def _is_owned(scene: Scene, held: Held, claim: Claim) -> bool:
    owner = scene.current_id(held[1])
    if claim.owner is None:
        return claim.phrase.role.group != KIN or owner in (SELF, None) or claim.word == "baby"
    return owner == claim.owner or (owner is None and claim.phrase.role.group != KIN)


def _holders(scene: Scene, claim: Claim, words: tuple[str, ...]) -> list[Holder]:
    """Those who hold it, the last to be given it first."""
    keys = [key for word in words for key in role_keys(word, claim.owner or SELF)]
    gender, found = claim.phrase.role.gender, []
    for profile in scene.fetch(keys):
        if gender and gender_of(profile) not in ("", gender):
            continue
        for held in reversed(profile.roles):
            if held[0] in words and _is_owned(scene, held, claim):
                found.append((scene.current_id(held[1]), Holder(profile, *held[2:])))
                break
    if claim.owner is not None and any(owner for owner, _ in found):
        # "The new aide" is still my aide, but a named holder of my own beats a stranger.
        found = [(o, h) for o, h in found if o or h.turn == "new" or not h.profile.name]
    return sorted((holder for _, holder in found), key=lambda holder: -holder.stated)


def _fitting(holders: list[Holder], phrase: Phrase) -> list[Holder]:
    which = set(phrase.which)
    if not which:
        is_compound = phrase.role.word == "manager"
        return [holder for holder in holders if not (is_compound and holder.which)] or holders
    described = [h for h in holders if not which.isdisjoint((*h.which, *h.profile.context))]
    return described or [holder for holder in holders if not holder.which]


def _candidates(scene: Scene, claim: Claim) -> list[Holder]:
    found = _fitting(_holders(scene, claim, (claim.word,)), claim.phrase)
    if not any(holder.profile.name for holder in found):
        akin = _holders(scene, claim, _akin(claim.word)) if _akin(claim.word) else []
        gender = claim.phrase.role.gender
        akin = [h for h in akin if not gender or likely_gender(h.profile) in ("", gender)]
        surely = [h for h in akin if gender and likely_gender(h.profile)]
        found = found or [h for h in _fitting(surely or akin, claim.phrase) if h.profile.name]
    return found or _by_path(scene, claim)


def _by_path(scene: Scene, claim: Claim) -> list[Holder]:
    found = []
    for path in roles.table("paths").get(claim.word, "").split() if claim.owner else ():
        first, second = (Phrase(roles.lexicon()[word], "'s", (), "") for word in path.split(">"))
        words = (first.role.word, *_narrower(first.role.word))
        for step in _holders(scene, Claim(first, claim.owner), words)[:4]:
            found += _candidates(scene, Claim(second, step.profile.id))
    return found


def vacancy(scene: Scene, claim: Claim, is_naming: bool) -> Profile | None:
    """The role with no name yet that a name given with this claim belongs to."""
    phrase = claim.phrase
    if phrase.article in ("a", "an", "this") and not (claim.owner and phrase.role.group == KIN):
        return None
    holders = _fitting(_holders(scene, claim, (claim.word, *_akin(claim.word))), phrase)
    is_former = phrase.turn == "former"
    holders = [holder for holder in holders if (holder.turn == "former") == is_former]
    for rank, holder in enumerate(holders):
        is_near = scene.age(holder.profile) is not None
        if holder.profile.name or (rank and _is_single(claim.word) and not is_near):
            continue
        if phrase.turn in ("new", "other") and holder.turn != phrase.turn:
            continue
        is_vague = claim.word in roles.listed("open") or phrase.role.group == NOUN
        if not is_vague or is_naming or (is_near and holder.which == phrase.which):
            return holder.profile
    return None


def decide_role(scene: Scene, claim: Claim, context: list[str]) -> Decision:
    """For a role that is said without a name."""
    phrase = claim.phrase
    holders = _in_turn(scene, claim, _candidates(scene, claim))
    is_vague = claim.word in roles.listed("open") or phrase.role.group == NOUN
    if is_vague:
        holders = [h for h in holders if _is_meant(scene, h, phrase, context)]
    if not holders:
        return _without_holder(scene, claim)
    if len(holders) > 1:
        holders = _narrow(scene, claim, holders, context)
    best = holders[0].profile
    if len(holders) == 1:
        return Decision(MERGED, "the holder of the role", best.id, LIKELY if is_vague else SURE)
    named = tuple(holder.profile.id for holder in holders if holder.profile.name)
    if len(named) < 2:
        return Decision(MERGED, "the likeliest holder of the role", (*named, best.id)[0], LIKELY)
    return Decision(REVIEW, "several people have this role", None, TIED, named)


def _is_meant(scene: Scene, holder: Holder, phrase: Phrase, context: list[str]) -> bool:
    if scene.age(holder.profile) is not None:
        return True
    is_described = not set(phrase.which).isdisjoint(holder.which)
    return is_described or not set(context).isdisjoint(holder.profile.context)


def _in_turn(scene: Scene, claim: Claim, holders: list[Holder]) -> list[Holder]:
    current = [holder for holder in holders if holder.turn != "former"]
    turn = claim.phrase.turn
    if turn == "former":
        earlier = current[1:] if _is_single(claim.word) else []
        past = sorted([h for h in holders if h not in current] + earlier, key=lambda h: -h.stated)
        return past[:1]
    if turn == "new" and claim.phrase.article in ("a", "an"):
        return [
            holder for holder in current[:1] if holder.turn == "new" and not holder.profile.name
        ]
    if turn == "new":
        has_changed = len(holders) > 1 and _is_single(claim.word)
        return [
            h for h in current[:1] if h.turn == "new" or has_changed or scene.age(h.profile) == 0
        ]
    if turn == "other":
        return sorted(current, key=lambda h: h.profile.last_seq)[:-1]
    return current


def _narrow(scene: Scene, claim: Claim, holders: list[Holder], context: list[str]) -> list[Holder]:
    kinds = {holder.which for holder in holders}
    if claim.owner is not None and _is_single(claim.word) and (len(kinds) == 1 or () in kinds):
        return [h for h in holders if not h.which or claim.phrase.which][:1] or holders[:1]
    if claim.owner is None and holders[0].turn == "new":
        return holders[:1]
    shared = [len(set(context) & set(holder.profile.context)) for holder in holders]
    holders = [h for h, count in zip(holders, shared, strict=True) if count == max(shared)]
    near = [holder for holder in holders if scene.age(holder.profile) is not None]
    if _is_single(claim.word):
        return sorted(near or holders, key=lambda holder: -holder.profile.last_seq)[:1]
    ages = sorted(scene.age(holder.profile) or 0 for holder in near)
    if len(near) > 1 and ages[0] <= 2 and ages[1] > ages[0] + 1:
        return [min(near, key=lambda holder: scene.age(holder.profile) or 0)]
    return near or holders


def _without_holder(scene: Scene, claim: Claim) -> Decision:
    role, article = claim.phrase.role, claim.phrase.article
    for profile in scene.in_window() if article == "the" else ():
        if profile.type == role.type and _is_described(profile, claim):
            return Decision(MERGED, "a recent name that fits the role", profile.id, LIKELY)
    if claim.phrase.turn == "former" and role.word in _narrower("partner"):
        exes = _holders(scene, replace(claim, phrase=roles.read_phrase("my ex")), ("ex",))
        if exes:
            return Decision(MERGED, "the holder of the role", exes[0].profile.id, LIKELY)
    if role.type != PERSON and claim.owner is None:
        return Decision(UNRESOLVED, "nothing recent fits")
    return Decision(CREATED, "a role with no name yet", score=1.0)


def _is_described(profile: Profile, claim: Claim) -> bool:
    """ "The hospital" after "Glenfield Hospital", and "the doctor" after "Dr Rao"."""
    if profile.type != PERSON:
        return any(claim.word in form_of(text, profile.type).words for text in profile.forms)
    titles = {"doctor", "professor"} if "dr" in profile.titles else set(profile.titles)
    return claim.word in titles
