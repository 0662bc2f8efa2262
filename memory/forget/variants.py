"""A name as it stands in addresses, hashtags and file names, and as it is misspelt."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from rapidfuzz.distance import OSA

from memory.extract.dictionary import is_dictionary_word
from memory.extract.parsing import parse
from memory.forget.plan import Range
from memory.resolve.names.given import is_given_name

LETTERS = re.compile(r"[^\W\d_]+")
HANDLE = re.compile(r"[#@_/\\\d]|\w\.\w")  # in a run without spaces, marks it as no plain word
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_TOKEN = re.compile(r"\S+")
TELLING_NAME, TELLING_PART = 10, 6  # letters from which one is no chance part of another word


class Variants:
    """`names` are the entity's names as words, in lower case and without accents."""

    def __init__(self, names: Collection[tuple[str, ...]], is_person: bool, pipeline: str) -> None:
        self._pipeline = pipeline
        full = [words for words in names if len(words) > 1]
        ends = [(words[0], words[-1]) for words in full if is_person]
        self.parts = {part for pair in ends for part in pair if len(part) > 2}
        self.parts |= {words[0] for words in names if len(words) == 1}
        self._words = {word for words in names for word in words}
        orders = {*full, *ends, *(pair[::-1] for pair in ends)}
        patterns = sorted((r"[._+-]?".join(words) for words in orders), key=len, reverse=True)
        self._joined = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
        self._short = {x for a, b in ends for x in (a[0] + b, b + a[0], a + b[0]) if len(x) > 3}
        self.is_misspelling = cache(self._is_misspelling)

    def joined(self, text: str) -> Iterator[Range]:
        """The full name without spaces: "#AnnWebb", "webb.ann@example.com"."""
        for match in self._joined.finditer(text):
            start, end = match.span()
            is_apart = _is_edge(text, start) and _is_edge(text, end)
            is_word = match[0][1:].islower() and self._is_word(match[0].lower())
            if (is_apart or end - start >= TELLING_NAME) and not is_word:
                yield start, end

    def in_handles(self, text: str, is_label: bool) -> Iterator[Range]:
        """A part of the name, or one with an initial: "#AnnTurns40", "awebb@example.com"."""
        for token in _TOKEN.finditer(text):
            if not (is_label or HANDLE.search(token[0])):
                continue
            for run in LETTERS.finditer(text, *token.span()):
                if self._is_in(run[0]):
                    yield run.span()

    def misspelt(self, text: str) -> Iterator[Range]:
        return (x.span() for x in LETTERS.finditer(text) if self.is_misspelling(x[0].lower()))

    def _is_in(self, run: str) -> bool:
        word, pieces = run.lower(), _CAMEL.sub(" ", run).lower().split()
        held = [part for part in self.parts if part in word and part != word]
        if not (held or word in self._short) or self._is_word(word) or is_given_name(word):
            return False
        if word in self._short:
            return True
        for part in held:
            rest = word.replace(part, "", 1)
            is_relative = (len(rest) == 1 or is_given_name(rest)) and rest not in self._words
            is_telling = part in pieces or len(part) >= TELLING_PART
            if is_telling and not is_relative and not is_common_word(part, self._pipeline):
                return True
        return False

    def _is_misspelling(self, word: str) -> bool:
        is_near = word not in self._words and any(_is_slip(word, part) for part in self.parts)
        return is_near and not self._is_word(word) and not is_given_name(word)

    def _is_word(self, word: str) -> bool:
        return is_dictionary_word(word, self._pipeline)


def is_common_word(word: str, pipeline: str) -> bool:
    """The dictionary holds famous names too, which the reader knows even in lower case."""
    if not is_dictionary_word(word, pipeline):
        return False
    [doc] = parse([f"we talked about {word} and left"], pipeline)
    return doc[3].pos_ != "PROPN"


def _is_edge(text: str, at: int) -> bool:
    return not (at and text[at - 1 : at + 1].isalpha() and at < len(text)) or bool(
        _CAMEL.match(text, at)
    )


def _is_slip(word: str, name: str) -> bool:
    """One key missed, added, mistaken or swapped. In a short name, only a swap."""
    if len(name) < 4 or word[0] != name[0] or OSA.distance(word, name, score_cutoff=1) != 1:
        return False
    if word.rstrip("aos") == name.rstrip("aos"):  # Daria and Dario, Adam and Adams
        return False
    return len(name) > 4 or sorted(word) == sorted(name)
