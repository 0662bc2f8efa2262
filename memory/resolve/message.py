"""Resolve the mentions of one message, each after those that it depends on."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from memory.extract import roles
from memory.extract.spans import DATE, DESCRIPTOR, NAME, PERSON, PLACE, PRONOUN, SPEAKER, Span
from memory.resolve import places
from memory.resolve.clues import Clues
from memory.resolve.equations import find_equations
from memory.resolve.given import FEMALE, MALE
from memory.resolve.holders import Claim, decide_role, gender_of, vacancy
from memory.resolve.names import decide_name
from memory.resolve.naming import found, link_alias, link_name
from memory.resolve.people import title_of
from memory.resolve.profile import Profile
from memory.resolve.pronouns import decide_pronoun
from memory.resolve.protocol import CREATED, MERGED, SELF, UNRESOLVED, Link
from memory.resolve.scene import STATED, Decision, Scene
from memory.resolve.wording import OWNER, SUBJECT, Wording
from memory.resolve.words import form_of

if TYPE_CHECKING:
    from spacy.tokens import Doc

NEAR = 6  # mentions on either side that can bear on a name
DEEPEST = 40  # mentions that may wait for one another
_HAS = re.compile(r"(?:\b(i|we)|(\w))(?:['’]ve|['’]s| have| has| also| now)+(?: got)? $|\b(and) $")
_GIVES_NAME = re.compile(r"^(?:\w+,? )?(?:(it['’]?s|it is)|name(?:['’]s| is)|called|named) $")
_HAS_CHANGED = re.compile(r"\b(?:now|also|became|become|promoted|took over|as well|too)\b")
_LISTED = re.compile(r",? (?:and|or|&|n|not|vs) ")


class Message:
    def __init__(self, scene: Scene, doc: "Doc") -> None:
        self.scene = scene
        spans = scene.utterance.spans
        self.spans = sorted(
            (span for span in spans if span.kind not in (DATE, SPEAKER)),
            key=lambda span: (span.end, -span.start),
        )
        self.position = {span: at for at, span in enumerate(self.spans)}
        self.wording = Wording(doc, spans)
        self.equations = find_equations(self.wording, self.spans)
        self.roles_of = {holder: role for role, holder in self.equations.holders.items()}
        self.waiting: set[Span] = set()
        self.me: str | None = SELF
        if spans and spans[0].kind == SPEAKER:
            decision = decide_name(scene, spans[0], Clues(type=PERSON, is_speaker=True))
            own = replace(decision, founds=True)  # a speaker is always somebody
            self.me = link_name(scene, spans[0], own, {}).entity_id

    def resolve(self) -> None:
        for span in self.spans:
            self._link(span)
        for span in self.spans:
            is_thing = roles.pronouns().get(span.text.lower()) in ("plural", "thing")
            is_vague = span.type != PERSON if span.kind == DESCRIPTOR else is_thing
            if span.kind != NAME and is_vague and self.scene.links[span].action == UNRESOLVED:
                del self.scene.links[span]  # most of "it" and "the school" name nothing

    def _link(self, span: Span) -> Link | None:
        if (
            span not in self.scene.links
            and span not in self.waiting
            and len(self.waiting) < DEEPEST
        ):
            self.waiting.add(span)
            {PRONOUN: self._pronoun, DESCRIPTOR: self._role}.get(span.kind, self._name)(span)
            self.waiting.remove(span)
        return self.scene.links.get(span)

    def _profile(self, span: Span | None) -> Profile | None:
        link = self._link(span) if span else None
        return self.scene.profile(link.entity_id) if link else None

    def _traits(self, span: Span) -> dict[str, Any]:
        return {"part": self.wording.part(span), "context": self.wording.context(span)}

    def _before(self, span: Span, count: int) -> list[Span]:
        at = self.position[span]
        return self.spans[max(0, at - count) : at]

    def _pronoun(self, span: Span) -> None:
        scene = self.scene
        if roles.pronouns().get(span.text.lower()) == "self":
            who = "the user" if self.me == SELF else "the speaker"
            scene.record(span, Decision(MERGED, who, self.me, 1.0), {})
            return
        name = next((n for n, p in self.equations.namings.items() if p == span), None)
        decision = decide_pronoun(scene, self.wording, span, self._before(span, 60), bool(name))
        profile = scene.profile(decision.entity_id)
        if name and not (profile and not profile.name):
            # "Her name is Lena" of nobody nameless: the pronoun follows the name.
            named = self._profile(name)
            decision = (
                Decision(MERGED, "the name is given with it", named.id, STATED)
                if named
                else decision
            )
        role = self.roles_of.get(span)
        if role and decision.entity_id is None and (held := self._profile(role)):
            decision = Decision(MERGED, "the role is given with it", held.id, STATED)
        scene.record(span, decision, self._traits(span) if decision.entity_id else {})

    def _claim(self, span: Span) -> Claim:
        phrase = roles.read_phrase(span.text)
        if span in self.equations.former and phrase.role.group != roles.KIN:
            phrase = replace(phrase, turn="former")
        return Claim(phrase, self._owner(span, phrase))

    def _owner(self, span: Span, phrase: roles.Phrase) -> str | None:
        if phrase.article == "'s":
            if span.text.lower().startswith("our "):
                return self.me
            inner = [s for s in self._before(span, NEAR) if s.start >= span.start]
            link = self._link(max(inner, key=lambda s: (s.end, -s.start))) if inner else None
            return self.scene.current_id(link.entity_id) if link else None
        if phrase.article in ("a", "an"):
            has = _HAS.search(self.wording.before(span))
            if has and has[2]:
                subject = self._profile(next(iter(self._before(span, 1)), None))
                return subject.id if subject else None
            is_open = phrase.role.word in roles.listed("open") and not phrase.which
            is_mine = has or is_open or phrase.turn == "new"
            return self.me if is_mine and phrase.role.group != roles.NOUN else None
        following = self.spans[self.position[span] + 1 : self.position[span] + 2]
        for other in following:
            gap = self.wording.lower[span.end : other.start]
            is_body = other.type not in (PERSON, PLACE) and gap in (
                " at ",
                " of ",
                " from ",
                " at the ",
            )
            if other.kind == NAME and is_body and (body := self._profile(other)):
                return body.id
        is_personal = phrase.role.group in (roles.KIN, roles.PET) or phrase.role.word == "boss"
        return (
            self.me
            if is_personal and (not phrase.article or phrase.role.word in roles.listed("single"))
            else None
        )

    def _role(self, span: Span) -> None:
        scene, claim = self.scene, self._claim(span)
        traits = self._traits(span) | _role_traits(claim)
        holder = self.equations.holders.get(span)
        link = self._link(holder) if holder else None
        profile = scene.profile(link.entity_id) if link else None
        if profile and profile.id != claim.owner and _suits(profile, claim):
            hidden = vacancy(scene, claim, True) if holder and holder.kind == PRONOUN else None
            if hidden and hidden.id != profile.id:
                scene.join(hidden, profile, "the role was given a holder")
            decision = Decision(MERGED, "the role is given with it", profile.id, STATED)
            traits["stated"] = True
        elif link and link.candidates:
            decision = Decision(UNRESOLVED, "its name waits for review")
        elif claim.phrase.article == "'s" and claim.owner is None:
            decision = Decision(UNRESOLVED, "its owner is not known")
        else:
            decision = decide_role(scene, claim, traits["context"])
        scene.record(span, found(scene, span, decision), traits)

    def _name(self, span: Span) -> None:
        scene, wording = self.scene, self.wording
        clues, traits = self._clues(span), self._traits(span)
        traits.update(region=clues.region, origin=clues.origin)
        if span in self.equations.implied and clues.claim:
            traits.update(_role_traits(clues.claim), stated=True)
        if span.type == PLACE and (word := wording.word_before_of(span)):
            traits["place_kind"] = places.kind_of(form_of(span.text, PLACE), word)
        named = self._profile(self.equations.aliases.get(span))
        if named and named.name:
            link_alias(scene, span, named, traits)
            return
        hidden = named or self._nameless(span, clues)
        # A role says that the name is a person's, whatever the extractor took it for.
        is_mistyped = (
            clues.type == PERSON
            and span.type in (PLACE, "organization")
            and (hidden or clues.claim)
        )
        typed = replace(span, type=PERSON) if is_mistyped else span
        decision = decide_name(scene, typed, clues)
        if not hidden and not clues.claim and decision.action == CREATED and span.type == PERSON:
            hidden = self._just_described(span, clues)
        link_name(scene, span, decision, traits, hidden, typed.type)

    def _just_described(self, span: Span, clues: Clues) -> Profile | None:
        """The role that a new name takes up, as in "Saw the dentist. Dr Rao says hello"."""
        after = self.wording.after(span)
        if self.wording.before(span).strip():
            return None
        is_fragment = not after.strip(".!") or after.startswith(",")
        for profile in self.scene.in_window():
            age = self.scene.age(profile)
            if profile.name or not profile.roles or profile.type != PERSON or age not in (0, 1):
                continue
            word = profile.roles[-1][0]
            is_doctor = clues.title == "dr" and (
                word in roles.listed("doctors") or word.endswith(("ologist", "ician"))
            )
            if (is_doctor or (age == 0 and is_fragment)) and gender_of(profile) in (
                "",
                clues.gender or gender_of(profile),
            ):
                return profile
        return None

    def _nameless(self, span: Span, clues: Clues) -> Profile | None:
        """The role with no name yet that this name is given to."""
        scene, role = self.scene, self.roles_of.get(span)
        if clues.claim:
            between = self.wording.lower[role.end : span.start] if role else ""
            return vacancy(scene, clues.claim, len(between) > 3)
        if pronoun := self.equations.namings.get(span):
            profile = self._profile(pronoun)
            return profile if profile and not profile.name else None
        gives = _GIVES_NAME.match(self.wording.before(span)) if span.type == PERSON else None
        if gives and (
            not gives[1] or "name" in self.wording.lower[max(0, span.start - 200) : span.start]
        ):
            near = [p for p in scene.in_window() if not p.name and scene.age(p) in (0, 1)]
            return near[0] if near else None
        return None

    def _clues(self, span: Span) -> Clues:
        wording, role = self.wording, self.roles_of.get(span)
        claim = self._claim(role) if role else None
        if word := self.equations.implied.get(span):
            claim = claim or Claim(roles.read_phrase("my " + word), self.me)
        is_person = span.type == PERSON
        others, beside = self._others(span)
        return Clues(
            title=title_of(span.title) if span.title else "",
            claim=claim,
            pronoun=self._following_pronoun(span) if is_person else "",
            region=wording.region(span) if span.type == PLACE and _is_town(span) else "",
            origin=wording.origin(span) if is_person else "",
            type=claim.phrase.role.type
            if claim and span.type in ("person", "place", "organization")
            else wording.type_cue(span),
            context=frozenset(wording.context(span)),
            topics=wording.topics(span),
            is_another=wording.is_another(span),
            is_correction=is_person and wording.is_correction(span),
            has_changed=bool(claim and _HAS_CHANGED.search(wording.after(span))),
            others=others | {claim.owner} if claim and claim.owner else others,
            beside=beside,
        )

    def _others(self, span: Span) -> tuple[frozenset[str], frozenset[str]]:
        """The entities listed with the name, and those named elsewhere in its sentence."""
        listed, beside = set(), set()
        sentence = self.wording.sentence(span.start)
        for other in self._before(span, NEAR):
            link = self.scene.links.get(other)
            if other.kind != NAME or not link or not link.entity_id:
                continue
            gap = self.wording.lower[other.end : span.start]
            is_restated = gap.strip() in ("(", ", or", "(or", "or")
            if self.wording.sentence(other.start) == sentence and not is_restated:
                beside.add(link.entity_id)
                if _LISTED.fullmatch(gap) and not gap.startswith(","):
                    listed.add(link.entity_id)
        return frozenset(listed), frozenset(beside)

    def _following_pronoun(self, span: Span) -> str:
        """The gender of the next "he" or "she", if the message has nobody else it could mean."""
        at = self.position[span]
        own = (self.roles_of.get(span), span)
        rivals = [s for s in self._before(span, NEAR) if s not in own and self._is_somebody(s)]
        for other in [] if rivals else self.spans[at + 1 : at + NEAR]:
            if other.kind == PRONOUN and self._is_somebody(other):
                is_object = self.wording.part(other) not in (SUBJECT, OWNER)
                return "" if is_object else roles.pronouns()[other.text.lower()]
            if other not in own and other.kind != PRONOUN and other.type == PERSON:
                break
        return ""

    def _is_somebody(self, span: Span) -> bool:
        if span.kind == PRONOUN:
            return roles.pronouns().get(span.text.lower()) in (FEMALE, MALE)
        return span.type == PERSON


def _is_town(span: Span) -> bool:
    return places.region_of(span.text) is None or span.text.lower() in ("washington", "victoria")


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
