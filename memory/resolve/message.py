"""Resolve the mentions of one message, each after those that it depends on."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from memory.lang import kinship, roles
from memory.models.priority import give_way
from memory.resolve.equations import is_firm_as
from memory.resolve.holders import Claim, decide_role, gender_of, holds, vacancy
from memory.resolve.names import places
from memory.resolve.names.clues import Clues
from memory.resolve.names.decide import decide_name
from memory.resolve.names.keys import name_key
from memory.resolve.names.naming import found, just_described, link_alias, link_name
from memory.resolve.names.people import title_of
from memory.resolve.names.words import form_of
from memory.resolve.passage import Passage, is_somebody
from memory.resolve.pronouns.decide import decide_pronoun
from memory.resolve.pronouns.features import MOST_LOOKED_AT
from memory.resolve.state import STATED, Decision, State
from memory.resolve.user import link_own_names
from memory.resolve.wording import SUBJECT
from memory.schema.links import CREATED, MERGED, SELF, UNRESOLVED, Link
from memory.schema.profile import Profile
from memory.schema.reading import OWN, author_at, voice_at
from memory.schema.spans import (
    DESCRIPTOR,
    NAME,
    NAMED_TYPES,
    ORGANIZATION,
    PERSON,
    PLACE,
    PRONOUN,
    SPEAKER,
    Span,
)

if TYPE_CHECKING:
    from spacy.tokens import Doc

DEEPEST = 40  # mentions that may wait for one another
SOMEBODY = "somebody"  # the id of an unknown author, or of a part in a role-play
NOT_THE_WRITERS = "these are not the writer's own words"
_GIVES_NAME = re.compile(r"^(?:\w+,? )?(?:(it['’]?s|it is)|name(?:['’]s| is)|called|named) $")
_HAS_CHANGED = re.compile(r"\b(?:now|also|became|become|promoted|took over|as well|too)\b")
_OF_A_BODY = (" at ", " of ", " from ", " at the ")


class Message:
    def __init__(self, state: State, doc: "Doc") -> None:
        self.state, spans = state, state.utterance.spans
        self.passage = Passage(doc, spans, state.utterance.reading, state.utterance.entry.seq)
        self.wording, self.equations = self.passage.wording, self.passage.equations
        self.roles = self.passage.roles
        self.waiting: set[Span] = set()
        self.me: str | None = SELF
        if spans and spans[0].kind == SPEAKER:
            decision = decide_name(state, spans[0], Clues(type=PERSON, is_speaker=True))
            own = replace(decision, founds=True)  # a speaker is always somebody
            self.me = link_name(state, spans[0], own, {}).entity_id

    def resolve(self) -> None:
        link_own_names(self.state, {*self.passage.roles_of, *self.roles.unphrased})
        for span in self.passage.spans:
            give_way()
            self._link(span)
        for span in self.passage.spans:
            link = self.state.links[span]
            if link.action == UNRESOLVED and (_is_vague(span) or link.reason == NOT_THE_WRITERS):
                del self.state.links[span]

    def _link(self, span: Span) -> Link | None:
        is_open = span not in self.state.links and span not in self.waiting
        if is_open and len(self.waiting) < DEEPEST:
            self.waiting.add(span)
            {PRONOUN: self._pronoun, DESCRIPTOR: self._role}.get(span.kind, self._name)(span)
            self.waiting.remove(span)
        return self.state.links.get(span)

    def _profile(self, span: Span | None) -> Profile | None:
        link = self._link(span) if span else None
        return self.state.profile(link.entity_id) if link else None

    def _id(self, span: Span | None) -> str | None:
        link = self._link(span) if span else None
        return self.state.current_id(link.entity_id) if link else None

    def _writer(self, span: Span) -> str | None:
        """Who "I" and "my" are at this place."""
        stretches = self.state.utterance.reading.stretches
        if voice_at(stretches, span.start) == OWN:
            return self.me
        named = author_at(stretches, span.start)
        author = self._id(self.passage.at(named.end - 1)) if named else None
        return SOMEBODY if author in (None, SELF) else author

    def _traits(self, span: Span) -> dict[str, Any]:
        wording, hints = self.wording, self.roles.hints.get(span)
        return {"part": wording.part(span), "context": wording.context(span), "hints": hints}

    def _pronoun(self, span: Span) -> None:
        state = self.state
        if roles.pronouns().get(span.text.lower()) == "self":
            if (writer := self._writer(span)) != SOMEBODY:
                who = "the user" if writer == SELF else "the speaker"
                state.record(span, Decision(MERGED, who, writer, 1.0), {})
            else:
                state.record(span, Decision(UNRESOLVED, NOT_THE_WRITERS), {})
            return
        name = next((n for n, p in self.equations.namings.items() if p == span), None)
        prior = self.passage.before(span, MOST_LOOKED_AT)
        decision = decide_pronoun(state, self.wording, span, prior, bool(name))
        profile = state.profile(decision.entity_id)
        # "Her name is Lena" of nobody nameless: the pronoun follows the name.
        if not (profile and not profile.name) and (named := self._profile(name)):
            decision = Decision(MERGED, "the name is given with it", named.id, STATED)
        if decision.entity_id is None and (held := self._profile(self.passage.roles_of.get(span))):
            decision = Decision(MERGED, "the role is given with it", held.id, STATED)
        traits = self._traits(span) if decision.entity_id else {}
        state.record(span, decision, traits)

    def _fill(self, claim: Claim, holder: Profile) -> None:
        hidden = vacancy(self.state, claim, True)
        if hidden and hidden.id != holder.id:
            self.state.join(hidden, holder, "the role was given a holder")

    def _fill_if_first(self, claim: Claim, holder: Profile) -> None:
        """A holder found by inference was also meant when the role was used before."""
        if not holds(self.state, claim, holder) and claim.word not in roles.listed("open"):
            self._fill(claim, holder)

    def _cued(self, span: Span) -> Claim | None:
        """The role that the sentence gives it in other words: "I report to Lena"."""
        cue = self.roles.unphrased.get(span)
        owner = cue and (self._id(cue.owner) if cue.owner else self._writer(span))
        if not (cue and owner):
            return None
        phrase = roles.read_phrase("my " + cue.word)
        if cue.turn and phrase.role.group != roles.KIN:
            phrase = replace(phrase, turn=cue.turn)
        return self._inherited(Claim(phrase, owner))

    def _claim(self, span: Span) -> Claim:
        phrase = roles.read_phrase(self.passage.with_apostrophe(span))
        if span in self.roles.turns and phrase.role.group != roles.KIN:
            phrase = replace(phrase, turn=self.roles.turns[span])
        return self._inherited(Claim(phrase, self._owner(span, phrase)))

    def _inherited(self, claim: Claim) -> Claim:
        """Somebody's successor has the role that they had."""
        last = self.state.profile(claim.owner) if claim.word in roles.listed("heirs") else None
        for word, owner, which, *_ in reversed(last.roles if last else ()):
            if not kinship.is_family(word):
                phrase = replace(roles.read_phrase("the " + word), which=which, turn="new")
                return Claim(phrase, self.state.current_id(owner))
        return claim

    def _owner(self, span: Span, phrase: roles.Phrase) -> str | None:
        if phrase.article == "'s":
            return self._possessor(span)
        if not phrase.article and span in self.roles.owners:  # "mayas mom"
            return self._id(self.roles.owners[span]) or SOMEBODY
        if phrase.article in ("a", "an"):
            return self._haver(span, phrase)
        for body in self.passage.after(span, 1):
            is_body = body.kind == NAME and body.type not in (PERSON, PLACE)
            if is_body and self.wording.lower[span.end : body.start] in _OF_A_BODY:
                return self._id(body)
        word = phrase.role.word
        is_personal = kinship.is_family(word) or word == "boss"
        return (
            self._writer(span)
            if is_personal and (not phrase.article or kinship.is_single(word))
            else None
        )

    def _possessor(self, span: Span) -> str | None:
        first = span.text.lower().split()[0]
        near = self.passage.before(span)
        inner = max((s for s in near if s.start >= span.start), key=_reach, default=None)
        if first in ("my", "our") and (inner is None or inner.kind == PRONOUN):
            return self._writer(span)
        owner = self._id(inner)
        if owner is None and first in ("whose", "their"):  # of a couple, one will do
            outer = (s for s in reversed(near) if s.end <= span.start and is_somebody(s))
            return self._id(next(outer, None))
        return owner

    def _haver(self, span: Span, phrase: roles.Phrase) -> str | None:
        """Who has "a sister" or has hired "a cook"."""
        has = roles.ACQUIRES.search(self.wording.before(span))
        if has and has["other"]:
            return self._id(next(iter(self.passage.before(span, 1)), None))
        is_open = phrase.role.word in roles.listed("open") and not phrase.which
        is_listed = (
            kinship.is_family(phrase.role.word) and ", and " in self.wording.before(span)[-6:]
        )
        is_mine = has or is_listed or is_open or phrase.turn == "new"
        return self._writer(span) if is_mine and phrase.role.group != roles.NOUN else None

    def _role(self, span: Span) -> None:
        state, claim = self.state, self._claim(span)
        traits = self._traits(span) | _role_traits(claim)
        holder = self.roles.holders.get(span)
        link = self._link(holder) if holder else None
        profile = state.profile(link.entity_id) if link else None
        if holder and profile and profile.id != claim.owner and _suits(profile, claim):
            if holder.kind == PRONOUN or self.passage.roles_of[holder] != span:
                self._fill(claim, profile)
            decision = Decision(MERGED, "the role is given with it", profile.id, STATED)
            traits["stated"] = True
        elif link and link.candidates:
            decision = Decision(UNRESOLVED, "its name waits for review")
        elif claim.owner is None and _needs_owner(claim.phrase, traits["part"]):
            decision = Decision(UNRESOLVED, "its owner is not known")
        else:
            decision = decide_role(state, claim, traits["context"])
            if (holder_now := state.profile(decision.entity_id)) and holder_now.name:
                self._fill_if_first(claim, holder_now)
        state.record(span, found(state, span, decision), traits)

    def _name(self, span: Span) -> None:
        state, wording = self.state, self.wording
        named = self._profile(self.equations.aliases.get(span))
        clues, traits = self._clues(span), self._traits(span)
        if full := self._profile(self.equations.restated.get(span)):
            state.record(span, Decision(MERGED, "the full name follows", full.id, STATED), traits)
            return
        traits.update(region=clues.region, origin=clues.origin)
        if claim := self._cued(span):
            traits.update(_role_traits(claim), stated=True)
        if span.type == PLACE and (word := wording.word_before_of(span)):
            traits["place_kind"] = places.kind_of(form_of(span.text, PLACE), word)
        if named and named.name:
            link_alias(state, span, named, traits)
            return
        hidden = named or self._nameless(span, clues)
        if hidden and span.type in NAMED_TYPES and not clues.claim:
            clues = replace(clues, type=hidden.type)
        # A role says that the name is a person's, whatever the extractor took it for.
        is_mistyped = clues.type == PERSON and span.type in NAMED_TYPES and (hidden or clues.claim)
        typed = replace(span, type=PERSON) if is_mistyped else span
        if self._is_next_firm(typed):
            typed, clues = replace(span, type=ORGANIZATION), replace(clues, type=ORGANIZATION)
        decision = decide_name(state, typed, clues)
        if decision.action == CREATED and span.type == PERSON and not (hidden or clues.claim):
            hidden = just_described(state, wording, span, clues, traits["hints"] or [])
        traits["introduced"] = clues.is_named or (decision.action == CREATED and bool(clues.claim))
        link_name(state, span, decision, traits, hidden, typed.type)

    def _is_next_firm(self, span: Span) -> bool:
        """In "left Halvex for Quillon", Quillon is a firm even if a small town has that name."""
        last = self._profile(self.passage.replaced(span)) if span.type == PLACE else None
        if last is None or last.type != ORGANIZATION:
            return False
        form = form_of(span.text, PLACE)
        is_known = any(p.type == PLACE for p in self.state.fetch([name_key(form)]))
        return not (is_known or places.is_well_known(form))

    def _nameless(self, span: Span, clues: Clues) -> Profile | None:
        """The role with no name yet that this name is given to."""
        state, role = self.state, self.passage.roles_of.get(span)
        if clues.claim:
            between = self.wording.lower[role.end : span.start] if role else ""
            return vacancy(state, clues.claim, len(between) > 3)
        if pronoun := self.equations.namings.get(span):
            profile = self._profile(pronoun)
            return profile if profile and not profile.name else None
        gives = _GIVES_NAME.match(self.wording.before(span))
        said = self.wording.lower[max(0, span.start - 200) : span.start]
        if gives and (span.type == PERSON if not gives[1] else "name" in said):
            near = [p for p in state.in_window() if not p.name and state.age(p) in (0, 1)]
            return near[0] if near else None
        return None

    def _clues(self, span: Span) -> Clues:
        wording, role = self.wording, self.passage.roles_of.get(span)
        claim = self._claim(role) if role else None
        if not (claim and claim.owner):
            claim = self._cued(span) or claim
        is_person = span.type == PERSON
        apart, beside = self.passage.others(span, self.state.links)
        follows_role = bool(role and role.end <= span.start)
        shorter = [short for short, full in self.equations.restated.items() if full == span]
        is_typed = claim and span.type in NAMED_TYPES and not is_firm_as(claim.word, span)
        return Clues(
            title=title_of(span.title) if span.title else "",
            claim=claim,
            pronoun=self.passage.following_pronoun(span) if is_person else "",
            region=wording.region(span) if span.type == PLACE and places.is_town(span.text) else "",
            origin=wording.origin(span) if is_person else "",
            type=claim.phrase.role.type if claim and is_typed else wording.type_cue(span),
            context=frozenset(wording.context(span)),
            topics=wording.topics(span),
            is_another=any(wording.is_another(name, follows_role) for name in (span, *shorter)),
            is_the_other=wording.before(span).endswith("the other "),
            is_named=wording.is_named(span),
            follows_role=follows_role,
            is_correction=is_person and wording.is_correction(span),
            has_changed=bool(claim and _HAS_CHANGED.search(wording.after(span))),
            others=frozenset(apart | {claim.owner} if claim and claim.owner else apart),
            beside=frozenset(beside),
        )


def _reach(span: Span) -> tuple[int, int]:
    return span.end, -span.start


def _is_vague(span: Span) -> bool:
    """Most of "it", "the school" and "a plumber" name nothing, so a miss is not worth keeping."""
    if span.kind == DESCRIPTOR:
        return span.type != PERSON or roles.is_indefinite(span.text)
    return span.kind == PRONOUN and roles.pronouns()[span.text.lower()] in ("plural", "thing")


def _needs_owner(phrase: roles.Phrase, part: str) -> bool:
    return phrase.article == "'s" or (phrase.article in ("a", "an") and part != SUBJECT)


def _suits(profile: Profile, claim: Claim) -> bool:
    gender = claim.phrase.role.gender
    return not gender or gender_of(profile) in ("", gender)


def _role_traits(claim: Claim) -> dict[str, Any]:
    phrase = claim.phrase
    return {
        "role": phrase.role.word,
        "owner": claim.owner,
        "which": phrase.which,
        "turn": phrase.turn,
        "gender": phrase.role.gender,
    }
