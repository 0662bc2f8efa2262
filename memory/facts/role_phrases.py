"""Find phrases such as "my new boss" and "the CFO at Acme", in messages and in questions."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory.facts.roles import is_kin
from memory.facts.shape import Phrase, Word, pattern
from memory.lang.stems import listed, stem

_OWNER_AFTER = r"(of \w+ )?(of|at|for|to|with|from) (the |my |our )?([POR] 's (\w+ )?(?=R ))*[POR] "
MODIFIERS = 3


@dataclass(frozen=True, slots=True)
class RolePhrase:
    """All but `role`, `determiner` and `detail` are indexes of words."""

    role: str
    first: int
    head: int
    last: int
    owner: int | None
    determiner: str
    detail: str  # the stems of the words that narrow it: "piano" in "my piano teacher"


def role_phrases(phrase: Phrase) -> Iterator[RolePhrase]:
    for head, word in enumerate(phrase.words):
        if word.shape == "R" and not _modifies_a_noun(phrase, head):
            yield _role_phrase(phrase, head)


def _modifies_a_noun(phrase: Phrase, head: int) -> bool:
    """As in "the dentist appointment" and "head office"."""
    following = phrase.words[head + 1 : head + 2]
    if not following or phrase.words[head].plural:
        return False
    return following[0].shape in ("R", *listed("after_a_role"))


def _role_phrase(phrase: Phrase, head: int) -> RolePhrase:
    words = phrase.words
    first = head
    while first and head - first < MODIFIERS and _is_modifier(words[first - 1]):
        first -= 1
    determiner = words[first - 1].shape if first else ""
    detail = " ".join(stem(word.role or word.shape) for word in words[first:head] if _narrows(word))
    owner, last = None, head
    if determiner == "'s" and first > 1:
        owner = first = first - 2
    elif determiner in listed("possessives") or _owns_without_apostrophe(words[first - 1], first):
        owner = first = first - 1
    elif determiner in ("the", "a", "an"):
        first -= 1
    after = pattern(_OWNER_AFTER).match(phrase.shape, phrase.offset(head + 1))
    if after and (after[0].startswith("of ") or not is_kin(words[head].role)):
        last = phrase.index(after.end() - 1)
        owner = last if owner is None else owner
    role = words[head].role
    if role == "manager" and not detail and owner is not None and owner < head:
        role = "manager" if words[owner].shape == "O" else "boss"
    elif role == "manager" and owner is None and phrase.between(first, head) == "a new ":
        role = "boss"
    return RolePhrase(role, first, head, last, owner, determiner, detail)


def _owns_without_apostrophe(word: Word, at: int) -> bool:
    return at > 0 and word.shape in ("P", "O") and word.token.text.endswith("s")


def _narrows(word: Word) -> bool:
    return (word.is_noun or word.shape.endswith("ing")) and word.shape not in listed("no_detail")


def _is_modifier(word: Word) -> bool:
    if word.shape in listed("possessives") | listed("no_modifier") or not word.shape[0].isalnum():
        return False
    is_nominal = word.token.pos_ in ("ADJ", "NOUN", "NUM", "PROPN")
    return (word.shape.islower() or word.shape == "R") and (
        is_nominal or word.token.dep_ in ("amod", "compound")
    )
