"""Normalise names into comparable words."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from anyascii import anyascii

from memory.lang import wordlists
from memory.schema.spans import ORGANIZATION, PERSON

_DROPPED = re.compile("[.'’`ʼ\u200b-\u200d\ufe0f]")
_SEPARATOR = re.compile(r"[\s,;:/()\[\]\"“”‘_@*!?–—·]+")
_STOP_BEFORE_WORD = re.compile(r"\.(?=[^\W\d]{3})")
# A user name, such as "WrenJOduya".
_JOINED = re.compile("^(?!Mac|Fitz|Van|Del)([A-Z][a-z]{2,})([A-Z]?)([A-Z][a-z]{2,})$")
_HONORIFIC = re.compile(r"(?<=\w\w\w)-(?:san|sama|sensei|ji|ssi)$")
_DIGRAPH = re.compile("(?<=[aou])e|(?<=a)a")
_DOUBLE = re.compile(r"(.)\1+")
_SOUNDS = (
    *(("ph", "f"), ("ck", "k"), ("kh", "h"), ("ch", "k"), ("th", "t"), ("c", "k"), ("q", "k")),
    *(("x", "ks"), ("ou", "u"), ("oo", "u"), ("ee", "i"), ("y", "i"), ("w", "v"), ("z", "s")),
)


@dataclass(frozen=True, slots=True)
class Form:
    words: tuple[str, ...]
    suffix: str = ""  # a person's generation, or an organization's legal form
    key: str = ""  # equal for two forms that are the same name
    initials: tuple[str, ...] = ()  # of a person: "jl" and "jlm" for Jean-Luc Moreau


def listed(key: str) -> frozenset[str]:
    return wordlists.words("names", key)


@cache
def synonyms(key: str, table: str = "names") -> dict[str, str]:
    """Each word of an "a/b/c" list, with the first of its group."""
    groups = (g.replace("_", " ").split("/") for g in wordlists.load(table)[key].split())
    return {word: group[0] for group in groups for word in group}


def plain(word: str) -> str:
    """Without case or accents. Only alphabets are romanized: other scripts would collide."""
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word)
        if all(letter < "\u0530" or "\u1e00" <= letter < "\u2000" for letter in word):
            word = anyascii(word).replace("'", "")
    return word.casefold()


@lru_cache(maxsize=8192)
def form_of(text: str, type: str) -> Form:
    if type == PERSON:
        text = _JOINED.sub(r"\1 \2 \3", text)
    spaced = _STOP_BEFORE_WORD.sub(" ", text).replace("&", " and ").replace("+", " and ")
    words = [plain(word) for word in _SEPARATOR.split(_DROPPED.sub("", spaced))]
    words = [word for word in words if word.strip("-")] or [text.casefold()]
    return _person(words) if type == PERSON else _thing(words, type)


def distinct_forms(texts: Iterable[str], type: str) -> list[Form]:
    """One form for each key: "Mary Kate" tells more than "marykate"."""
    found: dict[str, Form] = {}
    for form in (form_of(text, type) for text in texts):
        if len(form.words) >= len(found.get(form.key, form).words):
            found[form.key] = form
    return list(found.values())


def _person(words: list[str]) -> Form:
    while len(words) > 1 and words[-1] in listed("qualifications"):
        words.pop()
    generations = synonyms("generations")
    suffix = generations[words.pop()] if len(words) > 1 and words[-1] in generations else ""
    words[-1] = _HONORIFIC.sub("", words[-1])
    letters = "".join(part[:1] for word in words for part in word.split("-"))
    short = (letters, letters[: words[0].count("-") + 1], letters[:-1])
    initials = tuple(dict.fromkeys(each for each in short if 1 < len(each) < 5))
    # "Soo-jin" is one given name, but either half of "Okoro-Hale" may stand for the surname.
    given = words[0].replace("-", "") or words[0]
    words = [given, *(p for word in words[1:] for p in word.split("-") if p)]
    return Form(tuple(words), suffix, "".join(words) + suffix, initials)


def _thing(words: list[str], type: str) -> Form:
    short = synonyms("abbreviations")
    words = [part for word in words for part in word.split("-") if part] or words
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1:  # alone, "FT" is an acronym and no fort
        words = [short.get(word, word) for word in words]
    suffix = ""
    while type == ORGANIZATION and len(words) > 1 and words[-1] in _legal_forms():
        suffix = words.pop()
        if len(words) > 1 and words[-1] == "and":
            words.pop()
    return Form(tuple(words), suffix, "".join(words))


@cache
def _legal_forms() -> frozenset[str]:
    from cleanco.termdata import terms_by_country, terms_by_type

    lists = (*terms_by_type.values(), *terms_by_country.values())
    terms = {plain(term.replace(".", "").strip()) for terms in lists for term in terms}
    return frozenset(terms) - listed("not_legal") | listed("more_legal")


def without_digraphs(word: str) -> str:
    """ "Mueller" as "Müller" reads once its accent is gone."""
    return _DIGRAPH.sub("", word)


@lru_cache(maxsize=8192)
def sound(word: str) -> str:
    """A rough spelling that romanizations of one name share."""
    word = without_digraphs(anyascii(word).lower())
    for letters, simple in _SOUNDS:
        word = word.replace(letters, simple)
    return _DOUBLE.sub(r"\1", word[:1] + word[1:].replace("h", ""))


def is_code(word: str) -> bool:
    return any(map(str.isdigit, word))
