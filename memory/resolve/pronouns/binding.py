"""Who a pronoun can't be by grammar alone."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from memory.resolve.wording import OWNER, Wording
from memory.schema.spans import PERSON, Span

if TYPE_CHECKING:
    from spacy.tokens import Token

DEEPEST = 8  # steps up the parse
_SUBJECTS = ("nsubj", "nsubjpass")
_OF_PLACE = ("with", "behind", "around", "near", "on", "beside")
# What may start another clause, or give the verb another subject.
_BREAK = re.compile(
    r"[^\w\s'’-]|\b(?:i|we|you|me|us|it|they|them|to be|and|but|so|if|when|because|that|who)\b"
)
_IS = re.compile(r"(?: is| was|['’]s) (?:now |also |still )?")


def bound(wording: Wording, pronoun: Span, near: Sequence[Span]) -> list[Span]:
    """Those of the sentence's mentions, nearest first, that the pronoun must differ from."""
    token = wording.head(pronoun)
    people = [s for s in near if s.type == PERSON and wording.part(s) != OWNER]
    gap = wording.lower[people[0].end : pronoun.start] if people else ""
    is_object = token.lower_ == "him" or (token.lower_ == "her" and token.dep_ != "poss")
    if token.dep_ in _SUBJECTS and not is_object:
        fronted = [s for s in near if s.type == PERSON and _is_fronted(wording.head(s), token)]
        return fronted + people[:1] if gap.strip(", ") == "whom" else fronted
    if not is_object:  # "Tom is his boss"
        return people[:1] if token.dep_ == "poss" and _IS.fullmatch(gap) else []
    if _is_carried(token):
        return []
    subject = _subject_of(token)
    between = wording.doc[wording.head(people[0]).i + 1 : token.i] if people else ()
    is_one_clause = not _BREAK.search(gap) and all(t.dep_ not in _SUBJECTS for t in between)
    return [s for s in people if wording.head(s) == subject or (s is people[0] and is_one_clause)]


def _is_fronted(name: "Token", subject: "Token") -> bool:
    """As in "Along with Jo, she founded it". "In Jo's view, she" may well be Jo."""
    for _ in range(DEEPEST if name.dep_ in ("pobj", "dobj", "conj", "appos") else 0):
        if name.head == subject.head:
            return name.dep_ == "prep" or (name.dep_ == "advcl" and name.tag_ in ("VBG", "VBN"))
        if name.dep_ in (*_SUBJECTS, "poss", "ROOT") or name.lower_ in ("to", "for", "as"):
            return False
        name = name.head
        if any(child.dep_ in _SUBJECTS for child in name.lefts):
            return False
    return False


def _is_carried(token: "Token") -> bool:
    """As in "Jo took the dog with her"."""
    if token.dep_ != "pobj" or token.head.lower_ not in _OF_PLACE:
        return False
    verb = token.head.head
    return verb.lemma_ in ("take", "bring", "carry", "keep")


def _subject_of(token: "Token") -> "Token | None":
    """The subject of the clause that the token is in, through "wants to" and "and"."""
    if token.dep_ in _SUBJECTS:
        return None
    verb = token.head.head if token.dep_ == "pobj" else token.head
    for _ in range(4):
        subject = next((child for child in verb.lefts if child.dep_ in _SUBJECTS), None)
        if subject is not None or verb.dep_ not in ("xcomp", "conj", "acomp"):
            return subject
        is_aside = verb.i > 0 and verb.nbor(-1).text == ","  # "..., bless her"
        has_own_agent = verb.dep_ == "xcomp" and any(c.dep_ == "dobj" for c in verb.head.rights)
        if is_aside or has_own_agent:  # "Jo asked me to ring her"
            return None
        verb = verb.head
    return None


def subjects_over(token: "Token") -> list["Token"]:
    """The subjects of the clauses that hold the token, the innermost first."""
    return [
        child
        for verb in islice(token.ancestors, DEEPEST)
        for child in verb.lefts
        if child.dep_ in _SUBJECTS and child != token
    ]
