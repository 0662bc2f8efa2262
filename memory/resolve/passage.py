"""A message's mentions in order, and what its words alone say about them."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from memory.lang import roles
from memory.resolve.equations import find_equations
from memory.resolve.names.given import FEMALE, MALE
from memory.resolve.read_roles import read_roles
from memory.resolve.wording import OWNER, SUBJECT, Wording
from memory.schema.links import Link
from memory.schema.reading import Reading
from memory.schema.spans import DATE, NAME, PERSON, PRONOUN, SPEAKER, Span

if TYPE_CHECKING:
    from spacy.tokens import Doc

NEAR = 6  # mentions on either side that can bear on a name
_OWNS = ("s ", "S ")
_LISTED = re.compile(r" (?:and|or|&|n|not|vs) ")
_LEAVES = re.compile(r"\b(?:left|leav\w+|quit\w*|swap\w*|ditch\w*|dropp?\w*) $")
_CONTRASTED = re.compile(r"\b(?:confused? (?:\w+ )?with|no relation to|not related to) (?:the )?$")


class Passage:
    def __init__(self, doc: "Doc", spans: Sequence[Span], reading: Reading, seq: int) -> None:
        self.spans = sorted(
            (span for span in spans if span.kind not in (DATE, SPEAKER)),
            key=lambda span: (span.end, -span.start),
        )
        self._position = {span: at for at, span in enumerate(self.spans)}
        self.wording = Wording(doc, spans)
        self.equations = find_equations(self.wording, self.spans)
        self.roles = read_roles(self.wording, self.at, reading.claims, seq, self.equations.holders)
        for span in self.spans:
            if span.kind == NAME and span.type == PERSON and (job := self._apposed_job(span)):
                self.roles.hints[span].append(job)
        self.roles_of: dict[Span, Span] = {}  # the most telling role that is given with a holder
        for role, holder in self.roles.holders.items():
            if holder not in self.roles_of or roles.is_indefinite(self.roles_of[holder].text):
                self.roles_of[holder] = role

    def at(self, offset: int) -> Span | None:
        """The mention that a word stands for: in "Lena's husband", Lena or the husband."""
        at = bisect_right(self.spans, offset, key=lambda span: span.end)
        return next((span for span in self.spans[at : at + 1] if span.start <= offset), None)

    def _apposed_job(self, name: Span) -> str:
        """As in "Lena, a data analyst"."""
        nouns = (token for token in self.wording.head(name).rights if token.dep_ == "appos")
        found = (roles.role_of(noun.lower_) for noun in nouns)
        return next((role.word for role in found if role and role.group == roles.JOB), "")

    def before(self, span: Span, count: int = NEAR) -> list[Span]:
        at = self._position[span]
        return self.spans[max(0, at - count) : at]

    def after(self, span: Span, count: int = NEAR) -> list[Span]:
        at = self._position[span] + 1
        return self.spans[at : at + count]

    def with_apostrophe(self, role: Span) -> str:
        """Its words, with "maya's mom" for "mayas mom"."""
        for name in self.before(role):
            at = name.end - role.start
            if name.kind == NAME and name.start >= role.start and role.text[at : at + 2] in _OWNS:
                return f"{role.text[:at]}'{role.text[at:]}"
        return role.text

    def others(self, span: Span, links: Mapping[Span, Link]) -> tuple[set[str], set[str]]:
        """The entities that the name is set against, and those named elsewhere in its sentence."""
        wording, apart, beside = self.wording, set(), set()
        for other in self.before(span):
            link = links.get(other)
            if other.kind != NAME or not link or not link.entity_id:
                continue
            gap = wording.lower[other.end : span.start]
            is_restated = gap.strip() in ("(", ", or", "(or", "or")
            if wording.sentence(other.start) == wording.sentence(span.start) and not is_restated:
                beside.add(link.entity_id)
                if _LISTED.fullmatch(gap) or _CONTRASTED.search(gap):
                    apart.add(link.entity_id)
            if other.text == span.text and wording.counts_namesakes(span):
                apart.add(link.entity_id)
        return apart, beside

    def replaced(self, span: Span) -> Span | None:
        """The X of "left X for Y" or "from X to Y", which is of one kind with Y."""
        for other in self.before(span, 1):
            before = self.wording.before(other)
            gap = self.wording.lower[other.end : span.start]
            if (gap == " for " and _LEAVES.search(before)) or (
                gap == " to " and before.endswith("from ")
            ):
                return other
        return None

    def following_pronoun(self, span: Span) -> str:
        """The gender of the next "he" or "she", if the message has nobody else it could mean."""
        own = (self.roles_of.get(span), span)
        if any(other not in own and is_somebody(other) for other in self.before(span)):
            return ""
        for other in self.after(span):
            if other.kind == PRONOUN and is_somebody(other):
                is_object = self.wording.part(other) not in (SUBJECT, OWNER)
                return "" if is_object else roles.pronouns()[other.text.lower()]
            if other not in own and is_somebody(other):
                break
        return ""


def is_somebody(span: Span) -> bool:
    if span.kind == PRONOUN:
        return roles.pronouns().get(span.text.lower()) in (FEMALE, MALE)
    return span.type == PERSON
