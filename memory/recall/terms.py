"""Turn text into keyword terms, the same way for messages and for questions."""

import re
import unicodedata
import zlib

from memory import wordlists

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


def terms(text: str) -> list[int]:
    """A 32-bit hash of the stem of each content word."""
    from snowballstemmer import stemmer

    stop = wordlists.words(__package__, "words", "stop")
    stems = stemmer("english").stemWords([word for word in words(text) if word not in stop])
    return [zlib.crc32(stem.encode()) for stem in stems]
