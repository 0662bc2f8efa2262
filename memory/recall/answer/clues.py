"""What the plain text round a value shows: numbers, times, prepositions and naming."""

import re
from functools import cache

from memory.facts.roles import covered_by, is_occupation, role_of
from memory.facts.said import Said
from memory.lang import wordlists
from memory.lang.stems import stem, stems_of, words_of
from memory.recall.answer.matching import match, positions
from memory.recall.answer.question import DATE, NAME, Question, Term
from memory.recall.answer.vocabulary import says, stems
from memory.schema import spans
from memory.schema.links import Link
from memory.schema.spans import ORGANIZATION, PLACE
from memory.schema.statements import Ref

_WORD = re.compile(r"[\w-]+")
_CAPITAL = re.compile(r"\b[A-Z]\w+")


@cache
def _clue(name: str) -> re.Pattern[str]:
    return re.compile(wordlists.load("answer_clues")[name].replace("\n", ""), re.IGNORECASE)


def listed(key: str) -> frozenset[str]:
    return wordlists.words("answer_clues", key)


def preposition(link: Link, said: Said) -> str:
    """The one that the mention follows, if any."""
    words = words_of(
        said.entry.text[max(said.statement.start, link.span.start - 24) : link.span.start]
    )
    titles = {"the", *words_of(link.span.title)}
    last = next((word for word in reversed(words) if word not in titles), "")
    return last if last in listed("prepositions") else ""


def stretch(link: Link, said: Said) -> Ref:
    """The part of the statement round the mention: one half of "Jo for maths and Al for art"."""
    text, (start, end) = said.entry.text, (said.statement.start, said.statement.end)
    for cut in _clue("parting").finditer(text, start, end):
        if any(x.span.start <= cut.start() < x.span.end for x in said.links):
            continue
        is_list = any(x.span.end == cut.start() for x in said.links) and any(
            x.span.start == cut.end() for x in said.links
        )
        if not is_list and cut.end() <= link.span.start:
            start = cut.end()
        elif not is_list and cut.start() >= link.span.end:
            return start, cut.start()
    return start, end


def stranded(question: Question) -> str:
    """The preposition that the answer would follow: "with" in "who did I go with?"."""
    shapes = [word.shape for word in question.phrase.words if word.shape.isalpha()]
    while shapes and shapes[-1] in listed("trailing"):
        shapes.pop()
    ends = (shape for shape in shapes[-1:] + shapes[:1] if shape in listed("prepositions"))
    return next(ends, "")


def role_mentions(role: str, said: Said) -> list[Ref]:
    words = _WORD.finditer(said.entry.text, said.statement.start, said.statement.end)
    return [
        x.span() for x in words if (found := role_of(x[0].lower())) and found[0] in covered_by(role)
    ]


def term_mentions(term: Term, said: Said) -> list[Ref]:
    return [
        word.span() for at in positions(term, said) if (word := _WORD.match(said.entry.text, at))
    ]


def is_tied(link: Link, noun: Ref, said: Said) -> bool:
    """Whether the mention names what the noun describes: "a cat called Tom", "Tom, my cat"."""
    text, span = said.entry.text, link.span
    if noun[1] <= span.start:
        return bool(
            _clue("noun_then_name").fullmatch(text[noun[1] : span.start].replace(span.title, ""))
        )
    if text.startswith(("'s", "’s"), noun[1]):
        return False  # "Jo is my vet's daughter"
    if noun[0] < span.end:
        return span.kind == spans.NAME or noun[1] == span.end
    return bool(_clue("name_then_noun").fullmatch(text[span.end : noun[0]]))


def _without(said: Said, *kinds: str) -> str:
    text = said.text
    for link in said.links:
        text = text.replace(link.span.text, " ") if link.span.kind in kinds else text
    return text


def number_fit(question: Question, said: Said) -> float:
    text = _without(said, spans.DATE)
    for term in question.terms:
        text = text.replace(term.text, "") if term.text.isdigit() else text
    if not _clue("number").search(text):
        return 0.0
    for kind in ("money", "code", "age"):
        if says(question.phrase, kind):
            return 1.0 if _clue(kind).search(text) else 0.3 * any(map(str.isdigit, text))
    return 1.0


def tells_own_name(said: Said) -> bool:
    return bool(_clue("own_name").search(said.text))


def tells_a_trade(said: Said) -> bool:
    jobs = (role[0] for word in words_of(said.text) if (role := role_of(word)))
    is_worded = bool(_clue("trade").search(said.text)) or not said.stems.isdisjoint(
        stems("working")
    )
    return is_worded or any(map(is_occupation, jobs))


def has_untagged(question: Question, said: Said) -> bool:
    """Whether words that are no mention could be the answer: "under the mat", "on Tuesdays"."""
    text = _without(said, spans.DATE, spans.NAME)
    if question.wants == DATE:
        return bool(_clue("time" if question.has("what time ") else "recurring").search(text))
    asked = {key for term in question.terms for key in term.stems} | stems("empty")
    if question.asked:
        nouns = role_mentions(question.asked.role, said)
        return any(_is_followed_by_a_name(noun, said, asked) for noun in nouns)
    if (
        question.wants == ORGANIZATION
        and question.focus
        and not question.focus.is_optional
        and not match(question.focus, said)
    ):
        return False
    if question.wants == NAME:
        nouns = [ref for term in question.content() for ref in term_mentions(term, said)]
        if any(_is_followed_by_a_name(noun, said, asked) for noun in nouns):
            return True
    if question.wants == PLACE:
        spots = (stems_of(text[x.end() :])[:1] for x in _clue("spot").finditer(text))
        is_spot = any(asked.isdisjoint(noun) for noun in spots) and not question.place_kind
        return is_spot or bool(
            _clue("uncased_place" if _is_uncased(said) else "cased_place").search(text)
        )
    capitals = (x for x in _CAPITAL.finditer(text) if x.start() > 1 and not role_of(x[0].lower()))
    if any(stem(word[0].lower()) not in asked | stems("titles") for word in capitals):
        return True
    is_uncased = _is_uncased(said) and not asked.issuperset(stems_of(text))
    return is_uncased or (
        question.wants in (NAME, ORGANIZATION) and bool(_clue("naming").search(text))
    )


def _is_uncased(said: Said) -> bool:
    """Whether its writer gives names no capitals."""
    return said.entry.text[said.statement.sentence : said.statement.end].islower()


def _is_followed_by_a_name(noun: Ref, said: Said, asked: frozenset[str] | set[str]) -> bool:
    tie = _clue("noun_then_name").match(said.entry.text, noun[1], said.statement.end)
    word = _WORD.match(said.entry.text, tie.end()) if tie else None
    if tie is None or word is None or stem(word[0].lower()) in asked:
        return False
    is_uncased = _is_uncased(said) and not word[0].endswith(("ing", "ed", "s"))
    return word[0].istitle() or is_uncased or bool(_clue("naming").search(tie[0]))
