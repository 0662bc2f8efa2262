"""Tell what a clause is about."""

from collections.abc import Sequence
from typing import NamedTuple

from memory.extract.dates.tense import Lean, tense_of
from memory.extract.statements.clauses import Clause
from memory.extract.statements.shape import NAMES, Word, listed
from memory.lang.stems import stem
from memory.schema.statements import DEBT, FUTURE, PAST, Ref

MOST_TOPICS = 6
AFTER_AN_ACTIVITY = ("is", "has", "moved", "with", "on", "every", "D")


class Matter(NamedTuple):
    """The thing that a clause gives a date, place or amount. `Statement` shows the parts."""

    place: Ref = ()
    head: tuple[str, ...] = ()
    owner: Ref = ()
    is_person: bool = False


def stem_of(word: Word) -> str:
    return stem(word.shape if word.shape.islower() else word.token.lower_)


def is_content(word: Word) -> bool:
    is_word = word.shape.islower() and word.shape[0].isalpha() and len(word.shape) > 1
    if word.shape in listed("narrowing"):  # chat's "w" is tagged as a noun
        return False
    return is_word and listed("no_topic").isdisjoint((word.shape, word.token.lemma_.lower()))


def is_thing(word: Word) -> bool:
    token = word.token
    is_activity = token.tag_ == "VBG" and token.dep_ in ("nsubj", "nsubjpass", "dobj", "csubj")
    return is_content(word) and (word.is_noun or is_activity)


def topics_of(clause: Clause, matter: Matter) -> tuple[str, ...]:
    words = [word for word in (*clause.lead, *clause.phrase.words) if is_content(word)]
    stems = [stem_of(x) for x in words if x.is_noun or x.token.dep_ in ("acomp", "attr")]
    is_debt = any(word.token.lemma_.lower() in listed("debts") for word in words)
    debts = [DEBT] * (is_debt or clause.phrase.has("settled"))
    return tuple(dict.fromkeys([*matter.head, *debts, *stems]))[:MOST_TOPICS]


def verb_of(clause: Clause) -> str:
    verbs = (word for word in clause.phrase.words if word.token.pos_ == "VERB")
    return next((stem_of(word) for word in verbs if is_content(word)), "")


def tense_in(clause: Clause) -> str:
    phrase = clause.phrase
    verb = next((word.token for word in phrase.words if word.is_verb), None)
    if verb is not None and verb.dep_ in ("aux", "auxpass"):
        verb = verb.head
    lean = Lean.NONE if verb is None else tense_of(verb)
    if phrase.has("has_activity"):  # "Theo has swimming" is no perfect
        return ""
    if lean.is_past or phrase.has("past_habit"):
        return PAST
    return FUTURE if lean is Lean.FUTURE or phrase.has("planned") else ""


def matter_of(clause: Clause) -> Matter:
    """Its first run of nouns; or else a role, as in "the dentist is on Friday"; or else a name."""
    words = [*clause.lead, *clause.phrase.words]
    things = (at for at in range(len(words)) if _opens_run(words, at))
    roles = (at for at, word in enumerate(words) if word.shape == "R")
    names = (at for at, word in enumerate(words[:2]) if word.shape in ("O", "L"))
    first = next(things, next(roles, next(names, None)))
    if first is None:
        return Matter()
    stop = first + 1
    while stop < len(words) and is_thing(words[stop]):
        stop += 1
    is_person = words[stop - 1].shape == "R"
    while first and (words[first - 1].shape == "R" or _is_adjective(words[first - 1])):
        first -= 1
    head = tuple(map(stem_of, words[first:stop]))[-MOST_TOPICS:]
    if _is_moved(clause, words[first]):  # in "moved the party to Ghent", Ghent is the new value
        goal = (at for at in range(stop, len(words)) if words[at].shape == "to")
        words = words[: next(goal, None)]
    place = (words[first].start, words[_narrowed(words, stop) - 1].end)
    return Matter(place, head, _owner(words[:first]), is_person)


def _is_moved(clause: Clause, word: Word) -> bool:
    """Whether the word comes after a verb of moving."""
    at = clause.phrase.find("moved")
    return at is not None and clause.phrase.words[at].start < word.start


def _opens_run(words: Sequence[Word], at: int) -> bool:
    following = words[at + 1].shape if at + 1 < len(words) else ""
    is_after_value = at > 0 and words[at - 1].shape[0] in "/0123456789"  # "$20 / hour"
    is_activity = words[at].shape.endswith("ing") and (
        words[at - 1].shape in ("has", "have", "no") if at else following in AFTER_AN_ACTIVITY
    )
    is_noun = is_thing(words[at]) or (is_activity and is_content(words[at]))
    return is_noun and following != "'s" and not is_after_value


def _is_adjective(word: Word) -> bool:
    return word.token.dep_ in ("amod", "compound") and is_content(word)


def _narrowed(words: Sequence[Word], stop: int) -> int:
    """Where the phrases that narrow a noun end: "the budget [for the Halvex job]"."""
    at = stop
    while at < len(words) and words[at].shape in listed("narrowing"):
        at += 1
        while at < len(words) and words[at].shape in listed("articles"):
            at += 1
        while at < len(words) and (words[at].shape in (*NAMES, "R") or is_thing(words[at])):
            stop = at = at + 1
    return stop


def _owner(before: Sequence[Word]) -> Ref:
    """Whose it is: "Theo's", "my", "the Halvex budget", or who has it: "Theo has a"."""
    words = [word for word in before if word.shape not in ("new", "next", "D")]
    if len(words) > 1 and words[-1].shape == "'s":
        return words[-2].ref
    if words and (words[-1].shape in NAMES or words[-1].shape in listed("possessives")):
        return words[-1].ref
    having = (at for at, word in enumerate(words) if at and word.shape in ("has", "have"))
    at = next(having, 0)
    is_owner = at and not any(x.is_verb and x.shape != "got" for x in words[at + 1 :])
    return words[at - 1].ref if is_owner and words[at - 1].link else ()
