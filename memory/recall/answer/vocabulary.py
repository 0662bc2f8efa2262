"""The word lists behind answers, as stems."""

from functools import cache
from typing import Any

from memory.facts.shape import Phrase, pattern
from memory.lang import wordlists
from memory.lang.stems import stem


def table(key: str) -> Any:
    return wordlists.load("answer_questions")[key]


def says(phrase: Phrase, key: str) -> bool:
    return pattern(table(key)).search(phrase.shape) is not None


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


@cache
def stems(key: str, section: str = "words") -> frozenset[str]:
    return _stems(table(section).get(key, ""))


@cache
def _thesaurus(section: str) -> dict[str, frozenset[str]]:
    entries = wordlists.load("answer_thesaurus")[section]
    if section != "alike":
        return {stem(kind): _stems(words) for kind, words in entries.items()}
    alike: dict[str, frozenset[str]] = {}
    for group in map(_stems, entries.splitlines()):
        alike |= {word: alike.get(word, frozenset()) | group for word in group}
    return alike


def alike(word: str) -> frozenset[str]:
    return _thesaurus("alike").get(word, frozenset())


def members(kind: str) -> frozenset[str]:
    return _thesaurus("kinds").get(kind) or _thesaurus("closed_kinds").get(kind, frozenset())


def opposites(word: str) -> frozenset[str]:
    return _thesaurus("opposites").get(word, frozenset())


def is_closed(kind: str) -> bool:
    return kind.isdigit() or kind in _thesaurus("closed_kinds")


@cache
def _endings() -> dict[str, tuple[str, ...]]:
    entries = wordlists.load("answer_thesaurus")["endings"]
    return {stem(kind): tuple(words.split()) for kind, words in entries.items()}


def endings(kind: str) -> tuple[str, ...]:
    return next(
        (
            found
            for key, found in _endings().items()
            if key == kind or kind in alike(key) - {"take"}
        ),
        (),
    )
