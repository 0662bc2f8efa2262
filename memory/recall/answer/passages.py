"""The passages that search brings up for a question, and what each of them holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from memory.lang import roles
from memory.lang.asking import asks
from memory.lang.sentences import sentences
from memory.lang.stems import stem, words_of
from memory.ledger.linked import LinkedStatement
from memory.ledger.statements import Statements
from memory.recall.answer.question import Party, Question, is_worded_as, vocabulary
from memory.recall.answer.wording import Offsets, annotated, links_in, name_of
from memory.recall.search.index import Hit, SearchIndex
from memory.recall.search.terms import listed
from memory.schema import claims as c
from memory.schema.library import Heard
from memory.schema.links import SELF
from memory.schema.log import REPLY
from memory.schema.reading import FICTION, OWN, voice_at
from memory.schema.spans import NAME, ORGANIZATION, PERSON, PLACE, SPEAKER

SHORTLIST = 12
HITS = 48  # sentences, several to a passage
LENGTH = 400  # characters of a passage
SHORT_QUESTION = 12  # words; a longer one tends to tell something too

AMOUNTS = ("money", "number", "span")

_NAME_TYPES = {PERSON: (PERSON, ORGANIZATION), PLACE: (PLACE, ORGANIZATION)}
_CLOCK = re.compile(r"\b(?:\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d|noon|midday|midnight)\b", re.I)
_FORMS = {
    c.PHONE: re.compile(r"\+?\d(?:[ ().-]{0,2}\d){6,}"),
    c.EMAIL: re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+\.\w[\w.]*"),
}


def terms_of(text: str) -> set[str]:
    """The stems of the content words, with "mum" and "mother" as one."""
    own = (roles.singular(word) for word in words_of(text) if word not in listed("stop"))
    return {stem(role.word if (role := roles.role_of(word)) else word) for word in own}


@dataclass(frozen=True)
class Passage:
    """A hit with the sentences around it that are in the same voice."""

    question: Question
    statements: Statements
    heard: Heard
    hit: Hit
    sentences: Sequence[Offsets]

    @cached_property
    def voice(self) -> str:
        is_reply = self.heard.entry.kind == REPLY
        return REPLY if is_reply else voice_at(self.heard.stretches, self.hit.end - 1)

    @cached_property
    def prompt(self) -> str:
        """The question that the message opens by answering."""
        entry = self.heard.entry
        for last in self.statements.library.preceding(entry, 1) if not self.sentences[0][0] else ():
            is_another = (last.kind, last.speaker) != (entry.kind, entry.speaker)
            own = [last.text[a:b] for a, b in sentences(last.text)]
            if is_another and entry.kind != REPLY and (asked := [x for x in own[-2:] if "?" in x]):
                return asked[-1][-LENGTH // 2 :]
        return ""

    @cached_property
    def text(self) -> str:
        """As the reranker reads it."""
        words = annotated(self.heard, self.sentences, self.statements, dates=False)
        speaker = f"{self.heard.entry.speaker}: " if self.heard.entry.speaker else ""
        return f"{speaker}{words}" + (f" (asked: {self.prompt})" if self.prompt else "")

    def covered(self, parts: Sequence[Offsets]) -> set[str]:
        """The question's terms that these parts hold."""
        words = " ".join(self.heard.entry.text[start:end] for start, end in parts)
        ids = {link.entity_id for link in links_in(self.heard, parts)}
        labels = [party.label for party in self.question.parties if ids.intersection(party.ids)]
        return asked_terms(self.question) & terms_of(" ".join([words, *labels]))

    def values(self, parts: Sequence[Offsets]) -> list[str]:
        """The values of the wanted kind, less those that the question gives itself."""
        wants, links = self.question.wants, links_in(self.heard, parts)
        text = " ".join(self.heard.entry.text[start:end] for start, end in parts)
        dates = [link.span.text for link in links if link.span.days]
        if wants == "date":
            return dates or _CLOCK.findall(text)
        if wants in _FORMS:
            return _FORMS[wants].findall(text)
        if wants == c.JOB:
            found = (roles.role_of(word) for word in words_of(text))
            return [role.word for role in found if role and role.group == roles.JOB]
        if wants in AMOUNTS:
            for date in dates:
                text = text.replace(date, "")
            spelled = vocabulary("currencies" if wants == "money" else "numbers")
            own = [x for x in words_of(text) if re.search(r"\d", x) or x in spelled]
            return own + dates * (wants == "span")
        given = {link.entity_id for link in self.question.query.links if link.span.kind == NAME}
        names = (
            name_of(link.entity_id, self.statements.library) or link.span.text
            for link in links
            if link.span.kind == NAME and link.entity_id not in given - {None}
            if wants == "name" or link.span.type in _NAME_TYPES.get(wants, ())
        )
        return list(dict.fromkeys(names))

    def bearing(self, parts: Sequence[Offsets]) -> int:
        """How many of the question's terms and parties these parts hold."""
        ids = {link.entity_id for link in links_in(self.heard, parts)} - {SELF}
        parties = sum(not ids.isdisjoint(party.ids) for party in self.question.parties)
        return len(self.covered(parts)) + parties + self.tells(parts)

    def tells(self, parts: Sequence[Offsets]) -> bool:
        """Whether these parts are worded as the attribute or role that is asked for."""
        question = self.question
        words = " ".join(self.heard.entry.text[start:end] for start, end in parts)
        if question.attribute == c.ROLE:
            return terms_of(question.role) <= terms_of(words)
        return is_worded_as(question.attribute, words)

    def speaks_of(self, party: Party) -> bool:
        links = links_in(self.heard, self.sentences)
        if party.ids == (SELF,):
            # Chat drops the "I", so the user is missing only where somebody else is spoken of.
            own = links_in(self.heard, self.clause.parts if self.clause else [self.best])
            people = [x for x in own if x.span.type == PERSON and x.traits.get("part") == "subject"]
            is_another = bool(people) and all(link.entity_id != SELF for link in people)
            return not (is_another or self.heard.entry.speaker)
        ids = {link.entity_id for link in links} | {self.writer}
        words = party.label or self.question.query.text[party.start : party.end]
        is_worded = terms_of(words) <= terms_of(self.text) and not (party.label and party.ids)
        is_owned = not party.owner or party.owner.ids == (SELF,) or self.speaks_of(party.owner)
        return not ids.isdisjoint(party.ids) or (is_worded and is_owned)

    @cached_property
    def writer(self) -> str | None:
        return next((x.entity_id for x in self.heard.links if x.span.kind == SPEAKER), None)

    @cached_property
    def best(self) -> Offsets:
        """The sentence that bears most on the question; of equals, one with a value, or the hit."""

        def merit(part: Offsets) -> tuple[int, bool, bool]:
            is_hit = part[0] <= self.hit.start < part[1]
            return self.bearing([part]), bool(self.values([part])), is_hit

        return max(self.sentences, key=merit)

    @cached_property
    def clause(self) -> LinkedStatement | None:
        """Likewise, of that sentence's statements."""
        return max(
            self.said_in([self.best]),
            key=lambda said: (self.bearing(said.parts), bool(self.values(said.parts))),
            default=None,
        )

    def said_in(self, parts: Sequence[Offsets]) -> list[LinkedStatement]:
        own = self.statements.of(self.heard)
        return [
            x for x in own if any(x.statement.start < b and a < x.statement.end for a, b in parts)
        ]


