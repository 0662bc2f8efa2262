"""Who holds a role: "my boss", "Lena's husband", "the dentist"."""

from dataclasses import dataclass, replace

from memory.lang import kinship, roles
from memory.lang.roles import KIN, NOUN, Phrase
from memory.ledger.slots import read_label
from memory.resolve.names.given import usual_gender
from memory.resolve.names.keys import hint_key, role_keys
from memory.resolve.names.people import given_name, main_forms
from memory.resolve.names.words import form_of
from memory.resolve.state import Decision, State
from memory.schema.links import CREATED, MERGED, REVIEW, SELF, UNRESOLVED
from memory.schema.profile import Held, Profile
from memory.schema.spans import PERSON

SURE, LIKELY, TIED = 0.95, 0.9, 0.85
_RANKS = dict.fromkeys(("eldest", "oldest", "elder", "older"), "eldest")
_RANKS |= dict.fromkeys(("youngest", "younger"), "youngest")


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


def gender_of(profile: Profile) -> str:
    return profile.gender or profile.pronoun


def likely_gender(profile: Profile) -> str:
    """As far as it is known, or else as the given name suggests."""
    if gender_of(profile) or not profile.forms:
        return gender_of(profile)
    forms = main_forms(profile.forms)
    names = [given_name(form) for form in forms if form.words[1:] or not profile.titles]
    return next(filter(None, map(usual_gender, names)), "")


def conflicts(state: State, claim: Claim, profile: Profile) -> str:
    """How firmly the entity's roles rule this one out: "kin", "other" or ""."""
    if claim.owner is None or claim.phrase.role.group == NOUN:
        return ""
    found = ""
    for word, owner, _, turn, _ in profile.roles:
        is_same_owner = state.current_id(owner) == claim.owner
        if is_same_owner and kinship.can_be_both(word, claim.word):
            return ""
        if (
            is_same_owner
            and kinship.group(word) != NOUN
            and "former" not in (turn, claim.phrase.turn)
        ):
            are_kin = map(kinship.is_family, (word, claim.word))
            found = "kin" if any(are_kin) else found or "other"
    return found


def have_conflicting_roles(state: State, a: Profile, b: Profile) -> bool:
    claims = (Claim(roles.read_phrase(held[0]), state.current_id(held[1])) for held in a.roles)
    return any(conflicts(state, claim, b) for claim in claims)


def holds(state: State, claim: Claim, profile: Profile) -> bool:
    words = (claim.word, *kinship.akin(claim.word))
    return any(held[0] in words and _is_owned(state, held, claim) for held in profile.roles)


def _is_owned(state: State, held: Held, claim: Claim) -> bool:
    owner = state.current_id(held[1])
    if claim.owner is None:
        return claim.phrase.role.group != KIN or owner in (SELF, None) or claim.word == "baby"
    return owner == claim.owner or (owner is None and claim.phrase.role.group != KIN)


def _holders(state: State, claim: Claim, words: tuple[str, ...]) -> list[Holder]:
    """Those who hold it, the last to be given it first."""
    keys = [key for word in words for key in role_keys(word, claim.owner or SELF)]
    gender, found = claim.phrase.role.gender, []
    for profile in state.fetch(keys):
        if gender and gender_of(profile) not in ("", gender):
            continue
        for held in reversed(profile.roles):
            if held[0] in words and _is_owned(state, held, claim):
                found.append((state.current_id(held[1]), Holder(profile, *held[2:])))
                break
    if claim.owner is not None and any(owner for owner, _ in found):
        # "The new aide" is still my aide, but a named holder of my own beats a stranger.
        found = [(o, h) for o, h in found if o or h.turn == "new" or not h.profile.name]
    guessed = sorted((holder for _, holder in found), key=lambda holder: -holder.stated)
    return _by_the_ledger(state, claim, words, guessed) if claim.owner and words else guessed


def _by_the_ledger(
    state: State, claim: Claim, words: tuple[str, ...], guessed: list[Holder]
) -> list[Holder]:
    """The ledger's word is final. Where it has none, a guess may still link a mention."""
    assert claim.owner
    label = " ".join([*claim.phrase.which, claim.word])
    standing = state.ledger.standing(label, claim.owner)
    holders = []
    for holder in guessed:
        is_current = standing.get(holder.profile.id, True)
        # What this very message says is not in the ledger yet.
        if holder.profile.id not in standing or holder.stated == state.utterance.entry.seq:
            holders.append(holder)
        elif is_current is not None:
            turn = holder.turn.replace("former", "") if is_current else "former"
            holders.append(replace(holder, turn=turn))
    seen = {holder.profile.id for holder in guessed}
    is_missing = any(is_current and id not in seen for id, is_current in standing.items())
    for told in state.ledger.holders(label, claim.owner) if is_missing else ():
        phrase = read_label(told.label)
        if (profile := state.profile(told.value_id)) and profile.id not in seen:
            own = Holder(profile, phrase.which, "", profile.last_seq)
            holders += [own] if phrase.role.word in words else []
    return holders


