"""What speaks for and against each mention that "he" or "she" may stand for."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory.lang import roles
from memory.resolve.holders import likely_gender
from memory.resolve.names.given import FEMALE, MALE, usual_gender
from memory.resolve.names.words import form_of
from memory.resolve.pronouns.binding import bound, subjects_over
from memory.resolve.state import SITTING, State
from memory.resolve.wording import SUBJECT, Wording
from memory.schema.links import SELF, Link
from memory.schema.profile import Profile
from memory.schema.spans import (
    DATE,
    NAME,
    ORGANIZATION,
    PERSON,
    PLACE,
    PRONOUN,
    SPEAKER,
    Span,
)

Features = dict[str, float]

MOST_LOOKED_AT = 60  # mentions before a pronoun
# Distance is counted in sentences.
SHORT = 50  # characters; a shorter message counts as a part of one
LATER = 0.5  # for each sentence that follows the mention in its message
PAUSE = 3.0  # for a break of some hours
STRANGER_REACH = 150  # characters

_STOP = re.compile(r"[.!?]\s")
_PREDICATE = re.compile(r"(?:\b(?:is|was|as|be|s?hes)|['’]s|,) (?:an?|the) (?:[\w-]+ ){0,2}$")
_WORD = re.compile(r"[^\W\d]+")


@dataclass(frozen=True, slots=True)
class Option:
    entity_id: str | None  # None is somebody whom the memory doesn't know
    features: Features
    trust: float = 1.0  # the chance that the mention itself is this entity's


@dataclass(frozen=True, slots=True)
class Antecedent:
    link: Link
    distance: float  # in sentences
    is_here: bool  # in this message


def antecedents_of(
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
    is_first_person = link.span.kind == PRONOUN and kind_of(link.span) == "self"
    return link.entity_id == SELF or is_first_person


def kind_of(span: Span) -> str:
    return roles.pronouns().get(span.text.lower(), "")


def options_for(
    state: State, wording: Wording, span: Span, antecedents: list[Antecedent]
) -> list[Option]:
    """Somebody else, and then each mention that gender doesn't rule out."""
    gender, (speaker, addressed) = kind_of(span), _parties(state)
    near = [each.link.span for each in antecedents if each.is_here and not each.distance]
    excluded = bound(wording, span, near)
    barred = {state.current_id(state.links[other].entity_id) for other in excluded} - {None}
    options = [Option(None, {"somebody_else": 1})]
    seen: dict[str | None, int] = {}  # with the number of others who are nearer
    for each in antecedents:
        link, profile = each.link, state.profile(each.link.entity_id)
        fit = _fit(link, profile, gender)
        id = profile.id if profile else None
        if fit is None or (id and id == speaker):
            continue
        features = {
            **fit,
            **_of_mention(wording, span, each),
            **(_of_person(profile) if profile else {"unsettled": 1}),
            "repeated": id in seen,
            "others_between": min(seen.setdefault(id, len(seen)), 3),
            "bound": id in barred,  # "Tom rang him" is about another man
            "addressed": bool(id and id == addressed),
        }
        trust = link.score if link.span.kind == PRONOUN else 1.0
        options.append(Option(id, {k: float(v) for k, v in features.items() if v}, trust))
    return options + _strangers(state, wording, span)


def _of_person(profile: Profile) -> Features:
    return {
        "mentions": math.log2(1 + min(profile.mentions, 7)),
        "nameless": not profile.name,
        "in_the_chat": bool(profile.speaker),
    }


def _of_mention(wording: Wording, pronoun: Span, each: Antecedent) -> Features:
    span, part = each.link.span, each.link.traits.get("part", "")
    features: Features = {
        "only_spoke" if span.kind == SPEAKER else part or "no_part": 1,
        "distance": math.log2(1 + each.distance),
        "same_message": each.is_here,
        "introduced": "introduced" in each.link.traits,
        "same_pronoun": span.kind == PRONOUN and kind_of(span) == kind_of(pronoun),
        "both_subjects": part == SUBJECT and wording.part(pronoun) == SUBJECT,
    }
    if each.is_here and not each.distance:
        head, subjects = wording.head(span), subjects_over(wording.head(pronoun))
        governs = head in subjects or (head.dep_ == "appos" and head.head in subjects)
        features |= {
            "same_sentence": 1,
            "governs": governs,  # "Jo says she is late"
            "reflexive": pronoun.text.lower().endswith("self") and head in subjects[:1],
        }
    return features


def _strangers(state: State, wording: Wording, span: Span) -> list[Option]:
    """A word for a person that is no mention, as in "a woman at the bus stop"."""
    spans = [other for other in state.utterance.spans if other.start < span.start]
    places = [("stranger_here", wording.text, span.start, spans)]
    for entry, links in state.earlier(False)[:1]:
        places.append(("stranger_before", entry.text, len(entry.text), [x.span for x in links]))
    return [
        Option(None, {feature: 1})
        for feature, text, end, mentions in places
        if any(
            _is_stranger(word, mentions, kind_of(span))
            for word in _WORD.finditer(text, max(0, end - STRANGER_REACH), end)
        )
    ]


def _is_stranger(word: re.Match[str], mentions: Sequence[Span], gender: str) -> bool:
    role = roles.role_of(word[0].lower())
    if not (role and role.type == PERSON and role.gender in ("", gender)):
        return False
    # In "Jo is a vet", the vet is Jo.
    is_predicate = _PREDICATE.search(word.string, max(0, word.start() - 40), word.start())
    return not is_predicate and not any(s.start <= word.start() < s.end for s in mentions[-20:])


def _parties(state: State) -> tuple[str | None, str | None]:
    """In a group chat, the speaker is "I", and whoever spoke just before is "you"."""
    first = state.utterance.spans[0]
    if first.kind != SPEAKER:
        return None, None
    speaker = state.current_id(state.links[first].entity_id)
    spoke = (
        links[0] for _, links in state.earlier(False) if links and links[0].span.kind == SPEAKER
    )
    return speaker, next((link.entity_id for link in spoke if link.entity_id != speaker), None)


def _fit(link: Link, profile: Profile | None, gender: str) -> Features | None:
    """How well the gender fits; None where it can't be this mention."""
    span = link.span
    if (profile.type if profile else span.type) in (PLACE, ORGANIZATION):
        return None
    if profile is None:  # a tie, or an unresolved pronoun: this one is then as open
        if span.kind == PRONOUN:
            return {} if kind_of(span) == gender else None
        guess = _guess_gender(span.text) if span.kind == NAME else link.traits.get("gender", "")
        return {} if guess in ("", gender) else None
    if profile.gender:
        return {"gender_fits": 1} if profile.gender == gender else None
    if profile.type != PERSON:
        return {"unsettled": 1}  # of a custom type: a pet, perhaps
    if guess := likely_gender(profile):
        return {"gender_fits" if guess == gender else "gender_differs": 1}
    name = form_of(profile.forms[0], PERSON).words[0] if profile.forms else ""
    ending = {"a": FEMALE, "o": MALE}.get(name[-1:])
    return {"ending_fits": 1 if ending == gender else -1} if ending else {}


def _guess_gender(name: str) -> str:
    return usual_gender(form_of(name, PERSON).words[0])
