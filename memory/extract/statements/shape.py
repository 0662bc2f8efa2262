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

from memory.lang import roles, wordlists
from memory.lang.stems import listed, spelled_out
from memory.schema.links import Link
from memory.schema.spans import DATE, DESCRIPTOR, NAME, PERSON, PLACE, PRONOUN
from memory.schema.statements import Ref

if TYPE_CHECKING:
    from spacy.tokens import Token

NAMES = ("P", "O", "L")
_BEFORE_A_NOUN = ("the", "a", "an", "'s", "new", "old", "my", "our", "his", "their")


@dataclass(slots=True)
class Word:
    shape: str
    start: int
    end: int
    token: "Token"  # the head, where it has several
    link: Link | None = None  # the name or date that it is, or the role or pronoun it is part of
    role: str = ""
    plural: bool = False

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


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern over shapes. "~3 " skips up to three words; <name> is another cue."""
    cues = wordlists.load("fact_cues")
    while (inner := re.search(r"(?<!\?P)<(\w+)>", source)) is not None:
        source = source.replace(inner[0], f"(?:{cues[inner[1]]})")
    source = re.sub(r"~(\d) ", r"(?:[^ ,;:]+ ){0,\1}?", source.replace("\n", ""))
    return re.compile(f"(?<![^ ])(?:{source})")


@cache
def cue(name: str) -> re.Pattern[str]:
    return pattern(f"<{name}>")


def words_in(tokens: Sequence["Token"], links: Sequence[Link]) -> list[Word]:
    """One word for each name, date, role and other token."""
    whole = [link for link in links if link.span.kind in (NAME, DATE)]
    references = sorted(
        (link for link in links if link.span.kind in (DESCRIPTOR, PRONOUN)),
        key=lambda link: link.span.end - link.span.start,
    )
    words: list[Word] = []
    for token in tokens:
        start, end = token.idx, token.idx + len(token)
        link = next((x for x in whole if x.span.start < end and start < x.span.end), None)
        if link and words and words[-1].link is link:
            words[-1].end = end
            if token.head.i > token.i or token.head.idx < link.span.start:
                words[-1].token = token
        elif link:
            words.append(Word(_letter(link), _drop_title(words, link, start), end, token, link))
        elif _is_hyphenated(words, token):
            words[-1].shape += token.lower_
            words[-1].end, words[-1].token = end, token
        else:
            link = next((x for x in references if x.span.start <= start < x.span.end), None)
            words += [Word(shape, start, end, token, link) for shape in _shapes(token)]
    return _with_roles(words)


def _letter(link: Link) -> str:
    return {DATE: "D", PERSON: "P", PLACE: "L"}.get(link.span.type, "O")


def _drop_title(words: list[Word], link: Link, start: int) -> int:
    """Where a name starts with its title. A title such as "Aunt" stays, as a role."""
    title = link.span.title.lower().replace(".", " ").split()
    while title and words and words[-1].shape.strip(".") in ("", *title):
        if role_of(words[-1].shape) and words[-1].shape not in ("prof", "professor", "doctor"):
            break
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


def _with_roles(words: list[Word]) -> list[Word]:
    found: list[Word] = []
    at = 0
    while at < len(words):
        for size in (3, 2, 1):
            run = words[at : at + size]
            role = _role_in(words, at, size) if len(run) == size else None
            if role and (size > 1 or _is_used_as_noun(words, at)):
                last = run[-1]
                found.append(Word("R", run[0].start, last.end, last.token, last.link, *role))
                break
        else:
            found.append(words[at])
        at += size
    return found


def _role_in(words: list[Word], at: int, size: int) -> tuple[str, bool] | None:
    if "_".join(word.shape for word in words[at : at + 2]) in listed("no_role"):
        return None
    text = " ".join(word.shape for word in words[at : at + size])
    is_owned = at > 0 and words[at - 1].shape in ("'s", *listed("possessives"))
    return role_of(roles.table("when_owned").get(text, text) if is_owned else text)


def role_of(words: str) -> tuple[str, bool] | None:
    """The person's role that these words name, and whether they are plural."""
    one = roles.singular(words)
    role = roles.lexicon().get(one) if " " in one else roles.role_of(one)
    return (
        (role.word, one != words)
        if role and role.type == PERSON and role.group != roles.NOUN
        else None
    )


def _is_used_as_noun(words: list[Word], at: int) -> bool:
    before = words[at - 1].shape if at else ""
    if words[at].shape in listed("seldom_a_role") and before not in ("my", "our", "'s"):
        return False
    if before in _BEFORE_A_NOUN or words[at].shape in listed("never_a_verb"):
        return True
    return not words[at].is_verb and before not in listed("subject_pronouns")