def asked_terms(question: Question) -> set[str]:
    """What a passage must speak of, but for names and dates."""
    labels = " ".join(party.label for party in question.parties)
    words = [word for word in question.shape.split() if word.islower()]
    own = terms_of(" ".join([labels, *(x for x in words if x not in vocabulary("asking"))]))
    # The matter of "Any tips?" stands in the sentence before.
    is_bare = not own and len(sentences(question.query.text)) > 1
    return terms_of(question.query.text) - terms_of(" ".join(words)) if is_bare else own


def shortlist(question: Question, statements: Statements, index: SearchIndex) -> list[Passage]:
    """In search's order. Fiction, bare questions and what was said on a later day are left out."""
    library, query = statements.library, question.query
    related = [id for party in question.parties if party.label for id in party.ids]
    hits = index.search(query, library, HITS, related, replies=not question.attribute)
    messages = library.heard({hit.seq for hit in hits})
    found: list[Passage] = []
    for hit in hits:
        heard = messages.get(hit.seq)
        if heard is None or heard.entry.at.date() > query.at.date() or len(found) == SHORTLIST:
            continue
        taken = [part for other in found if other.heard is heard for part in other.sentences]
        if any(start <= hit.start < end for start, end in taken):
            continue
        if parts := [part for part in _around(heard, hit, query.text) if part not in taken]:
            found.append(Passage(question, statements, heard, hit, parts))
    found = [passage for passage in found if _may_answer(passage)]
    if question.is_past:  # it asks for what these replaced
        newer = {x for old in found if old.clause for x in statements.later(old.clause)}
        return [passage for passage in found if passage.clause not in newer]
    return found


