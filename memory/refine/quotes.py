"""Find the words that a model cites, allowing only for how models copy text."""

import re

from memory.recall.secrets import MASK

Range = tuple[int, int]

_GAP = re.compile(rf"\.\.\.|…|{re.escape(MASK)}")
_ALIKE = {mark: f"[{marks}]" for marks in ("'’‘", '"“”') for mark in marks}


def find_words(words: str, text: str, within: Range | None = None) -> Range | None:
    """As whole words, with any spacing. The same letter case comes first."""
    if not any(map(str.isalnum, words)):
        return None
    body = r"\s+".join("".join(_ALIKE.get(x) or re.escape(x) for x in w) for w in words.split())
    start, end = within or (0, len(text))
    before, after = _edge(words.strip()[0]), _edge(words.strip()[-1])
    pattern = (before and f"(?<!{before})") + body + (after and f"(?!{after})")
    for flags in (re.NOFLAG, re.IGNORECASE):
        # One character more, so that the end of the range doesn't pass for the end of a word.
        if (
            found := re.compile(pattern, flags).search(text, start, end + 1)
        ) and found.end() <= end:
            return found.span()
    return None


def _edge(character: str) -> str:
    """What may not adjoin it. Scripts without letter case often have no spaces either."""
    return r"\d" if character.isdigit() else r"[^\W\d_]" * (character.lower() != character.upper())


def find_quote(quote: str, text: str) -> Range | None:
    """A quote may leave out its middle, or hold a masked secret."""
    if whole := find_words(quote, text):
        return whole
    places: list[Range] = []
    for part in _GAP.split(quote):
        if any(map(str.isalnum, part)):
            place = find_words(part, text, (places[-1][1] if places else 0, len(text)))
            if place is None:
                return None
            places.append(place)
    return (places[0][0], places[-1][1]) if places else None
