"""Turn an extractor's names into spans: edges, titles, confidence floors and the stop list."""

import re
from collections.abc import Iterable
from dataclasses import replace

from memory.lang import wordlists
from memory.schema.extractor import Name
from memory.schema.spans import ENOUGH, ORGANIZATION, PERSON, PET, PLACE, Span
from memory.settings import Settings

LONGEST_NAME = 200
SURE_ENOUGH_TO_LIST = 0.55

_POSSESSIVE = re.compile(r"['’][sS]$")
_DANGLING = re.compile(r" (?:of|and|the|for|&)$")
_FIRST_WORD = re.compile(r"(\w+)(?:\.\s*|\s+)(?=\w)")
_WORD_BEFORE = re.compile(r"(?<![\w'’-])((\w+)(?:\.|(?= ))) ?$")
_WORD_AFTER = re.compile(r",? (\w+)\b\.?")
_AFFILIATED = re.compile(r"(\S+(?: \S+){1,3}) (?:of|from|at)\b")
_EDGES = " \t\r\n,;:!?\"“”‘’'*_([{@#"


def fold(text: str) -> str:
    """The form under which a name is looked up in any letter case."""
    return " ".join(text.casefold().replace("’", "'").split())


def stop_words(settings: Settings) -> frozenset[str]:
    built_in = wordlists.load("stop_list")
    return frozenset().union(
        *(wordlists.words("stop_list", category) for category in built_in),
        *(map(fold, words) for words in settings.stop_list.values()),
    )


def tidy(text: str, names: Iterable[Name], settings: Settings, stop: frozenset[str]) -> list[Span]:
    spans = (
        span_of(text, part)
        for name in names
        if name.confidence >= settings.confidence_floor(name.type)
        for part in _parts(text, name)
    )
    return [span for span in spans if _can_be_a_name(span.text) and fold(span.text) not in stop]


def _parts(text: str, name: Name) -> list[Name]:
    """ "Ilse Brandvold of Halvex" and "Salem, Oregon" are two names, unlike "Joan of Arc"."""
    if name.type == PLACE and (comma := text.find(", ", name.start, name.end)) > 0:
        return [replace(name, end=comma), replace(name, start=comma + 2)]
    affiliated = _AFFILIATED.match(text, name.start, name.end) if name.type == PERSON else None
    if not affiliated or _is_title(affiliated[1].split()[0]):
        return [name]
    body = replace(name, start=affiliated.end(), type=ORGANIZATION)  # dropped if it is empty
    return [replace(name, end=affiliated.end(1)), body]


def span_of(text: str, name: Name) -> Span:
    raw = text[name.start : name.end]
    start = name.start + len(raw) - len(raw.lstrip(_EDGES))
    end = start + len(raw.strip(_EDGES))
    end = start + len(_DANGLING.sub("", text[start:end]))
    title, type = "", PERSON if name.type == PET else name.type
    if name.type == PERSON:
        end = start + len(_POSSESSIVE.sub("", text[start:end]))
        while (word := _FIRST_WORD.match(text, start, end)) and _is_title(word[1]):
            start = word.end()
        title, end = _title_before(text, start), _end_of_suffix(text, end)
    return Span(
        *(start, end, text[start:end], type),
        confidence=name.confidence,
        title=title,
        pet=name.type == PET,
        evidence=ENOUGH if name.confidence >= SURE_ENOUGH_TO_LIST else 1,
    )


def _can_be_a_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and any(map(str.isalpha, text))


def _is_title(word: str) -> bool:
    if word in wordlists.words("titles", "also_verbs"):
        return False
    return word.lower() in wordlists.words("titles", "titles")


def _title_before(text: str, start: int) -> str:
    before = _WORD_BEFORE.search(text, max(0, start - 20), start)
    if not before or not _is_title(before[2]):
        return ""
    ends_a_sentence = before[1].endswith(".") and before[2].lower() not in wordlists.words(
        "abbreviations", "before_a_word"
    )
    return "" if ends_a_sentence else before[1]


def _end_of_suffix(text: str, end: int) -> int:
    after = _WORD_AFTER.match(text, end)
    if after and after[1].lower() in wordlists.words("titles", "suffixes"):
        is_numeral = after[1][0] in "iI"
        if after[1].isupper() or not is_numeral:
            return after.end(1) if is_numeral else after.end()
    return end
