"""Find roles and pronouns. Who they stand for is the resolver's to decide."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from memory.extract import roles
from memory.extract.roles import JOB, KIN, NOUN, PET, SOCIAL, Role
from memory.extract.spans import DESCRIPTOR, NAME, ORGANIZATION, PERSON, PRONOUN, Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

MOST_MODIFIERS = 3
LONGEST_ROLE = 5  # tokens, as in "sister-in-law"
_POSSESSIVES = ("my", "our", "his", "her", "their", "your", "its")
_APOSTROPHES = ("'s", "’s", "'", "’")
_MODIFIERS = ("ADJ", "NOUN", "PROPN", "NUM")
_NAMING = re.compile(r"(?:[ ,:(]+(?:called|named))?[ ,:(]+")


def find_references(doc: "Doc", spans: Sequence[Span]) -> list[Span]:
    """The roles and pronouns outside these spans. A role's phrase includes its owner."""
    return _Finder(doc, spans).find()


@cache
def _first_words() -> frozenset[str]:
    return frozenset(re.split("[ -]", word)[0] for word in roles.lexicon())


class _Finder:
    def __init__(self, doc: "Doc", spans: Sequence[Span]) -> None:
        self.doc, self.text = doc, doc.text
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
        if role is None and token.tag_ == "NN" and self._introduces_somebody(token):
            role = Role(token.lower_, JOB)
        return role, token.i + 1

    def _introduces_somebody(self, noun: "Token") -> bool:
        """Whether an unlisted word is used as a role: "my luthier Anselm"."""
        if not noun.i or noun.nbor(-1).lower_ not in ("my", "our"):
            return False
        if not noun.lower_.endswith(("er", "or", "ist", "ant", "man", "ee")):
            return False
        end = noun.idx + len(noun)
        return any(
            self.text.startswith(gap, end) and end + len(gap) in self.people
            for gap in (" ", " is ", " is called ")
        )

    def _name_follows(self, last: "Token") -> bool:
        gap = _NAMING.match(self.text, last.idx + len(last))
        return gap is not None and gap.end() in self.people

    def _descriptor(self, role: Role, first: "Token", last: "Token") -> Span | None:
        first = self._with_modifiers(first)
        before = first.nbor(-1) if first.i else None
        word = before.lower_ if before is not None else ""
        if self._is_a_modifier(last, is_owned=word in _POSSESSIVES or word in _APOSTROPHES):
            return None
        start = None
        if before is not None and word in _APOSTROPHES:
            start = self.owners.get(before.idx)
            if start is None and before.tag_ == "POS" and before.i and role.group != NOUN:
                start = before.nbor(-1).idx
        elif before is not None and self._takes(role, word, first, last):
            start = before.idx
        if start is None and self._stands_bare(role, first, last):
            start = first.idx
        return None if start is None else self._span(start, last, role.type, DESCRIPTOR)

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
        for at in range(first.i - 1, max(-1, first.i - 2 - MOST_MODIFIERS), -1):
            token = self.doc[at]
            if token.lower_ in (*_POSSESSIVES, "the", "a", "an", "this") or token.tag_ == "POS":
                return token.nbor()
            is_hyphen = token.text == "-" and not token.whitespace_
            describes = token.pos_ in _MODIFIERS or token.dep_ in ("amod", "compound")
            is_person = token.idx + len(token) in self.names_end
            if is_person or not (describes or is_hyphen or token.lower_ in roles.listed("former")):
                break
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
        if determiner in ("a", "an", "this"):
            is_new = first.lower_ == "new" and role.group != NOUN
            return role.type == PERSON and (is_new or self._name_follows(last))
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
        opens = before is None or bool(first.is_sent_start) or before.is_punct
        is_introduced = first.lower_ == "new" or self._name_follows(last)
        acts = last.dep_ in ("nsubj", "nsubjpass") and (opens or role.group == KIN)
        return acts or (opens and is_introduced) or last.idx + len(last) + 1 in self.people
