"""Tell text in another script from English. The reader has too few of its letters to judge it."""

import unicodedata
from collections import Counter

from memory.schema.reading import FOREIGN, Reading, Stretch

FEWEST_LETTERS = 4  # fewer are an emoticon or a formula


def with_script(text: str, reading: Reading) -> Reading:
    """The reading, marked as foreign and without claims if most letters are not Latin."""
    if text.isascii() or reading.is_foreign:
        return reading
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", text))
    latin = Counter(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    if latin[False] < FEWEST_LETTERS or latin[False] <= latin[True]:
        return reading
    return Reading(reading.names, [*reading.stretches, Stretch(0, len(text), FOREIGN)])
