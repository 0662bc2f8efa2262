"""Reduce words to stems, so that "met", "meets" and "mtg" find each other."""

import re
import unicodedata
from functools import cache, lru_cache

from memory.lang import wordlists

_WORD = re.compile(r"w/|[^\W_]+(?:'t\b)?")
_ACCENT = re.compile("[\u0300-\u036f]")
LONGEST_WORD = 40


@cache
def _table(key: str) -> dict[str, str]:
    groups = wordlists.load("word_forms")[key].split()
    split = (group.replace("_", " ").split("|") for group in groups)
    return {form: forms[0] for forms in split for form in forms[1:]}


@lru_cache(maxsize=20_000)
def spelled_out(word: str) -> str:
    """A word in lower case, with chat shorthand written in full."""
    word = word.lower().replace("’", "'")
    return _table("shorthand").get(word, word)


def words_of(text: str) -> list[str]:
    text = text.casefold()
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return [part for word in _WORD.findall(text) for part in spelled_out(word).split()]


def _snowball(word: str) -> str:
    from snowballstemmer import stemmer

    return str(stemmer("english").stemWord(word))  # a stemmer has state, so none is shared


@cache
def _variants() -> dict[str, str]:
    return {_snowball(other): _snowball(word) for other, word in _table("variants").items()}


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    plain = _snowball(_table("irregular").get(word, word))
    return _variants().get(plain, plain)


def stem(word: str) -> str:
    """The stem of a word in lower case."""
    return _stem(word[:LONGEST_WORD])


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in words_of(text)]
