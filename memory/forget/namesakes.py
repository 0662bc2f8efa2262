"""Tell the entity from others that share a part of its name."""

import re
from collections.abc import Iterable, Iterator

from memory.forget.plan import Range

REACH, MOST_WORDS = 80, 5  # around a shared part, in characters and in words
# Where spaces don't mark words, each character may end a name.
_STEP = re.compile(r"[ ._'-]{0,2}(?:[\u3040-\u9fff\uac00-\ud7af]|[^\W_]+)")


def squashed(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


class FullerNames:
    """Looked up, not searched for, so that the cost does not grow with their number."""

    def __init__(self, names: Iterable[str], own: Iterable[str]) -> None:
        self._names = set(map(squashed, names)) - {"", *map(squashed, own)}

    def cover(self, text: str, place: Range) -> bool:
        if not self._names:
            return False
        start, end = place
        before = [x[::-1] for x in _reaches(text[max(0, start - REACH) : start][::-1])]
        after, own = list(_reaches(text[end : end + REACH])), squashed(text[start:end])
        phrases = (left + own + right for left in before for right in after)
        return any(x in self._names or x.removesuffix("s") in self._names for x in phrases)


def _reaches(text: str) -> Iterator[str]:
    """Nothing, the first word, the first two words, and so on."""
    yield ""
    at = 0
    for _ in range(MOST_WORDS):
        if not (step := _STEP.match(text, at)):
            return
        at = step.end()
        yield squashed(text[:at]).rstrip("0123456789")
        yield squashed(text[:at])
