"""Find roles and pronouns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory import wordlists
from memory.extract.spans import DESCRIPTOR, PERSON, PRONOUN, Span

if TYPE_CHECKING:
    from spacy.tokens import Doc


def find_references(doc: "Doc", spans: Sequence[Span]) -> list[Span]:
    table = wordlists.load("memory.extract", "roles")
    pronouns = " ".join(table["pronouns"][k] for k in ("self", "female", "male")).split()
    roles = " ".join(table[k] for k in ("female", "male", "kin", "social", "jobs"))
    nouns = set(roles.replace("/", " ").split())
    found = []
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        if any(s.start < end and start < s.end for s in spans):
            continue
        if token.lower_ in pronouns:
            found.append(Span(start, end, token.text, PERSON, PRONOUN))
        elif token.lower_ in nouns:
            lead = [c for c in token.lefts if c.dep_ == "poss" or c.lower_ == "the"]
            if lead:
                start = lead[0].left_edge.idx
            if lead or token.lower_ in table["bare"].split():
                found.append(Span(start, end, doc.text[start:end], PERSON, DESCRIPTOR))
    return found
