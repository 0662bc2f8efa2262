"""Find who a verb or a noun in a clause is about."""

from collections.abc import Sequence

from memory.facts.clauses import SUBJECTS, Clause
from memory.facts.shape import NAMES, Word
from memory.lang.stems import listed
from memory.schema.statements import Ref

HIGHEST = 6  # how many steps up the parse the verb may be


def referent(word: Word) -> Ref | None:
    """What the word stands for: a mention, the writer (empty), or nothing known."""
    if word.shape in listed("writer"):
        return ()
    return word.ref if word.link and word.shape != "D" else None


def subjects_of(clause: Clause, index: int) -> list[Ref]:
    """The subjects of the word at this index; none if it is about something unnamed."""
    words = [*clause.lead, *clause.phrase.words]
    index += len(clause.lead)
    for find in (_by_position, _by_parse, _nearest):
        if (at := find(words, index)) is not None:
            if words[at].shape == "which":  # "she changed jobs, which meant moving"
                at = 0
            if words[at].shape == "they" and words[at].link is None:
                return _topic(clause)
            return [
                ref for word in _with_partners(words, at) if (ref := referent(word)) is not None
            ]
    # Chat drops the subject: "moved to Leeds last week", "Lives in Leeds."
    opening = next((word for word in words if word.is_verb or word.is_noun), words[index])
    if opening is words[index] and (opening.shape.endswith("s") or opening.shape == "based"):
        return _topic(clause)
    return [()] if opening.is_verb or words[index].shape in ("first", "new", "still") else []


def _topic(clause: Clause) -> list[Ref]:
    """The person that the message last spoke of."""
    people = [word for word in clause.earlier if word.link and word.shape in ("P", "he", "she")]
    subjects = [word for word in people if word.token.dep_ in SUBJECTS]
    return [word.ref for word in (subjects or people)[-1:]]


def _by_position(words: Sequence[Word], index: int) -> int | None:
    """A name or pronoun right before the word, which no parse need confirm."""
    owner = next((at for at in (index - 1, index - 2) if at > 0 and words[at].shape == "'s"), None)
    if owner and words[index].shape in listed("owned") and words[owner - 1].link:
        return owner - 1  # "Ann's new employer is Acme"
    at = index - 1
    while at >= 0 and (
        words[at].shape in listed("before_a_verb") or words[at].shape in listed("fillers")
    ):
        at -= 1
    if at < 0 or words[at].shape in listed("possessives") or words[at].shape == "L":
        return None
    if referent(words[at]) is None and words[at].shape != "they":
        return None
    return None if words[index].is_verb and _follows_preposition(words, at) else at


def _follows_preposition(words: Sequence[Word], at: int) -> bool:
    """As in "my friend from Acme lives in Oslo"."""
    if at < 2 or words[at - 1].token.pos_ != "ADP" or words[at + 1].shape in (",", "who"):
        return False
    return any(word.token.dep_ in SUBJECTS for word in words[:at])


def _by_parse(words: Sequence[Word], index: int) -> int | None:
    token = words[index].token
    for _ in range(HIGHEST):
        subject = next((child for child in token.children if child.dep_ in SUBJECTS), None)
        if token.dep_ in ("relcl", "acl", "appos") and (subject is None or subject.tag_[:1] == "W"):
            subject = token.head
        if subject is not None:
            found = (at for at in range(index) if words[at].start <= subject.idx < words[at].end)
            return next(found, None)
        if token.dep_ not in listed("same_subject"):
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
        following = [i for i in range(at + 1, min(at + 3, len(words))) if words[i].shape != ","]
        if following and words[following[0]].shape in NAMES:
            at = following[0]
    found = [words[at]]
    if at > 1 and words[at - 1].shape == "and" and not any(word.is_verb for word in words[:at]):
        found.insert(0, words[at - 2])
    elif at + 2 < len(words) and words[at + 1].shape == "and" and words[at + 2].shape in ("P", "i"):
        found.append(words[at + 2])
    return found
