"""Sentence boundaries from the text alone, so that forgetting needs no model to find them."""

import re

from memory.lang import wordlists

_BOUNDARY = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*+(?=\s)|[。！？]++|\n""")
_LAST_WORD = re.compile(r"[\w.]*$")


def sentences(text: str) -> list[tuple[int, int]]:
    """Each sentence's offsets, without the white space around it."""
    cuts = [match.end() for match in _BOUNDARY.finditer(text) if not _is_abbreviation(text, match)]
    found = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        if words := text[start:end].strip():
            first = text.index(words[0], start)
            found.append((first, first + len(words)))
    return found


def ends_inside_quotes(text: str) -> bool:
    """Whether a double quotation mark is still open at its end."""
    return text.count('"') % 2 == 1 or text.rfind("“") > text.rfind("”")


def _is_abbreviation(text: str, stop: re.Match[str]) -> bool:
    if stop[0] != ".":
        return False
    before = _LAST_WORD.search(text[max(0, stop.start() - 12) : stop.start()])
    word = before[0] if before else ""
    following = text[stop.end() : stop.end() + 3].lstrip()[:1]
    if word.lower() in wordlists.words("abbreviations", "before_a_word"):
        return True
    if len(word) == 1 and word.isupper() and word != "I":
        return True  # an initial
    can_end = "." in word or word.lower() in wordlists.words("abbreviations", "others")
    return can_end and not following.isupper()
