"""Who a pronoun stands for: by gender, grammar and recency within the thread."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.lang import roles
from memory.resolve.holders import likely_gender
from memory.resolve.names.given import FEMALE, MALE, usual_gender
from memory.resolve.names.words import form_of
from memory.resolve.pronouns.binding import bound, is_paired, subjects_over
from memory.resolve.state import SITTING, Decision, State
from memory.resolve.wording import OBJECT, OBLIQUE, OWNER, SUBJECT, Wording
from memory.schema.links import MERGED, SELF, UNRESOLVED, Link
from memory.schema.profile import Profile
from memory.schema.spans import (
    DATE,
    DESCRIPTOR,
    NAME,
    ORGANIZATION,
    PERSON,
    PLACE,
    PRONOUN,
    SPEAKER,
    Span,
)

MOST_LOOKED_AT = 60  # mentions before a pronoun

# A person's score is the sum of these weights.
PART = {SUBJECT: 1.0, OBJECT: 0.8, OWNER: 0.35, OBLIQUE: 0.35, "": -0.2}
HERE = 2.1  # named in this sentence
GOVERNS = 0.7  # the subject of a clause that holds the pronoun: "Jo says she is late"
WITH_OWN = 2.5  # the Tom of "Tom and his wife"
PAIRED = -0.7  # one of "Jo and Tom"
EARLIER = 2.3  # named in an earlier sentence of this message
INTRODUCED = 0.6  # just introduced, as in "a friend called Jo"
SAME_PRONOUN = 0.8  # whoever this pronoun stood for last
FADING = 1.05  # lost each time the distance doubles
RANK = 0.05  # lost for each possible person in between
REPEATED = 0.4  # the share of a person's other mentions
TOPIC = 0.25  # for each doubling of a person's mentions in the memory
KNOWN_GENDER, USUAL_GENDER, UNUSUAL_GENDER, OTHER_PRONOUN = 0.65, 0.5, -4.4, -5.0
ENDING = 0.3  # an unknown name in -a or -o
NAMELESS = -0.7
BOUND = -5.0  # "Tom rang him" is about another man
SPOKE = -3.0  # having written a message is a faint mention
ADDRESSED = -3.0  # whoever spoke last is "you"
PRESENT = -1.0  # anybody else in a group chat is more often "you" than "he"

# Distance is counted in sentences.
SHORT = 50  # characters; a shorter message counts as a part of one
LATER = 0.5  # for each sentence that follows the mention in its message
PAUSE = 3.0  # for a break of some hours

FAINT = -2.6  # with nobody above this, the whole context window is read
FLOOR = -6.0  # a candidate under this is nobody
CLEAR = 0.5  # the lead from which a pronoun teaches its gender

_STOP = re.compile(r"[.!?]\s")
_EMPTY_IT = re.compile(r"\W*\w* ?(?:\w+ ){0,3}(?:to|that|if|when|how|because|time|raining|like)\b")


@dataclass(frozen=True, slots=True)
class Antecedent:
    link: Link
    distance: float  # in sentences
    is_here: bool  # in this message


def _antecedents(
    state: State, wording: Wording, span: Span, prior: Sequence[Span], whole: bool
) -> list[Antecedent]:
    """The mentions before the pronoun, the nearest first."""
    sentence = wording.sentence(span.start)
    found = [
        Antecedent(state.links[other], sentence - wording.sentence(other.start), True)
        for other in reversed(prior)
        if other in state.links and other.end <= span.start
    ]
    passed, at = sentence + 1.0, state.utterance.entry.at
    for entry, links in state.earlier(whole):
        passed += PAUSE * (abs(at - entry.at) > SITTING)
        for link in reversed(links[-MOST_LOOKED_AT:]):
            later = len(_STOP.findall(entry.text, max(0, link.span.end), link.span.end + 400))
            found.append(Antecedent(link, passed + later * LATER, False))
        passed, at = passed + min(1, len(entry.text) / SHORT), entry.at
    return [each for each in found if each.link.span.kind != DATE and not _is_self(each.link)]


def _is_self(link: Link) -> bool:
    is_first_person = link.span.kind == PRONOUN and _kind(link.span) == "self"
    return link.entity_id == SELF or is_first_person


def _kind(span: Span) -> str:
    return roles.pronouns().get(span.text.lower(), "")


def decide_pronoun(
    state: State, wording: Wording, span: Span, prior: Sequence[Span], wants_name: bool
) -> Decision:
    """`wants_name` is for "her name is ...", which is said of somebody with none yet."""
    antecedents = _antecedents(state, wording, span, prior, whole=False)
    kind = _kind(span)
    if kind in (FEMALE, MALE):
        ranked = _ranked(state, wording, span, antecedents, wants_name)
        if not ranked or ranked[0][0] < FAINT:
            antecedents = _antecedents(state, wording, span, prior, whole=True)
            ranked = _ranked(state, wording, span, antecedents, wants_name)
        return _best(ranked, kind)
    profile = (_they if kind == "plural" else _it)(state, wording, span, antecedents)
    if profile is None:
        return Decision(UNRESOLVED, "nothing clearly fits")
    return Decision(MERGED, "the only recent mention that fits", profile.id, 0.9)


def _ranked(
    state: State, wording: Wording, span: Span, antecedents: list[Antecedent], wants_name: bool
) -> list[tuple[float, str | None]]:
    """Each possible person's score, the best first. None is somebody unresolved."""
    gender, subjects = _kind(span), subjects_over(wording.head(span))
    near = [each.link.span for each in antecedents if each.is_here and not each.distance]
    excluded = bound(wording, span, near)
    weights: dict[str | None, list[float]] = {}
    fits: dict[str | None, float] = {}
    barred = _parties(state)
    for each in antecedents:
        link, profile = each.link, state.profile(each.link.entity_id)
        fit = _fit(link, profile, gender)
        if fit is None:
            continue
        key = profile.id if profile else None
        weight = _prominence(each, gender) - RANK * min(len(weights.keys() - {key}), 4)
        if each.is_here:
            head = wording.head(link.span)
            is_with_own = wording.lower[link.span.end : span.start] in (" and ", " with ")
            is_with_own &= wording.part(span) == OWNER
            weight += WITH_OWN if is_with_own else PAIRED * is_paired(head)
            if link.span in excluded:
                barred[key] = min(BOUND, barred.get(key, 0))
            elif head in subjects or (head.dep_ == "appos" and head.head in subjects):
                is_reflexive = span.text.lower().endswith("self") and head == subjects[0]
                weight += -BOUND if is_reflexive else GOVERNS
        fits.setdefault(key, fit + (_standing(profile, wants_name) if profile else 0))
        weights.setdefault(key, []).append(weight)
    scores = ((_total(own) + fits[key] + barred.get(key, 0), key) for key, own in weights.items())
    return sorted(scores, key=lambda pair: -pair[0])


