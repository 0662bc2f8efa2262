"""Find roles and pronouns. Who they stand for is the resolver's to decide."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from memory.lang import roles
from memory.lang.roles import JOB, KIN, NOUN, PET, SOCIAL, Role
from memory.schema.links import Known
from memory.schema.spans import DESCRIPTOR, NAME, ORGANIZATION, PERSON, PRONOUN, Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

MOST_MODIFIERS = 3
LONGEST_ROLE = 5  # tokens, as in "sister-in-law"
_POSSESSIVES = ("my", "our", "his", "her", "their", "your", "its", "whose")
_BEFORE_A_PHRASE = (*_POSSESSIVES, "the", "a", "an", "this", "one", "as", ",", ";")
_APOSTROPHES = ("'s", "’s", "'", "’")
_MODIFIERS = ("ADJ", "NOUN", "PROPN", "NUM")
_NAMING = re.compile(
    r"(?: (?:at|from|in|of|for|on|now|today)\b[^,.;:!?()]{0,25}?(?=,| called| named))?"
    r"(?:[ ,:(]+(?:called|named|by the name of))?[ ,:(]+"
)
_DEFINES = re.compile(r" (?:is|was|at|for|of|here)\b|['’]s name|:|\)| ?=")
_IS_NAMED = re.compile(r"(?: is| was|['’]s name is)?(?: called| named)? ")
_APPOINTS = re.compile(r"\b(?:(?:over|up|in|started|starts|joined) as|promoted to|made|now) $")


def find_references(doc: "Doc", spans: Sequence[Span], known: Known | None) -> list[Span]:
    """The roles and pronouns outside these spans. A role's phrase includes its owner."""
    return _Finder(doc, spans, known).find()


@cache
def _first_words() -> frozenset[str]:
    return frozenset(re.split("[ -]", word)[0] for word in roles.lexicon())