def _fitting(holders: list[Holder], phrase: Phrase) -> list[Holder]:
    which = set(phrase.which)
    if not which:
        is_compound = phrase.role.word == "manager"
        return [holder for holder in holders if not (is_compound and holder.which)] or holders
    described = [h for h in holders if not which.isdisjoint((*h.which, *h.profile.context))]
    return described or [holder for holder in holders if not holder.which]


def _named(holders: list[Holder]) -> list[Holder]:
    return [holder for holder in holders if holder.profile.name]


def _of_gender(holders: list[Holder], gender: str) -> list[Holder]:
    """Those who are of this gender, or else those who may be."""
    if not gender:
        return holders
    surely = [holder for holder in holders if likely_gender(holder.profile) == gender]
    return surely or [holder for holder in holders if not likely_gender(holder.profile)]


def _own(state: State, claim: Claim) -> list[Holder]:
    return _fitting(_holders(state, claim, (claim.word,)), claim.phrase)


def _by_other_words(state: State, claim: Claim) -> list[Holder]:
    """ "My partner" for my wife, and "my eldest daughter" for my eldest."""
    found = _named(_holders(state, claim, kinship.akin(claim.word)))
    ranked = [h for h in found if any(held[0] in claim.phrase.which for held in h.profile.roles)]
    return ranked or _fitting(_of_gender(found, claim.phrase.role.gender), claim.phrase)


def _direct(state: State, word: str, owner: str | None) -> list[Holder]:
    claim = Claim(roles.read_phrase("my " + word), owner)
    found = _named(_own(state, claim)) or _by_other_words(state, claim) or _converse(state, claim)
    return [holder for holder in found if holder.profile.id != owner]


def _by_path(state: State, claim: Claim) -> list[Holder]:
    """ "My niece" for my sister's daughter."""
    found = []
    for first, second in kinship.paths().get(claim.word, ()) if claim.owner else ():
        step = Claim(roles.read_phrase("my " + first), claim.owner)
        for between in _holders(state, step, (first, *kinship.narrower(first)))[:4]:
            found += _direct(state, second, between.profile.id)
    return found


def _converse(state: State, claim: Claim) -> list[Holder]:
    """ "Her husband" for the man whose wife she is."""
    owner = state.profile(claim.owner)
    found = [
        Holder(other, (), turn, stated)
        for word, of, _, turn, stated in (owner.roles if owner else ())
        if kinship.are_converse(word, claim.word) and (other := state.profile(of))
    ]
    return _of_gender(_named(found), claim.phrase.role.gender)


def _by_whole_path(state: State, claim: Claim) -> list[Holder]:
    """ "My sister's daughter" for my niece."""
    owner, found = state.profile(claim.owner), []
    for word, of, *_ in owner.roles if owner else ():
        for whole, paths in kinship.paths().items() if of else ():
            if any(kinship.covers(first, word) and last == claim.word for first, last in paths):
                found += _direct(state, whole, state.current_id(of))
    return found


def _by_hint(state: State, claim: Claim) -> list[Holder]:
    """ "The vet" for the one person who was said to be a vet."""
    is_family = kinship.is_family(claim.word)
    if claim.phrase.turn or (is_family and claim.owner != SELF):
        return []
    words = (claim.word, *kinship.broader(claim.word)) if is_family else (claim.word,)
    if ranks := [word for word in (claim.word, *claim.phrase.which) if word in _RANKS]:
        words = (_RANKS[ranks[0]],) if kinship.covers("child", claim.word) else ()
    found = [
        Holder(profile, (), "", profile.last_seq)
        for profile in state.fetch([hint_key(word) for word in words])
        if profile.name and not conflicts(state, replace(claim, owner=SELF), profile)
        if ranks or not any(kinship.is_family(held[0]) for held in profile.roles)
        if state.age(profile) is not None or is_family or claim.owner in (SELF, None)
    ]
    found = _of_gender(found, claim.phrase.role.gender)
    return found if len(found) == 1 else []


def _candidates(state: State, claim: Claim) -> list[Holder]:
    """The holders, by the surest route that leads to somebody with a name."""
    own = _own(state, claim)
    if _named(own):
        return own
    for route in (_by_other_words, _converse, _by_path, _by_whole_path, _by_hint):
        found = {h.profile.id: h for h in route(state, claim) if h.profile.id != claim.owner}
        if found and not (own and own[0].turn == "new"):
            return list(found.values())
    return own


def vacancy(state: State, claim: Claim, is_naming: bool) -> Profile | None:
    """The role with no name yet that a name given with this claim belongs to."""
    phrase = claim.phrase
    if phrase.article in ("a", "an", "this") and not (claim.owner and phrase.role.group == KIN):
        return None
    holders = _fitting(_holders(state, claim, (claim.word, *kinship.akin(claim.word))), phrase)
    is_former = phrase.turn == "former"
    holders = [holder for holder in holders if (holder.turn == "former") == is_former]
    for rank, holder in enumerate(holders):
        is_near = state.age(holder.profile) is not None
        if holder.profile.name or (rank and kinship.is_single(claim.word) and not is_near):
            continue
        if phrase.turn in ("new", "other") and holder.turn != phrase.turn:
            continue
        is_vague = claim.word in roles.listed("open") or phrase.role.group == NOUN
        if not is_vague or is_naming or (is_near and holder.which == phrase.which):
            return holder.profile
    return None


