"""Choose the part of a message to quote."""

import re
from collections.abc import Sequence

from memory.lang.sentences import sentences
from memory.recall.search.terms import listed, words
from memory.recall.secrets import Secrets
from memory.recall.summary.marking import inert
from memory.schema.library import Heard
from memory.schema.log import MESSAGE
from memory.schema.reading import VOICES

FEWEST_WORDS = 7  # a shorter sentence is quoted with the one beside it, or it says too little
CONTEXT_LENGTH = 200
LONGEST_FILLER = 60

Offsets = tuple[int, int]

_WORD = re.compile(r"\w+")


def opening(text: str) -> str:
    first = _WORD.search(text, 0, 30)
    return first[0].lower() if first else ""


def is_filler(text: str) -> bool:
    """Whether it is a pleasantry and nothing else."""
    if len(text) > LONGEST_FILLER:
        return False
    return all(word in listed("stop") or word in listed("filler") for word in words(text))


def is_own(heard: Heard, start: int, end: int) -> bool:
    """Whether all of this part is the user's own voice."""
    is_users = heard.entry.kind == MESSAGE and heard.entry.speaker is None
    others = (s for s in heard.stretches if s.kind in VOICES)
    return is_users and not any(s.start < end and start < s.end for s in others)


def own_sentence(heard: Heard, start: int, end: int) -> Offsets:
    """A part with the rest of its sentence, if that is short and the user's own too."""
    first = max(0, start - CONTEXT_LENGTH)
    near = [
        (first + a, first + b) for a, b in sentences(heard.entry.text[first : end + CONTEXT_LENGTH])
    ]
    own = [(a, b) for a, b in near if a < end and start < b]
    low, high = min(start, own[0][0]), max(end, own[-1][1])
    return (
        (low, high) if high - low <= CONTEXT_LENGTH and is_own(heard, low, high) else (start, end)
    )


def in_context(text: str, start: int, end: int) -> Offsets:
    """A short sentence with those after it, or else those before; an "it" with the one before."""

    def is_short() -> bool:
        return len(text[start:end].split()) < FEWEST_WORDS and end - start < CONTEXT_LENGTH // 2

    leans = start > 0 and opening(text[start:end]) in listed("pointing")
    if not (is_short() or leans):
        return start, end
    first = max(0, start - 2 * CONTEXT_LENGTH)
    near = [(first + a, first + b) for a, b in sentences(text[first : end + 2 * CONTEXT_LENGTH])]
    after, before = [s for s in near if s[0] >= end], [s for s in near if s[1] <= start]
    if leans and before and start - before[-1][0] <= CONTEXT_LENGTH // 2:
        start = before.pop()[0]
    for run in (after, before[::-1]):
        for other in run:
            wider = min(start, other[0]), max(end, other[1])
            if not is_short() or wider[1] - wider[0] > CONTEXT_LENGTH:
                break
            start, end = wider
    return start, end


def joined(text: str, parts: Sequence[Offsets]) -> tuple[Offsets, ...]:
    joined: list[Offsets] = []
    for start, end in sorted(parts):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def excerpt(heard: Heard, parts: Sequence[Offsets], secrets: Secrets) -> str:
    """The parts, with an ellipsis between them and wherever a sentence is cut."""
    text = heard.entry.text
    shown = " ... ".join(inert(secrets.mask(text, heard.stretches, *part)) for part in parts)
    (start, _), (_, end) = parts[0], parts[-1]
    return (
        "... " * _is_inside_sentence(text, start) + shown + " ..." * _is_inside_sentence(text, end)
    )


def _is_inside_sentence(text: str, at: int) -> bool:
    before, after = text[max(0, at - 3) : at].rstrip(" "), text[at : at + 3].lstrip(" ")
    return (
        bool(before and after)
        and "\n" not in (before[-1], after[0])
        and after[0] != "\r"
        and (before[-1].isalnum() or before[-1] in ",;，")
    )
