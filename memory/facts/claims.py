"""Read employers, homes and job titles from a clause."""

import re
from collections.abc import Iterator
from typing import Any

from memory import wordlists
from memory.facts import protocol as p
from memory.facts.clauses import Clause
from memory.facts.protocol import Claim
from memory.facts.roles import is_job
from memory.facts.shape import Word, cue, pattern
from memory.facts.stems import listed
from memory.facts.subjects import subjects_of

_JOB_ENDING = re.compile(r"\w{3}(ist|ician|grapher|smith|keeper|maker)$")
_PAST_FORMS = ("worked", "lived", "taught", "was", "were")
LONGEST_TITLE = 6


def rules(key: str) -> Any:
    return wordlists.load(__package__, "relations")[key]


def relation_claims(clause: Clause) -> Iterator[Claim]:
    phrase = clause.phrase
    taken = set()
    if "O " in phrase.shape or "L " in phrase.shape or "P " in phrase.shape:
        for relation, change, source in rules("rules"):
            for match in pattern(source).finditer(phrase.shape):
                first, last = phrase.index(match.start()), phrase.index(match.end() - 1)
                if last in taken or _is_only_sought(clause, relation, first):
                    continue
                taken.add(last)
                relation = _school_or(relation, phrase.words[first], phrase.words[last])
                if (settled := settle(clause, first, last, change)) is not None:
                    value = phrase.words[last].ref
                    for subject in subjects_of(clause, first):
                        if subject != value:
                            yield Claim(relation, subject, value, change=settled)
    for relation, word, source in rules("endings"):
        ending = pattern(source).search(phrase.shape)
        if ending and (first := phrase.index(ending.start())) < clause.firm:
            for subject in subjects_of(clause, first):
                yield Claim(relation, subject, word=word, change=p.END)


def _school_or(relation: str, verb: Word, value: Word) -> str:
    """Who starts at a school, or is at one, is more often a pupil than on the staff."""
    name = value.link.span.text.lower().split() if value.link else []
    is_pupil = verb.shape.startswith("start") or verb.shape in ("am", "is", "are")
    return p.SCHOOL if is_pupil and listed("schools").intersection(name) else relation


def _is_only_sought(clause: Clause, relation: str, first: int) -> bool:
    return relation == p.EMPLOYER and bool(cue("unsettled").search(clause.phrase.before(first + 1)))


def settle(clause: Clause, first: int, last: int, change: str) -> str | None:
    """How the claim in these words stands to earlier ones; None if it isn't asserted."""
    phrase = clause.phrase
    if last >= clause.firm:
        denies = (
            clause.negated and clause.mood in (p.FACT, p.DENIAL) and not phrase.has("inability")
        )
        is_near = first - clause.firm <= 2
        return p.END if denies and is_near and change in (p.STATED, p.LOOSE) else None
    opening = phrase.before(first + 1)
    if change == p.END:
        return None if cue("future").search(opening) else change
    if cue("future").search(opening):
        return p.NEXT
    if change != p.NEW and _is_past(clause, first):
        return p.PAST
    if phrase.has("also"):
        return p.ALSO
    return p.NEW if phrase.has("now") else change


def _is_past(clause: Clause, first: int) -> bool:
    before = [word.shape for word in clause.phrase.words[max(0, first - 3) : first + 1]]
    if "has" in before or "have" in before:
        return False
    return any(word in _PAST_FORMS for word in before[-2:]) or bool(
        cue("once").search(clause.phrase.before(first + 1))
    )


def title_claims(clause: Clause, text: str) -> Iterator[Claim]:
    phrase = clause.phrase
    taken = set()
    for key in ("titles", "job_titles"):
        for change, source in rules(key):
            for match in pattern(source).finditer(phrase.shape):
                first, start = phrase.index(match.start()), phrase.index(match.end())
                title = _noun_phrase(list(phrase.words[start : start + LONGEST_TITLE]))
                if (
                    not title
                    or title[-1].end in taken
                    or not (key == "titles" or _names_job(title))
                ):
                    continue
                taken.add(title[-1].end)
                if (settled := settle(clause, first, start, change)) is None:
                    continue
                title = title[1:] if title[0].shape == "new" and len(title) > 1 else title
                value = (title[0].start, title[-1].end)
                for subject in subjects_of(clause, first):
                    yield Claim(p.TITLE, subject, value, text[slice(*value)], settled)


def _noun_phrase(words: list[Word]) -> list[Word]:
    """The words up to the last noun of the first run: "senior vet", "head of finance"."""
    end = 0
    for at, word in enumerate(words):
        if (
            word.is_noun
            or word.shape in ("lead", "head")
            or (at == 0 and word.token.pos_ == "ADJ" and len(words) < 3)
        ):
            end = at + 1
        elif word.shape == "of" and end == at > 0:
            continue
        elif end or word.shape in listed("possessives") or not word.shape.islower():
            break
        elif word.token.pos_ != "ADJ" and word.token.dep_ not in ("amod", "compound"):
            break
    return words[:end]


def _names_job(title: list[Word]) -> bool:
    head = next((at for at, word in enumerate(title) if word.shape == "of"), len(title)) - 1
    word = title[head]
    return (
        bool(_JOB_ENDING.search(word.shape))
        or is_job(word.role)
        or word.role in ("student", "assistant", "intern")
    )
