"""Who a pronoun stands for: by gender, grammar and recency within the thread."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memory.resolve.holders import likely_gender
from memory.resolve.names.given import FEMALE, MALE
from memory.resolve.pronouns import weights
from memory.resolve.pronouns.features import (
    Antecedent,
    Option,
    antecedents_of,
    kind_of,
    options_for,
)
from memory.resolve.state import Decision, State
from memory.resolve.wording import OBJECT, SUBJECT, Wording
from memory.schema.links import MERGED, UNRESOLVED
from memory.schema.profile import Profile
from memory.schema.spans import DESCRIPTOR, ORGANIZATION, PERSON, PRONOUN, SPEAKER, Span

TEACHES = 0.7  # the chance from which a pronoun is remembered as that person's
_EMPTY_IT = re.compile(r"\W*\w* ?(?:\w+ ){0,3}(?:to|that|if|when|how|because|time|raining|like)\b")


def decide_pronoun(
    state: State, wording: Wording, span: Span, prior: Sequence[Span], wants_name: bool
) -> Decision:
    """`wants_name` is for "her name is ...", which is said of somebody with none yet."""
    antecedents = antecedents_of(state, wording, span, prior, whole=False)
    kind = kind_of(span)
    if kind not in (FEMALE, MALE):
        profile = (_they if kind == "plural" else _it)(state, wording, span, antecedents)
        if profile is None:
            return Decision(UNRESOLVED, "nothing clearly fits")
        return Decision(MERGED, "the only recent mention that fits", profile.id, weights.of(kind))
    decision = choose(span, _options(state, wording, span, antecedents, wants_name))
    if decision.entity_id is None:
        further = antecedents_of(state, wording, span, prior, whole=True)
        if len(further) > len(antecedents):
            return choose(span, _options(state, wording, span, further, wants_name))
    return decision


def _options(
    state: State, wording: Wording, span: Span, antecedents: list[Antecedent], wants_name: bool
) -> list[Option]:
    options = options_for(state, wording, span, antecedents)
    nameless = [o for o in options if wants_name and "nameless" in o.features]
    return nameless or options


def choose(span: Span, options: Sequence[Option]) -> Decision:
    """Each mention has a chance of being meant, and a person has the sum of theirs."""
    chances: dict[str | None, float] = defaultdict(float)
    scores: dict[str | None, float] = defaultdict(float)
    for option, chance in zip(options, weights.chances(o.features for o in options), strict=True):
        chances[option.entity_id] += chance
        scores[option.entity_id] += chance * option.trust
    best = max(chances, key=chances.__getitem__)
    if best is None:
        return Decision(UNRESOLVED, "nobody recent fits")
    is_alone = len(chances.keys() - {None}) == 1
    reason = "the only recent person who fits" if is_alone else "the likeliest recent person"
    traits = {"pronoun": kind_of(span)} if scores[best] >= TEACHES else {}
    return Decision(MERGED, reason, best, scores[best], traits=traits)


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
        if profile and each.link.span.kind == PRONOUN and kind_of(each.link.span) == "plural":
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