class _Finder:
    def __init__(self, doc: "Doc", spans: Sequence[Span], known: Known | None) -> None:
        self.doc, self.text, self.known = doc, doc.text, known
        self.taken = {at for span in spans for at in range(span.start, span.end)}
        people = [span for span in spans if span.kind == NAME and span.type == PERSON]
        # Where each person's name starts, with its title and without.
        self.people = {s.start - n for s in people for n in (0, len(s.title) + bool(s.title))}
        # Whatever can stand before "'s", by where it ends.
        self.owners = {span.end: span.start for span in spans if span.kind == NAME}
        self.names_end = {span.end for span in people}

    def find(self) -> list[Span]:
        found, done = [], 0
        for token in self.doc:
            if token.i < done or token.idx in self.taken:
                continue
            if span := self._pronoun(token):
                found.append(span)
                continue
            role, done = self._role_at(token)
            if role and (span := self._descriptor(role, token, self.doc[done - 1])):
                self.owners[span.end] = span.start
                found.append(span)
        return sorted(found, key=lambda span: (span.start, span.end))

    def _span(self, start: int, last: "Token", type: str, kind: str) -> Span:
        end = last.idx + len(last)
        return Span(start, end, self.text[start:end], type, kind)

    def _pronoun(self, token: "Token") -> Span | None:
        kind = roles.pronouns().get(token.lower_)
        if kind is None or kind == "shared" or (token.lower_ == "mine" and token.pos_ != "PRON"):
            return None
        if kind == "thing" and (token.text == "IT" or token.dep_ not in ("nsubj", "poss")):
            return None
        return self._span(token.idx, token, ORGANIZATION if kind == "thing" else PERSON, PRONOUN)

    def _role_at(self, token: "Token") -> tuple[Role | None, int]:
        """The role that starts at this token, and the index after it."""
        if token.lower_ in _first_words():
            for last in reversed(self.doc[token.i : token.i + LONGEST_ROLE]):
                if role := roles.lexicon().get(self.text[token.idx : last.idx + len(last)].lower()):
                    return role, last.i + 1
        role = roles.role_of(token.lower_)
        if role is None and self._may_be_a_role(token) and self._has_a_holder(token):
            role = Role(token.lower_, JOB)
        return role, token.i + 1

    def _may_be_a_role(self, noun: "Token") -> bool:
        is_short = noun.is_upper and 1 < len(noun) < 5
        if not noun.i or noun.nbor(-1).lower_ not in ("my", "our", "the") or not noun.is_alpha:
            return False
        endings = tuple(roles.listed("agent_endings"))
        return is_short or (noun.tag_ == "NN" and noun.lower_.endswith(endings))

    def _has_a_holder(self, noun: "Token") -> bool:
        """Whether an unlisted word is used as a role, here or before: "my luthier Anselm"."""
        before, end = self._before(noun.nbor(-1)), noun.idx + len(noun)
        gap = _IS_NAMED.match(self.text, end)
        start = noun.nbor(-1).idx
        follows_name = any(
            before.endswith(link) and start - len(link) in self.names_end for link in (" is ", ", ")
        )
        is_closed = noun.dep_ in ("attr", "appos")
        is_owned = noun.nbor(-1).lower_ != "the"
        precedes_name = gap is not None and gap.end() in self.people
        if (follows_name and is_closed) or (precedes_name and (is_owned or noun.dep_ == "nsubj")):
            return True
        key = roles.key_of(noun.lower_)
        return bool(self.known and self.known.candidates([key], 1))

    def _before(self, token: "Token") -> str:
        return self.text[max(0, token.idx - 40) : token.idx].lower().rpartition(". ")[2]

    def _name_follows(self, last: "Token") -> bool:
        gap = _NAMING.match(self.text, last.idx + len(last))
        return gap is not None and gap.end() in self.people

    def _descriptor(self, role: Role, first: "Token", last: "Token") -> Span | None:
        first = self._with_modifiers(first)
        before = first.nbor(-1) if first.i else None
        word = before.lower_ if before is not None else ""
        start = self._plain_owner(before)
        is_owned = word in _POSSESSIVES or word in _APOSTROPHES or start is not None
        if self._is_a_modifier(last, is_owned):
            return None
        if before is not None and word in _APOSTROPHES:
            start = self.owners.get(before.idx)
            if start is None and before.tag_ == "POS" and before.i and role.group != NOUN:
                start = before.nbor(-1).idx
        elif before is not None and self._takes(role, word, first, last):
            start = before.idx
        if start is None and self._stands_bare(role, first, last):
            start = first.idx
        return None if start is None else self._span(start, last, role.type, DESCRIPTOR)

    def _plain_owner(self, word: "Token | None") -> int | None:
        """Where the owner of "mayas mom" starts. The reader leaves the s out of the name."""
        if word is None or not word.lower_.endswith("s"):
            return None
        return self.owners.get(word.idx + len(word) - 1)

    def _is_a_modifier(self, last: "Token", is_owned: bool) -> bool:
        """As in "the vet bill", or the first half of "my piano teacher"."""
        if last.i + 1 == len(self.doc) or self._name_follows(last):
            return False
        after = last.nbor()
        if after.idx in self.taken:
            return False
        if after.text == "-" and not last.whitespace_:
            return True
        if roles.role_of(after.lower_) or after.lower_ in roles.listed("compounds"):
            return after.pos_ != "VERB"
        is_noun = after.pos_ == "NOUN" and after.is_alpha and not after.lower_.endswith(("s", "ed"))
        is_kin = last.lower_ in roles.listed("bare")
        return last.dep_ in ("compound", "amod") and is_noun and not (is_kin or is_owned)

    def _with_modifiers(self, first: "Token") -> "Token":
        """The first of the words that describe this role, if a determiner stands before them."""
        words = 0
        for token in reversed(self.doc[max(0, first.i - 3 * MOST_MODIFIERS) : first.i]):
            if token.lower_ in _BEFORE_A_PHRASE or token.tag_ == "POS":
                return token.nbor()
            is_joined = not token.whitespace_ or self.text[token.idx - 1 : token.idx] == "-"
            words += bool(token.whitespace_)
            describes = token.pos_ in _MODIFIERS or token.dep_ in ("amod", "compound")
            describes = describes or is_joined or token.lower_ in roles.listed("former")
            is_word = token.text == "-" or any(map(str.isalnum, token.text))
            is_person = token.idx + len(token) in self.names_end or (
                self._plain_owner(token) in self.people
            )
            if is_person or words > MOST_MODIFIERS or not (describes and is_word):
                break
            if token.is_sent_start and token.idx not in self.taken and token.pos_ != "NUM":
                return token  # "Hiring manager is Lena"
        start = first
        while start.i and start.nbor(-1).lower_ in ("new", "old") and first.i - start.i < 1:
            start = start.nbor(-1)
        return start

    def _takes(self, role: Role, determiner: str, first: "Token", last: "Token") -> bool:
        if determiner in _POSSESSIVES:
            is_body_part = last.lower_ == "head"
            return not is_body_part and (
                role.group != NOUN or last.lower_ in ("boy", "girl", "guy")
            )
        if determiner in ("a", "an", "this", "one"):
            is_new = first.lower_ == "new" and role.group != NOUN
            is_had = role.group != NOUN and roles.ACQUIRES.search(self._before(first.nbor(-1)))
            acts = last.dep_ == "nsubj" and role.group in (JOB, SOCIAL) and last.head.tag_ == "VBD"
            return role.type == PERSON and bool(
                is_new or is_had or acts or self._name_follows(last)
            )
        return determiner == "the"

    def _stands_bare(self, role: Role, first: "Token", last: "Token") -> bool:
        """Chat drops the "my": "Mum rang", "boss wants it today", "new physio is Aled"."""
        before = first.nbor(-1) if first.i else None
        if before is not None and before.tag_ in ("DT", "PRP$", "CD") and before.lower_ != "that":
            return False
        if last.lower_ in roles.listed("bare"):
            is_short = len(last) < 4 and last.lower_ not in ("mum", "mom", "dad", "nan", "mam")
            return last.pos_ != "VERB" and not (is_short and last.dep_ not in ("nsubj", "poss"))
        is_title = last.idx in self.people and role.word in ("professor", "doctor")
        if role.group not in (KIN, SOCIAL, JOB, PET) or last.pos_ == "VERB" or is_title:
            return False
        opens = before is None or bool(first.is_sent_start) or not before.text.isalnum()
        is_introduced = first.lower_ == "new" or self._name_follows(last)
        is_introduced |= bool(self.people and _DEFINES.match(self.text, last.idx + len(last)))
        if role.group != KIN and _APPOINTS.search(self._before(first)):
            return True
        acts = last.dep_ in ("nsubj", "nsubjpass") and (opens or role.group == KIN)
        return acts or (opens and is_introduced) or last.idx + len(last) + 1 in self.people
