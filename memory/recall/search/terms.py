"""Turn text into keyword terms, the same way for messages and for questions."""

import re
import unicodedata
import zlib
from functools import lru_cache

from memory.lang import wordlists
from memory.lang.stems import stem

# Thai, kana, Chinese characters and Hangul: matched in pairs, as spaces don't mark their words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs
_WORD = re.compile(f"([{_UNSPACED}]+)|((?:[^\\W_{_UNSPACED}]|[{_INDIC}])+)")
_ACCENT = re.compile("[\u0300-\u036f]")


def words(text: str) -> list[str]:
    """The words in lower case and without accents."""
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    found = []
    for run, word in _WORD.findall(text):
        found += [word] if word else [run[i : i + 2] for i in range(max(1, len(run) - 1))]
    return found


@lru_cache(maxsize=20_000)
def terms(text: str) -> tuple[int, ...]:
    """A 32-bit hash of the stem of each content word. It is cached, so pass a word or a name."""
    stems = (stem(word) for word in words(text) if word not in listed("stop"))
    return tuple(zlib.crc32(own.encode()) for own in stems)


def listed(key: str) -> frozenset[str]:
    return wordlists.words("search_words", key)
