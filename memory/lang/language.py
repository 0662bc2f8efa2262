"""Tell English from other languages, erring towards English: chat is short and odd.

A language identifier takes terse English for something else, and 100 MB to do so.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module

LANGUAGES = "ca cs da de es fi fr hr hu id it nb nl pl pt ro sv tl tr"  # spaCy has their stop words
FEWEST_WORDS = 2
FOREIGN_SHARE = 0.7
OTHER_SCRIPTS_START = "\u0370"


@cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)


def is_foreign(words: Sequence[str], is_english: Mapping[str, bool]) -> bool:
    """For a text's words in lower case, without its names, and which are in the dictionary."""
    english = _stop_words("en")
    other_script = sum(len(word) for word in words if word >= OTHER_SCRIPTS_START)
    if other_script > max(3, FOREIGN_SHARE * sum(map(len, words))):
        return True
    common = sum(word in english for word in words)
    if len(words) < FEWEST_WORDS or 3 * common > len(words) or all(map(is_english.get, words)):
        return False
    for language in LANGUAGES.split():
        own = [word for word in words if word in _stop_words(language)]
        strange = sum(word in own or not is_english[word] for word in words)
        if sum(word not in english for word in own) > common and strange >= FOREIGN_SHARE * len(
            words
        ):
            return True
    return False
