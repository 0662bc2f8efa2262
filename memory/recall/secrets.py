"""Mask passwords, keys, card numbers and door codes, unless the turn asks for that very one."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property

from memory.lang import wordlists
from memory.recall.search.terms import terms, words
from memory.recall.secret_patterns import KINDS, Offsets, choice, detect, is_card, kinds_in
from memory.schema.library import Library
from memory.schema.reading import SECRET, Stretch

MASK = "[secret]"
MOST_KNOWN = 1000  # messages whose secrets are masked wherever they are repeated
LEAD = 100  # characters before a secret that say what it is for
LONGEST_TURN = 600  # characters; a request stands at one end of a long paste

_ANY_KIND = "|".join(KINDS.values())
_REQUEST = re.compile(
    rf"(?:\b(?:(?P<plain>{choice('asking')})|{choice('wanting')})\s(?:my|our|the|that|\w+['’]s)\s"
    rf"|^(?=[^\n]{{0,40}}\?\s*$))(?P<before>(?:[\w'’-]+\s){{0,3}}?)(?P<kind>{_ANY_KIND})"
    r"(?:\s(?:for|to|of|on|at)\s(?P<after>[\w'’ -]{1,40})"
    r"|(?=\s*(?:$|[^\w\s])|\s(?:again|is|was|please|pls|and|in|I|so|we|you)\b))",
    re.IGNORECASE,
)
_GLUED = re.compile(r"[\w!@#$%^&*+~-]*[\w#*]")
_CLAUSE = re.compile(r"(?:(?!\b(?:and|but)\b)[^,.;!?\n]){0,40}")


class Secrets:
    """Masks for one turn, over one state of a memory."""

    def __init__(
        self, library: Library, turn: str = "", enabled: bool = True, reach: int = MOST_KNOWN
    ) -> None:
        self._library, self._enabled, self._reach = library, enabled, reach
        self._requests = list(_requests(turn))

    def for_turn(self, turn: str) -> "Secrets":
        """For another turn, without reading the known secrets again."""
        other = copy(self)
        other._requests = list(_requests(turn))
        return other

    def mask(
        self, text: str, stretches: Sequence[Stretch] = (), start: int = 0, end: int | None = None
    ) -> str:
        """The text, or a part of it. Give a message's stretches where they are at hand."""
        end = len(text) if end is None else end
        pieces = []
        for first, last in self.hidden(text, stretches, start, end):
            pieces += [text[start:first], MASK]
            start = last
        return "".join([*pieces, text[start:end]])

    def hidden(
        self, text: str, stretches: Sequence[Stretch] = (), start: int = 0, end: int | None = None
    ) -> list[Offsets]:
        """Where the secrets are that this turn may not see."""
        if not self._enabled:
            return []
        end = len(text) if end is None else end
        low, high = max(0, start - LEAD), end + LEAD
        near = text[low:high]
        found = [(low + a, low + b) for a, b in (*detect(near), *self._repeats(near))]
        found += [_whole(text, s) for s in stretches if s.kind == SECRET]
        hidden, done = [], 0
        for first, last in _merged(found):
            is_inside = first < end and start < last
            if is_inside and not self._is_asked_for(text, max(done, first - LEAD), first, last):
                hidden.append((first, last))
            done = last
        return hidden

    def _is_asked_for(self, text: str, lead: int, start: int, end: int) -> bool:
        if not self._requests:
            return False
        after = _CLAUSE.match(text, end)
        about = f"{text[lead:start]} {after[0] if after else ''}"
        about += " card number" * is_card(text[start:end])
        kinds, told = kinds_in(about), _terms(about)
        return any(
            (kind in kinds or (bool(which) and not kinds)) and 2 * len(which & told) >= len(which)
            for kind, which in self._requests
        )

    def _repeats(self, text: str) -> Iterator[Offsets]:
        for value in self._known:
            # A password that is a common word or a year is one only beside a word like "password".
            if value in text and (not _is_common(value) or kinds_in(text)):
                for match in re.finditer(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", text):
                    yield match.span()

    @cached_property
    def _known(self) -> set[str]:
        messages = self._library.heard(self._library.tagged(f"stretch:{SECRET}", self._reach))
        values = (
            heard.entry.text[slice(*_whole(heard.entry.text, stretch))].strip()
            for heard in messages.values()
            for stretch in heard.stretches
            if stretch.kind == SECRET
        )
        return {value for value in values if len(value) > 3}


def _whole(text: str, stretch: Stretch) -> Offsets:
    """The reader marks words, and may stop at a sign inside a password."""
    start, end = stretch.start, stretch.end
    before = _GLUED.match(text[max(0, start - LEAD) : start][::-1])
    after = _GLUED.match(text, end, end + LEAD)
    return start - len(before[0] if before else ""), after.end() if after else end


def _requests(turn: str) -> Iterator[tuple[str, set[int]]]:
    """Each kind of secret that the turn asks for, with the terms that say which one."""
    half = LONGEST_TURN // 2
    turn = turn if len(turn) <= LONGEST_TURN else f"{turn[:half]}\n{turn[-half:]}"
    for match in _REQUEST.finditer(turn.strip()):
        which = _terms(f"{match['before']} {match['after'] or ''}")
        for kind in kinds_in(match["kind"]):
            is_clear = match["kind"].lower() not in wordlists.words("secret_words", "vague")
            if which or (match["plain"] and is_clear):
                yield kind, which


def _terms(text: str) -> set[int]:
    return {term for word in words(text.replace("-", "")) for term in terms(word)}


def _is_common(value: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][a-z ]*|(19|20)\d\d", value))


def _merged(found: Sequence[Offsets]) -> list[Offsets]:
    merged: list[Offsets] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
