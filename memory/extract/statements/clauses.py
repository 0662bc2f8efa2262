"""Split a sentence into clauses that can stand alone."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from memory.extract.statements.shape import Phrase, Word, cue, listed, pattern
from memory.schema.statements import FACT

FINITE = ("VBZ", "VBD", "VBP", "MD")
SUBJECTS = ("nsubj", "nsubjpass", "expl")
LONGEST_CLAUSE = 80  # in words: text with no stops in it must not make the rules slow
SUBJECT_REACH = 8


@dataclass(slots=True)
class Clause:
    phrase: Phrase
    joiners: tuple[str, ...] = ()  # the words between it and the clause before
    lead: list[Word] = field(default_factory=list)  # a subject shared with that clause
    mood: str = FACT
    negated: bool = False
    firm: int = LONGEST_CLAUSE  # how many of its words come before what makes it no fact


def split(words: Sequence[Word]) -> list[Clause]:
    clauses: list[Clause] = []
    start = at = 0
    joiners: tuple[str, ...] = ()
    lead: list[Word] = []
    while at < len(words):
        after = at
        while after < len(words) and _is_joiner(words[after]):
            after += 1
        between = tuple(word.shape for word in words[at:after])
        left, right = words[start:at], words[after : after + SUBJECT_REACH]
        may_cut = bool(between and left and right) and left[-1].shape != "or"
        shares = may_cut and _shares_subject(left, between, right)
        if (
            shares
            or (may_cut and _stands_alone(left, between, right))
            or len(left) >= LONGEST_CLAUSE
        ):
            clauses.append(Clause(Phrase(left), joiners, lead))
            lead = (lead or _shared_words(left, right)) if shares else []
            start, joiners = after, between
            at = after
        else:
            at = max(after, at + 1)
    if start < len(words):
        clauses.append(Clause(Phrase(words[start : start + LONGEST_CLAUSE]), joiners, lead))
    return clauses


def _is_joiner(word: Word) -> bool:
    return word.shape in listed("joiners") or _is_stop(word.shape)


def _is_stop(shape: str) -> bool:
    """In chat, an emoji ends a sentence."""
    return shape in (";", ".") or (shape != "°" and unicodedata.category(shape[0]) == "So")


def _is_complete(left: Sequence[Word]) -> bool:
    """Whether these words have a main verb."""
    if left[0].shape in listed("subordinators"):
        return any(word.shape == "," or word.shape in ("i", "we") for word in left[2:-1])
    for word in left:
        if word.shape in ("who", "which", "whose"):
            return False
        if word.is_verb:
            return True
    opening = Phrase(left[:4]).shape  # the parser may have missed the verb
    return bool(cue("own_subject").match(opening) or cue("surely_a_verb").match(opening))


def _stands_alone(left: Sequence[Word], between: Sequence[str], right: Sequence[Word]) -> bool:
    if any(map(_is_stop, between)) or left[0].shape == "not":
        return True
    if right[0].shape == "not" and len(right) > 1:
        return right[1].shape not in ("that", "to", "yet", "much", "too", "very", "really", "sure")
    if not _is_complete(left):
        return len(left) > 3 and "," in between and right[0].shape in ("i", "he", "she", "we")
    is_list = left[-1].shape == right[0].shape or left[-1].shape == "R"
    if not is_list and cue("own_subject").match(Phrase(right).shape):
        return True
    for at, word in enumerate(right):
        if word.shape in listed("relatives") or (word.shape == "," and at < 2):
            return False
        if word.shape in listed("subject_pronouns") and at < 2 and word.shape != "there":
            return any(other.is_verb for other in right[at + 1 : at + 3])
        if word.token.dep_ in SUBJECTS:
            verb = word.token.head
            return (
                verb.i > word.token.i
                and verb.dep_ not in ("relcl", "acl")
                and not any(
                    earlier.is_verb or earlier.shape in listed("joiners") for earlier in right[:at]
                )
            )
    return False


def _shares_subject(left: Sequence[Word], between: Sequence[str], right: Sequence[Word]) -> bool:
    verb = next((word for word in right if word.shape not in listed("fillers")), right[0])
    is_perfect = verb.token.tag_ == "VBN" and any(x.shape in ("have", "has") for x in left[:-1])
    is_finite = verb.is_verb and (verb.token.tag_ in FINITE or (is_perfect and "and" in between))
    if not ((is_finite or cue("surely_a_verb").match(Phrase(right).shape)) and _is_complete(left)):
        return False
    if any(word.shape in ("who", "which", "that") for word in left):
        return False
    has_own = any(
        child.dep_ in SUBJECTS and child.i > verb.token.i for child in verb.token.children
    )
    return not has_own and ":" not in between and not cue("reported").search(Phrase(left).shape)


def _shared_words(left: Sequence[Word], right: Sequence[Word]) -> list[Word]:
    """The subject, and the "have" of "I have sold the car and taken up cycling"."""
    subject = _subject_words(left)
    following = [word for word in left if subject and word.start > subject[-1].start][:1]
    is_perfect = (
        right[0].token.tag_ == "VBN" and following and following[0].shape in ("have", "has")
    )
    return subject + following if is_perfect else subject


def _subject_words(left: Sequence[Word]) -> list[Word]:
    if left[-1].shape == "P" and pattern("^~4 is (called |named )?P $").match(Phrase(left).shape):
        return [left[-1]]
    verb = next((at for at, word in enumerate(left) if word.is_verb), 1)
    before = [word for word in left[:verb] if word.shape not in listed("fillers")]
    subject = next((word.token for word in before if word.token.dep_ in SUBJECTS), None)
    if subject is None:
        return before if len(before) <= 3 else []
    return [word for word in before if subject.left_edge.i <= word.token.i <= subject.right_edge.i]