def _standing(profile: Profile, wants_name: bool) -> float:
    weight = TOPIC * math.log2(1 + min(profile.mentions, 30)) + PRESENT * bool(profile.speaker)
    return weight if profile.name else weight + (-BOUND if wants_name else NAMELESS)


def _total(weights: list[float]) -> float:
    """The best mention, and a little for each other one: whoever comes up again is the topic."""
    best = max(weights)
    return best + REPEATED * math.log(sum(math.exp(weight - best) for weight in weights))


def _best(ranked: list[tuple[float, str | None]], gender: str) -> Decision:
    if not ranked or ranked[0][0] < FLOOR or ranked[0][1] is None:
        return Decision(UNRESOLVED, "nobody recent fits")
    best, entity_id = ranked[0]
    is_alone = len(ranked) == 1
    is_clear = (is_alone or best - ranked[1][0] >= CLEAR) and best > FAINT
    reason = "the only recent person who fits" if is_alone else "the likeliest recent person"
    traits = {"pronoun": gender} if is_clear else {}
    return Decision(MERGED, reason, entity_id, 0.95 if is_clear else 0.9, traits=traits)


def _parties(state: State) -> dict[str | None, float]:
    """In a group chat, the speaker is "I", and whoever spoke just before is "you"."""
    first = state.utterance.spans[0]
    if first.kind != SPEAKER:
        return {}
    speaker = state.current_id(state.links[first].entity_id)
    spoke = (
        links[0] for _, links in state.earlier(False) if links and links[0].span.kind == SPEAKER
    )
    addressed = next((link.entity_id for link in spoke if link.entity_id != speaker), speaker)
    return {addressed: ADDRESSED, speaker: -math.inf}


