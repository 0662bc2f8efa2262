"""Tell English from other languages, erring towards English: chat is short and odd."""

import re

from spacy.lang.en.stop_words import STOP_WORDS

FEWEST_WORDS = 3
ENGLISH_SHARE = 0.25  # of small English words, from which no model is asked
ENGLISH_LAG = 12.0  # how far English must be behind the best language, in log chance


def is_foreign(text: str) -> bool:
    """For a text without its names, which belong to no language."""
    words = re.findall(r"[^\W\d_]{2,}", text.lower())
    unspaced = sum(len(word) // 3 for word in words if ord(word[0]) > 0x0E00)
    if len(words) + unspaced < FEWEST_WORDS:
        return False
    if sum(word in STOP_WORDS for word in words) >= ENGLISH_SHARE * len(words):
        return False
    import py3langid

    chances = dict(py3langid.rank(" ".join(words)))
    return bool(max(chances.values()) - chances["en"] > ENGLISH_LAG)