def decide_role(state: State, claim: Claim, context: list[str]) -> Decision:
    """For a role that is said without a name."""
    phrase = claim.phrase
    holders = _in_turn(state, claim, _candidates(state, claim))
    if phrase.article in ("a", "an") and not (phrase.turn or claim.word in roles.listed("single")):
        holders = []  # "I have a cousin in Ghent" may be any cousin
    is_vague = claim.word in roles.listed("open") or phrase.role.group == NOUN
    if is_vague:
        holders = [h for h in holders if _is_meant(state, h, phrase, context)]
    if not holders:
        return _without_holder(state, claim)
    if len(holders) > 1:
        holders = _narrow(state, claim, holders, context)
    best = holders[0].profile
    if len(holders) == 1:
        return Decision(MERGED, "the holder of the role", best.id, LIKELY if is_vague else SURE)
    named = tuple(holder.profile.id for holder in holders if holder.profile.name)
    if len(named) < 2:
        return Decision(MERGED, "the likeliest holder of the role", (*named, best.id)[0], LIKELY)
    return Decision(REVIEW, "several people have this role", None, TIED, named)


def _is_meant(state: State, holder: Holder, phrase: Phrase, context: list[str]) -> bool:
    if state.age(holder.profile) is not None:
        return True
    is_described = not set(phrase.which).isdisjoint(holder.which)
    return is_described or not set(context).isdisjoint(holder.profile.context)


def _in_turn(state: State, claim: Claim, holders: list[Holder]) -> list[Holder]:
    current = [holder for holder in holders if holder.turn != "former"]
    turn = claim.phrase.turn
    if turn == "former":
        earlier = current[1:] if kinship.is_single(claim.word) else []
        past = sorted([h for h in holders if h not in current] + earlier, key=lambda h: -h.stated)
        return past[:1]
    if turn == "new" and claim.phrase.article in ("a", "an"):
        return [
            holder for holder in current[:1] if holder.turn == "new" and not holder.profile.name
        ]
    if turn == "new":
        has_changed = len(holders) > 1 and kinship.is_single(claim.word)
        return [
            h for h in current[:1] if h.turn == "new" or has_changed or state.age(h.profile) == 0
        ]
    if turn == "other":
        return sorted(current, key=lambda h: h.profile.last_seq)[:-1]
    return current or (holders if claim.owner is None else [])


def _narrow(state: State, claim: Claim, holders: list[Holder], context: list[str]) -> list[Holder]:
    kinds = {holder.which for holder in holders}
    if (
        claim.owner is not None
        and kinship.is_single(claim.word)
        and (len(kinds) == 1 or () in kinds)
    ):
        return [h for h in holders if not h.which or claim.phrase.which][:1] or holders[:1]
    if claim.owner is None and holders[0].turn == "new":
        return holders[:1]
    shared = [len(set(context) & set(holder.profile.context)) for holder in holders]
    holders = [h for h, count in zip(holders, shared, strict=True) if count == max(shared)]
    near = [holder for holder in holders if state.age(holder.profile) is not None]
    if kinship.is_single(claim.word):
        return sorted(near or holders, key=lambda holder: -holder.profile.last_seq)[:1]
    ages = sorted(state.age(holder.profile) or 0 for holder in near)
    if len(near) > 1 and ages[0] <= 2 and ages[1] > ages[0] + 1:
        return [min(near, key=lambda holder: state.age(holder.profile) or 0)]
    return near or holders


def _without_holder(state: State, claim: Claim) -> Decision:
    role, article = claim.phrase.role, claim.phrase.article
    for profile in state.in_window() if article == "the" else ():
        if profile.type == role.type and _is_described(profile, claim):
            return Decision(MERGED, "a recent name that fits the role", profile.id, LIKELY)
    if claim.phrase.turn == "former" and role.word in kinship.narrower("partner"):
        exes = _holders(state, replace(claim, phrase=roles.read_phrase("my ex")), ("ex",))
        if exes:
            return Decision(MERGED, "the holder of the role", exes[0].profile.id, LIKELY)
    if kinship.covers("ex", role.word) and claim.owner:
        partner = replace(claim, phrase=roles.read_phrase("my partner"))
        partners = _holders(state, partner, ("partner", *kinship.narrower("partner")))
        if past := _of_gender([h for h in partners if h.turn == "former"], role.gender):
            return Decision(MERGED, "the holder of the role", past[0].profile.id, LIKELY)
    if role.type != PERSON and claim.owner is None:
        return Decision(UNRESOLVED, "nothing recent fits")
    return Decision(CREATED, "a role with no name yet", score=1.0)


def _is_described(profile: Profile, claim: Claim) -> bool:
    """ "The hospital" after "Glenfield Hospital", and "the doctor" after "Dr Rao"."""
    if profile.type != PERSON:
        return any(claim.word in form_of(text, profile.type).words for text in profile.forms)
    titles = {"doctor", "professor"} if "dr" in profile.titles else set(profile.titles)
    return claim.word in titles
