"""Cut text into tokens, each with the grammar symbols that it can stand for."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import time
from functools import cache
from typing import Any, NamedTuple

from memory.lang import wordlists
from memory.models.priority import giving_way

# Every repeat is bounded or can't backtrack, which keeps the scan linear.
TOKEN = re.compile(
    r"""
      (?P<link>(?:https?://|www\.)\S+)
    | (?P<meridiem>(?<![a-z])[ap]\.\ ?m\b\.?)
    | (?P<possessive>(?<=[^\W\d])['’]s\b|(?<=s)['’](?!\w))
    | (?P<word>o['’]clock|2(?:day|moro|morrow|mrw|nite|night)\b|[^\W\d_]+)
    | (?P<TRIPLE>\d{1,4}(?P<mark>[-/.\\])\d{1,2}(?P=mark)\d{1,4}(?![\d:])
        | \d{1,2}/\d{1,2}/\d{4})
    | (?P<clock>\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?!\d))
    | (?P<PAIR>\d{1,2}/\d{1,2}(?!\d))
    | (?P<DECIMAL>\d{1,2}\.\d{1,2}(?!\d))
    | (?P<ORD>\d{1,2}\ ?(?:st|nd|rd|th)(?![a-z]))
    | (?P<DECADE>(?:\d\d|['’])?\d0['’]?s\b)
    | (?P<SHORT_YEAR>['’‘]\d\d(?!\d))
    | (?P<digits>\d+)
    | (?P<other>\S)
    """,
    re.VERBOSE | re.IGNORECASE,
)
NUMBER = re.compile(r"\d+")
FIRST_YEAR, LAST_YEAR = 1000, 2199


class Token(NamedTuple):
    start: int
    end: int
    word: str  # in lower case and in its standard spelling
    symbols: Mapping[str, Any]  # categories such as MONTH, with this token's value in each


@cache
def spellings() -> dict[str, str]:
    table = wordlists.load("date_words")["spellings"]
    return {other: word for word, others in table.items() for other in others.split()}


@cache
def lexicon() -> dict[str, dict[str, Any]]:
    table = wordlists.load("date_words")
    symbols: dict[str, dict[str, Any]] = defaultdict(dict)
    for category, entries, first, step in (
        ("MONTH", table["months"], 1, 1),
        ("WEEKDAY", table["weekdays"], 0, 1),
        ("WEEKDAYS", [names.split()[0] + "s" for names in table["weekdays"]], 0, 1),
        ("SPELLED", table["cardinals"].split(), 0, 1),
        ("TENS", table["tens"].split(), 20, 10),
        ("ORD", table["ordinals"].split(), 1, 1),
        ("DECADE", table["decades"].split(), 20, 10),
    ):
        for place, entry in enumerate(entries):
            for word in entry.split():
                symbols[word][category] = first + place * step
    for category in filter(str.isupper, table):
        for key, value in table[category].items():
            for word in value.split() if isinstance(value, str) else [key]:
                symbols[word][category] = key if isinstance(value, str) else value
    for word in list(symbols):
        if "SHIFT" in symbols[word]:
            symbols[word]["WHICH"] = word
    return dict(symbols)


def tokenize(text: str) -> list[Token]:
    standard, known = spellings(), lexicon()
    tokens = []
    for match in giving_way(TOKEN.finditer(text)):
        kind, word = match.lastgroup or "", match[0].lower()
        if kind == "possessive":
            continue
        if kind == "meridiem":
            word = word[0] + "m"
        if kind in ("word", "other", "meridiem", "link"):
            word = "oclock" if word[1:2] in ("'", "’") else standard.get(word, word)
            symbols = known.get(word, {})
        else:
            symbols = number_symbols(kind, word)
        tokens.append(Token(match.start(), match.end(), word, symbols))
    return tokens


def number_symbols(kind: str, word: str) -> dict[str, Any]:
    if kind == "digits":
        return digit_symbols(word)
    if kind in ("TRIPLE", "PAIR", "DECIMAL"):
        return {kind: word}
    numbers = [int(part) for part in NUMBER.findall(word)]
    if kind != "clock":
        return {kind: numbers[0]}
    hour, minute, second = [*numbers, 0][:3]
    if hour > 24 or minute > 59 or second > 59:
        return {}
    # "3:30" may be morning or afternoon; "03:30" and "3:30:00" are a 24-hour clock's.
    loose = 1 <= hour <= 12 and word[0] != "0" and len(numbers) == 2
    return {"HOUR" if loose else "EXACT": time(hour % 24, minute, second)}


def digit_symbols(word: str) -> dict[str, Any]:
    if len(word) in (6, 8, 12, 14):
        return {"STAMP": word}
    if len(word) > 4:
        return {}
    number = int(word)
    symbols: dict[str, Any] = {"NUMBER": number, "DIGITS": word}
    if len(word) == 2:
        symbols["TWO_DIGITS"] = number
    if FIRST_YEAR <= number <= LAST_YEAR:
        symbols["YEAR"] = number
    return symbols
