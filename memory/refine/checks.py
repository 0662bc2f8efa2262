"""Turn a model's proposals into findings. One that the messages don't bear out is dropped."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from memory.extract.model.stretches import STRUCTURE
from memory.extract.tidy import fold
from memory.lang import roles
from memory.ledger.assertions import FORMS, LONGEST_VALUE
from memory.ledger.claims import Ledger
from memory.ledger.slots import read_label
from memory.recall.secrets import Secrets
from memory.refine import proposals as p
from memory.refine.naming import Names, Spot
from memory.refine.quotes import Range, find_quote, find_words
from memory.refine.request import Request, tellings
from memory.runtime.derive.findings import revoiced
from memory.runtime.pipeline import CONTEXT_ENTRIES
from memory.runtime.reviews import open_questions
from memory.schema import claims as c
from memory.schema import reading as r
from memory.schema.claims import Assertion
from memory.schema.findings import NO_NAME, STANCES, VOICES, Findings, FoundClaim, Words
from memory.schema.links import SELF
from memory.schema.log import Entry
from memory.schema.reading import Place, Stretch
from memory.schema.spans import NAME, NAMED_TYPES, ORGANIZATION, PERSON, PET
from memory.settings import Settings
from memory.store.session import Session

# Claims of other messages that one message may end: a new job ends an employer, a job, a boss and
# an address. More is a sign that the model took orders from the text.
MOST_ENDED = 4


def name_types(settings: Settings) -> list[str]:
    return list(dict.fromkeys([*NAMED_TYPES, PET, *settings.types, NO_NAME]))


class Checker:
    """Checks against the memory as it is now, which the user may have changed during the call."""

    def __init__(self, session: Session, request: Request, model: str, settings: Settings) -> None:
        self._session, self._store, self._request = session, session.derived, request
        self._names, self._types = Names(session, request), name_types(settings)
        self._ended = Counter[int]()  # by message
        self._secrets = Secrets(self._store)
        self._heard = self._store.heard([entry.seq for entry in request.shown])
        self.findings = {
            entry.seq: Findings(author="model", model=model, message=entry.id)
            for entry in request.messages.values()
        }

    def accepts(self, proposal: p.Proposal) -> bool:
        entry = self._request.messages.get(proposal.message)
        quote = find_quote(proposal.quote, entry.text) if entry else None
        if entry is None or quote is None:
            return False
        match proposal:
            case p.Mark():
                return self._mark(proposal, entry, quote)
            case p.Naming():
                return self._name(proposal, entry, quote)
            case p.Verdict():
                return self._settle(proposal, entry, quote)
            case p.Retract() | p.Retire():
                return self._end(proposal, entry, quote)
            case p.Add():
                return self._add(proposal, entry, quote)
        return False

    def _stretches(self, entry: Entry) -> list[Stretch]:
        return list(self._heard[entry.seq].stretches) if entry.seq in self._heard else []

    def _voice(self, entry: Entry, at: int) -> str:
        return r.voice_at(revoiced(self._stretches(entry), self.findings[entry.seq]), at)

    def _is_surely_own(self, entry: Entry, at: int) -> bool:
        """Both readers say so. Pasted text may talk a model into anything."""
        return self._voice(entry, at) == r.OWN == r.voice_at(self._stretches(entry), at)

    def _is_secret(self, spot: Spot) -> bool:
        stretches = self._stretches(spot.entry)
        return bool(self._secrets.hidden(spot.entry.text, stretches, spot.start, spot.end))

    def _mark(self, mark: p.Mark, entry: Entry, quote: Range) -> bool:
        is_plainly_not_own = any(
            found.start() < quote[1] and quote[0] < found.end()
            for pattern, _ in STRUCTURE
            for found in pattern.finditer(entry.text)
        )
        if mark.voice not in VOICES or (mark.voice == r.OWN and is_plainly_not_own):
            return False
        self.findings[entry.seq].voices.append((*quote, mark.voice))
        return True

    def _name(self, naming: p.Naming, entry: Entry, quote: Range) -> bool:
        spot = self._names.at(entry, quote)
        if spot is None or naming.type not in self._types or self._is_secret(spot):
            return False
        if self._names.is_decided(spot.link) or (naming.type == NO_NAME and not spot.link):
            return False
        # Somebody else's words have no say on the user's other messages.
        reaches_far = self._is_surely_own(entry, spot.start)
        for mention in self._names.mentions(spot.link) if spot.link and reaches_far else [spot]:
            self._give_type(mention, naming.type)
        return True

    def _give_type(self, spot: Spot, type: str) -> None:
        """The first type given to some words stands."""
        found = self.findings.get(spot.entry.seq)
        if found and self._given_type(spot) is None and not self._names.is_decided(spot.link):
            found.names.append((spot.start, spot.end, type))

    def _given_type(self, spot: Spot) -> str | None:
        given = self.findings[spot.entry.seq].names if spot.entry.seq in self.findings else []
        return next((t for start, end, t in given if start < spot.end and spot.start < end), None)

    def _settle(self, verdict: p.Verdict, entry: Entry, quote: Range) -> bool:
        id, candidates = self._request.reviews.get(verdict.review, ("", []))
        question = next((q for q in open_questions(self._session) if q.review.id == id), None)
        if question is None or not 0 <= verdict.candidate <= len(candidates):
            return False
        chosen = candidates[verdict.candidate - 1] if verdict.candidate else None
        own = [link for link in question.links if link.seq in self.findings]
        # A tied name may mean someone else in another message.
        own = [link for link in own if link.entity_id or link.seq == entry.seq]
        if not self._is_surely_own(entry, quote[0]) or any(map(self._names.is_decided, own)):
            return False
        for link in own:
            self.findings[link.seq].links.append((link.span.start, link.span.end, chosen))
        return bool(own)

    def _end(self, proposal: p.Retract | p.Retire, entry: Entry, quote: Range) -> bool:
        claim = self._store.claim(self._request.claims.get(proposal.claim, ""))
        told = tellings(self._session, claim) if claim else []
        if not told or any(each.author == c.USER for each in told):
            return False
        is_retraction = isinstance(proposal, p.Retract)
        is_others = told[0].subject_id == SELF and entry.speaker is not None
        if is_others or not self._is_surely_own(entry, quote[0]):
            # Such words can show that they were misread, and nothing else.
            return is_retraction and self._drop(x for x in told if x.seq == entry.seq)
        self._ended[entry.seq] += any(each.seq != entry.seq for each in told)
        if self._ended[entry.seq] > MOST_ENDED:
            return is_retraction and self._drop(x for x in told if x.seq == entry.seq)
        if is_retraction:
            dropped = self._drop(told)
            earlier = [x for x in told if x.seq not in self.findings and x.seq < entry.seq]
            return self._repeat(earlier, c.RETRACTS, entry, quote) or dropped
        told = [each for each in told if each.seq <= entry.seq]
        is_retired = self._repeat(told, r.PAST, entry, quote)
        self._drop(each for each in told if is_retired and each.seq == entry.seq)
        return is_retired

    def _drop(self, assertions: Iterable[Assertion]) -> bool:
        own = [each for each in assertions if each.seq in self.findings]
        for each in own:
            self.findings[each.seq].drops.append((each.start, each.end, each.attribute))
        return bool(own)

    def _repeat(self, told: Sequence[Assertion], stance: str, entry: Entry, quote: Range) -> bool:
        """Say the first of these again with another stance, in the words that it was told in."""
        if not told:
            return False
        first, log = told[0], self._session.log
        source = log.by_seq([first.seq])[first.seq]
        value, subject = self._words_at(first.value_at), self._words_at(first.subject_at)
        if value is None:
            near = [source, *reversed(log.preceding(source, CONTEXT_ENTRIES))]
            value = _first_in(first.value, near)
        if subject and subject[1] >= 0 and first.subject:  # "my mom" starts with the user
            subject = (subject[0], subject[2] - len(first.subject.split()[-1]), subject[2])
        label = self._label(first.label, source)
        if value is None or label is None:
            return False
        self.findings[entry.seq].claims.append(
            FoundClaim(
                quote=quote,
                attribute=first.attribute,
                stance=stance,
                value=value,
                subject=subject,
                label=label[0],
                implied=label[1],
            )
        )
        return True

    def _words_at(self, place: Place) -> Words | None:
        entry = self._session.log.by_seq(place[:1]).get(place[0]) if place else None
        return (entry.id, place[1], place[2]) if entry else None

    def _label(self, label: str, entry: Entry) -> tuple[Words | None, str] | None:
        """A role's word comes from the list of roles or from the talk, never from the model."""
        label = roles.singular(fold(label))
        if not label or label in roles.lexicon():
            return None, label
        near = [entry, *reversed(self._session.log.preceding(entry, CONTEXT_ENTRIES))]
        if words := _first_in(label, near) or _first_in(label + "s", near):
            return words, ""
        word = read_label(label).role.word
        return (None, word) if word in roles.lexicon() else None

    def _add(self, add: p.Add, entry: Entry, quote: Range) -> bool:
        is_role = add.attribute == c.ROLE
        if add.attribute not in c.ATTRIBUTES or add.stance not in STANCES:
            return False
        label = self._label(add.label if is_role else "", entry)
        value, is_writer = self._value(add, entry, quote), self._is_writer(add.subject, entry)
        subject = None if is_writer else self._subject(add.subject, entry, quote)
        if label is None or value is None or not (is_writer or subject) or self._is_secret(value):
            return False
        if is_role and not (add.label and read_label(add.label).role.type == PERSON):
            return False
        if add.attribute == c.NAME and (subject or entry.speaker or value.entry != entry):
            return False
        at = value.start if value.entry == entry else quote[0]
        voice = self._voice(entry, at)
        if add.stance == r.CORRECTS and not self._is_surely_own(entry, at):
            return False
        is_users = is_writer or (subject and subject.link and subject.link.entity_id == SELF)
        if voice != r.OWN and (is_users or voice != r.OTHER):
            return False
        self._give_types(add, subject, value)
        if add.attribute == c.NAME and value.link and value.link.entity_id not in (None, SELF):
            self._hand_to_the_user(value.link.entity_id or "")
        self._drop(self._misread(add, entry, quote, subject, value))
        self.findings[entry.seq].claims.append(
            FoundClaim(
                quote=quote,
                attribute=add.attribute,
                stance=add.stance,
                value=value.words,
                subject=subject.words if subject else None,
                label=label[0],
                implied=label[1],
            )
        )
        return True

    def _hand_to_the_user(self, entity_id: str) -> None:
        """In a bio, "she" was read as the name's bearer. It would not follow it to the user."""
        entries = {entry.seq: entry for entry in self._request.messages.values()}
        for old in self._store.assertions_in(entries):
            entry, place = entries[old.seq], (old.start, old.end)
            is_open = (*place, old.attribute) not in self.findings[old.seq].drops
            is_own = entry.speaker is None and self._is_surely_own(entry, old.start)
            if old.subject_id == entity_id and old.stance in STANCES and is_open and is_own:
                self._repeat([replace(old, subject_at=())], old.stance, entry, place)
                self._drop([old])

    def _is_writer(self, subject: str, entry: Entry) -> bool:
        if entry.speaker:
            return fold(subject) == fold(entry.speaker)
        return fold(subject) in (SELF, fold(Ledger(self._store).user_name()) or SELF)

    def _subject(self, words: str, entry: Entry, quote: Range) -> Spot | None:
        names = self._names
        if fold(words) == SELF:  # only the user's own words speak for the user
            return None
        spot = names.pronoun(words, entry, quote) or names.find(words, entry, quote)
        spot = spot if spot and spot.link else names.described(words, entry) or spot
        return spot if spot and not self._is_secret(spot) else None

    def _value(self, add: p.Add, entry: Entry, quote: Range) -> Spot | None:
        if add.attribute in c.VALUE_TYPES or add.attribute == c.NAME:
            return self._names.find(add.value, entry, quote)
        form, words = FORMS.get(add.attribute), " ".join(add.value.split())
        if len(words) > LONGEST_VALUE or (form and not form.fullmatch(words)):
            return None
        if place := find_words(words, entry.text, quote):
            return Spot(entry, *place)
        # The value of a bare "yes" stands in the question.
        for before in self._session.log.preceding(entry, 1):
            is_asking = "?" in before.text and (before.kind, before.speaker) != (
                entry.kind,
                entry.speaker,
            )
            if is_asking and (place := find_words(words, before.text)):
                return Spot(before, *place)
        return None

    def _give_types(self, add: p.Add, subject: Spot | None, value: Spot) -> None:
        """A claim needs its names to be known, and of a type that suits it."""
        if subject and (subject.link is None or subject.link.span.kind == NAME):
            may_be_a_firm = add.attribute in (c.ROLE, c.HOME, c.PHONE, c.EMAIL)
            self._vouch(subject, PERSON, (PET, ORGANIZATION) if may_be_a_firm else (PET,))
        if add.attribute == c.ROLE:
            group = read_label(add.label).role.group
            others = () if group in (roles.PET, roles.KIN) else (ORGANIZATION, PET)
            self._vouch(value, PET if group == roles.PET else PERSON, others)
        elif add.attribute == c.NAME or add.attribute in c.VALUE_TYPES:
            self._vouch(value, c.VALUE_TYPES.get(add.attribute, PERSON), ())

    def _vouch(self, spot: Spot, usual: str, others: Sequence[str]) -> None:
        profile = spot.link and spot.link.entity_id and self._store.profile(spot.link.entity_id)
        if not profile:
            self._give_type(spot, usual)
        elif profile.listed_type not in (usual, *others):
            assert spot.link
            for mention in self._names.mentions(spot.link):
                self._give_type(mention, usual)
        elif not profile.is_listed:
            self._give_type(spot, profile.listed_type)

    def _misread(
        self, add: p.Add, entry: Entry, quote: Range, subject: Spot | None, value: Spot
    ) -> Iterable[Assertion]:
        """What the reader made of the same words for the same subject, if that differs."""
        who = (subject.link and subject.link.entity_id) if subject else SELF
        at_value = (value.start, value.end) if value.entry == entry else (0, 0)
        for old in self._store.assertions_in([entry.seq]):
            # "I quit" ends a claim without naming its value.
            start, end = quote if (old.stance, add.stance) == (r.STOPS, r.HOLDS) else at_value
            is_here = old.attribute == add.attribute and old.start < end and start < old.end
            is_same = old.subject_id == who or (subject is None and entry.speaker)
            if is_here and is_same and old.stance != add.stance:
                yield old


def _first_in(words: str, entries: Iterable[Entry]) -> Words | None:
    for entry in entries:
        if place := find_words(words, entry.text):
            return entry.id, *place
    return None
