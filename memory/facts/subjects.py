"""Find who a verb or a noun in a clause is about."""

from collections.abc import Sequence

from memory.facts.clauses import SUBJECTS, Clause
from memory.facts.protocol import Ref
from memory.facts.shape import NAMES, Word
from memory.facts.stems import listed

_UPWARD = (
    "aux",
    "auxpass",
    "xcomp",
    "conj",
    "acomp",
    "attr",
    "prep",
    "pobj",
    "dobj",
    "advmod",
    "amod",
    "compound",
    "advcl",
    "oprd",
)


def referent(word: Word) -> Ref | None:
    """What the word stands for: a mention, the writer (empty), or nothing known."""
    if word.shape in listed("writer"):
        return ()
    return word.ref if word.link and word.shape != "D" else None


def subjects_of(clause: Clause, index: int) -> list[Ref]:
    """The subjects of the word at this index; none if it is about something unnamed."""
    words = [*clause.lead, *clause.phrase.words]
    index += len(clause.lead)
    at = _by_position(words, index)
    if at is None:
        at = _by_parse(words, index)
    if at is None:
        at = _nearest(words, index)
    if at is None:
        # Chat drops "I": "moved to Leeds last week".
        opening = next((word for word in words if word.is_verb or word.is_noun), words[index])
        is_own = opening.is_verb and opening.token.tag_ != "VBZ"
        return [()] if is_own or words[index].shape in ("first", "new") else []
    return [ref for word in _with_partners(words, at) if (ref := referent(word)) is not None]


def _by_position(words: Sequence[Word], index: int) -> int | None:
    """A name or pronoun right before the word, which no parse need confirm."""
    at = index - 1
    while at >= 0 and words[at].shape in listed("before_a_verb") | listed("fillers"):
        at -= 1
    if at < 0 or referent(words[at]) is None or words[at].shape in listed("possessives"):
        return None
    if words[at].shape == "L" or (words[index].is_verb and _follows_preposition(words, at)):
        return None
    return at


def _follows_preposition(words: Sequence[Word], at: int) -> bool:
    has_subject = any(word.token.dep_ in SUBJECTS for word in words[:at])
    return (
        at > 1
        and words[at - 1].token.pos_ == "ADP"
        and words[at + 1].shape not in (",", "who")
        and has_subject
    )


def _by_parse(words: Sequence[Word], index: int) -> int | None:
    token = words[index].token
    for _ in range(6):
        subject = next((child for child in token.children if child.dep_ in SUBJECTS), None)
        if token.dep_ in ("relcl", "acl", "appos") and (subject is None or subject.tag_[0] == "W"):
            subject = token.head
        if subject is not None:
            found = (at for at in range(index) if words[at].start <= subject.idx < words[at].end)
            return next(found, None)
        if token.dep_ not in _UPWARD:
            break
        token = token.head
    return None


def _nearest(words: Sequence[Word], index: int) -> int | None:
    for at in range(index - 1, -1, -1):
        if words[at].shape != "L" and referent(words[at]) is not None:
            return at
    return None


def _with_partners(words: Sequence[Word], at: int) -> list[Word]:
    """Both of "Lorraine and I". Of "my son Will", the name."""
    if words[at].shape == "R":
        following = [word for word in words[at + 1 : at + 3] if word.shape != ","]
        if following and following[0].shape in NAMES:
            at = words.index(following[0], at)
    found = [words[at]]
    if at > 1 and words[at - 1].shape == "and" and not any(word.is_verb for word in words[:at]):
        found.insert(0, words[at - 2])
    elif at + 2 < len(words) and words[at + 1].shape == "and" and words[at + 2].shape in ("P", "i"):
        found.append(words[at + 2])
    return found