def _prominence(each: Antecedent, gender: str) -> float:
    span = each.link.span
    weight = SPOKE if span.kind == SPEAKER else PART[each.link.traits.get("part", "")]
    weight += INTRODUCED * ("introduced" in each.link.traits)
    if span.kind == PRONOUN:
        weight += SAME_PRONOUN * (_kind(span) == gender)
    weight += each.is_here * (EARLIER if each.distance else HERE)
    return weight - FADING * math.log2(1 + each.distance)


def _fit(link: Link, profile: Profile | None, gender: str) -> float | None:
    """How well the gender fits; None where it can't be this mention."""
    span = link.span
    if (profile.type if profile else span.type) in (PLACE, ORGANIZATION):
        return None
    if profile is None:  # a tie, or an unresolved pronoun: this one is then as open
        if span.kind == PRONOUN:
            return -0.5 if _kind(span) == gender else None
        guess = _guess_gender(span.text) if span.kind == NAME else link.traits.get("gender", "")
        return 0 if guess in ("", gender) else None
    if profile.gender:
        return KNOWN_GENDER if profile.gender == gender else None
    if profile.pronoun:
        return KNOWN_GENDER if profile.pronoun == gender else OTHER_PRONOUN
    if profile.type != PERSON:
        return -1.0  # a pet, perhaps
    if not profile.forms:
        return 0.0
    if guess := likely_gender(profile):
        return USUAL_GENDER if guess == gender else UNUSUAL_GENDER
    ending = {"a": FEMALE, "o": MALE}.get(form_of(profile.forms[0], PERSON).words[0][-1])
    return 0.0 if not ending else ENDING if ending == gender else -2 * ENDING


def _guess_gender(name: str) -> str:
    return usual_gender(form_of(name, PERSON).words[0])


def _last_sentence(antecedents: list[Antecedent]) -> Iterator[Antecedent]:
    """The mentions in the nearest sentence that has any, unless it is too far back."""
    for each in antecedents:
        if each.distance > min(1, antecedents[0].distance):
            return
        if each.link.span.kind != SPEAKER:
            yield each


def _has_rival(wording: Wording, span: Span, each: Antecedent, tags: tuple[str, ...]) -> bool:
    """Whether a common noun of the sentence, or of the one before, could be meant instead."""
    token = wording.head(span)
    sentence = wording.sentence(each.link.span.start if each.is_here else 0)
    for other in wording.doc[max(0, token.i - 40) : token.i]:
        is_inside = each.is_here and each.link.span.start <= other.idx < each.link.span.end
        is_argument = other.dep_ in ("nsubj", "nsubjpass", "dobj")
        is_near = wording.sentence(other.idx) >= sentence
        if other.tag_ in tags and is_argument and is_near and not is_inside:
            return True
    return False


def _they(
    state: State, wording: Wording, span: Span, antecedents: list[Antecedent]
) -> Profile | None:
    near = [(each, state.profile(each.link.entity_id)) for each in _last_sentence(antecedents)]
    for each, profile in near:
        if profile and each.link.span.kind == PRONOUN and _kind(each.link.span) == "plural":
            return profile
    firms = {p.id: (each, p) for each, p in near if p and p.type == ORGANIZATION}
    people = {p.id: (each, p) for each, p in near if p and p.type == PERSON}
    if len(firms) == 1 and len(people) < 2:
        [(each, profile)] = firms.values()
    elif len(people) == 1 and not firms:
        [(each, profile)] = people.values()
        is_gendered = likely_gender(profile)
        is_declared = wording.after(span).startswith("/them")
        if not is_declared and (is_gendered or each.link.traits.get("part") != SUBJECT):
            return None
    else:
        return None
    return None if _has_rival(wording, span, each, ("NNS",)) else profile


def _it(
    state: State, wording: Wording, span: Span, antecedents: list[Antecedent]
) -> Profile | None:
    if span.text.lower() == "it" and _EMPTY_IT.match(wording.after(span)):
        return None
    things = [
        (each, profile)
        for each in _last_sentence(antecedents)
        if (profile := state.profile(each.link.entity_id)) and profile.type != PERSON
        if each.link.traits.get("part") in (SUBJECT, OBJECT) or each.link.span.kind == DESCRIPTOR
    ]
    if len({profile.id for _, profile in things}) != 1:
        return None
    each, profile = things[0]
    return None if _has_rival(wording, span, each, ("NN",)) else profile
