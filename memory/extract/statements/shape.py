"""A run of words as rules see it.

In the shape "my R P has left O for O", P is a person's name, O an organization's, L a place's,
D a date and R a role word. All other words are in lower case, and each ends in a space.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from memory.lang import wordlists
from memory.lang.stems import spelled_out
from memory.schema.links import Link
from memory.schema.spans import DATE, DESCRIPTOR, NAME, PERSON, PLACE, PRONOUN
from memory.schema.statements import Ref

if TYPE_CHECKING:
    from spacy.tokens import Token

NAMES = ("P", "O", "L")
_CUE_NAME = re.compile(r"(?<!\?P)<(\w+)>")


@dataclass(slots=True)
class Word:
    shape: str
    start: int
    end: int
    token: "Token"  # the head, where it has several
    link: Link | None = None  # the name or date that it is, or its role phrase or pronoun

    @property
    def ref(self) -> Ref:
        return (self.link.span.start, self.link.span.end) if self.link else (self.start, self.end)

    @property
    def is_verb(self) -> bool:
        return self.token.pos_ in ("VERB", "AUX") and self.shape.islower()

    @property
    def is_noun(self) -> bool:
        return self.shape == "R" or (self.token.pos_ in ("NOUN", "PROPN") and self.shape.islower())


class Phrase:
    """Words with their shape."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.shape = "".join(word.shape + " " for word in words)
        self._starts = [0, *accumulate(len(word.shape) + 1 for word in words)]

    def index(self, offset: int) -> int:
        """Which word is at this offset of the shape."""
        return bisect_right(self._starts, offset) - 1

    def before(self, index: int) -> str:
        return self.shape[: self._starts[index]]

    def after(self, index: int) -> str:
        return self.shape[self._starts[index + 1] :]

    def between(self, first: int, stop: int) -> str:
        return self.shape[self._starts[first] : self._starts[stop]]

    def ends(self, match: re.Match[str]) -> tuple[int, int]:
        """The first and the last word of a match in the shape."""
        return self.index(match.start()), self.index(match.end() - 1)

    def offset(self, index: int) -> int:
        return self._starts[index]

    def find(self, name: str) -> int | None:
        """The word at which a cue first matches."""
        match = cue(name).search(self.shape)
        return self.index(match.start()) if match else None

    def has(self, name: str) -> bool:
        return cue(name).search(self.shape) is not None

    def matches(self, name: str) -> Iterator[re.Match[str]]:
        return cue(name).finditer(self.shape)


def listed(key: str) -> frozenset[str]:
    return wordlists.words("statement_words", key)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern over shapes. "~3 " skips up to three words; <name> is another cue."""
    cues = wordlists.load("statement_cues")
    while _CUE_NAME.search(source):
        source = _CUE_NAME.sub(lambda inner: f"(?:{cues[inner[1]]})", source)
    source = re.sub(r"~(\d) ", r"(?:[^ ,;:]+ ){0,\1}?", source.replace("\n", ""))
    return re.compile(f"(?<![^ ])(?:{source})")


@cache
def cue(name: str) -> re.Pattern[str]:
    return pattern(f"<{name}>")


def words_in(tokens: Sequence["Token"], links: Sequence[Link]) -> list[Word]:
    """One word for each name, date and other token. The links come by offset."""
    whole = [link for link in links if link.span.kind in (NAME, DATE)]
    roles = {link.span.end: link for link in links if link.span.kind == DESCRIPTOR}
    pronouns = {link.span.start: link for link in links if link.span.kind == PRONOUN}
    words: list[Word] = []
    for token in tokens:
        start, end = token.idx, token.idx + len(token)
        at = bisect_right(whole, start, key=lambda link: link.span.end)
        link = whole[at] if at < len(whole) and whole[at].span.start < end else None
        if link and words and words[-1].link is link:
            words[-1].end = end
            if token.head.i > token.i or token.head.idx < link.span.start:
                words[-1].token = token
        elif link:
            words.append(Word(_letter(link), _drop_title(words, link, start), end, token, link))
        elif _is_hyphenated(words, token):
            words[-1].shape += token.lower_
            words[-1].end, words[-1].token = end, token
        elif end in roles and roles[end].span.type == PERSON:
            words.append(Word("R", start, end, token, roles[end]))
        else:
            words += [Word(x, start, end, token, pronouns.get(start)) for x in _shapes(token)]
    return words


def _letter(link: Link) -> str:
    return {DATE: "D", PERSON: "P", PLACE: "L"}.get(link.span.type, "O")


def _drop_title(words: list[Word], link: Link, start: int) -> int:
    """Where a name starts with its title."""
    title = link.span.title.lower().replace(".", " ").split()
    while title and words and words[-1].shape.strip(".") in ("", *title):
        start = words.pop().start
    return start


def _is_hyphenated(words: list[Word], token: "Token") -> bool:
    if not words or words[-1].end != token.idx or not words[-1].shape.islower():
        return False
    return words[-1].shape.endswith("-") or (token.text == "-" and not token.whitespace_)


def _shapes(token: "Token") -> list[str]:
    word = spelled_out(token.text)
    if word in ("'s", "s", "'"):
        if token.tag_ == "POS":
            return ["'s"]
        return ["'" if word == "'" else "has" if token.lemma_ == "have" else "is"]
    if word in ("'d", "d"):
        return ["would" if token.tag_ == "MD" else "had"]
    return word.split() or ["_"]