def _around(heard: Heard, hit: Hit, asked: str) -> Iterator[Offsets]:
    text, voice = heard.entry.text, voice_at(heard.stretches, hit.end - 1)
    first = max(0, hit.start - 2 * LENGTH)
    before = [(first + a, first + b) for a, b in sentences(text[first : hit.start])]
    after = [(hit.end + a, hit.end + b) for a, b in sentences(text[hit.end : hit.end + 2 * LENGTH])]
    near = sorted([*before, *after], key=lambda x: max(x[1] - hit.start, hit.end - x[0]))
    parts = [(hit.start, hit.end)]
    for part in near:
        if sum(end - start for start, end in [*parts, part]) > LENGTH:
            break
        parts.append(part)
    for start, end in sorted(parts) if voice != FICTION else ():
        words = text[start:end]
        is_bare = words in asked or (len(words.split()) <= SHORT_QUESTION and asks(words))
        voices = {voice_at(heard.stretches, at) for at in (start, (start + end) // 2, end - 1)}
        if not is_bare and voice in voices and FICTION not in voices:
            yield start, end


def _may_answer(passage: Passage) -> bool:
    question = passage.question
    if question.attribute:
        return _is_missed_claim(passage)
    if passage.voice == REPLY and not (question.has("replied") or passage.bearing([passage.best])):
        return False
    # "What do I hate?" is not answered by what a neighbour hates.
    return not question.doer or passage.speaks_of(question.doer)


def _is_missed_claim(passage: Passage) -> bool:
    """Whether it is worded as the attribute, of that party, with a value, and not pasted."""
    question, party = passage.question, passage.question.subject
    if passage.voice != OWN and (passage.voice == REPLY or question.is_about_user):
        return False
    if not (passage.tells(passage.sentences) or is_worded_as(question.attribute, passage.prompt)):
        return False
    # Jobs have too many names for their absence to rule a passage out.
    needs_value = question.wants not in ("", c.JOB)
    if needs_value and not passage.values(passage.sentences):
        return False
    if party is None or question.attribute == c.ROLE:
        return True
    start, end = passage.best
    told = {
        assertion.subject_id
        for assertion in passage.statements.library.assertions_in([passage.hit.seq])
        if assertion.attribute == question.attribute and start <= assertion.start < end
    }
    if told and party.ids and told.isdisjoint(party.ids):
        return False
    # The ledger had no former value, so the one that was read here is the present one.
    if told and question.is_past and len(passage.values([passage.best])) < 2:
        return False
    if party.ids == (SELF,):
        return True
    valued = (x for x in passage.said_in(passage.sentences) if passage.values(x.parts))
    is_anothers = all(x.person and {x.person, *x.entities}.isdisjoint(party.ids) for x in valued)
    return passage.speaks_of(party) and not (needs_value and party.ids and is_anothers)
