"""Tell a question or a request for information from a statement, by the text alone."""

import re
from functools import cache

from memory.lang import wordlists
from memory.lang.sentences import sentences
from memory.lang.stems import spelled_out

_TOKEN = re.compile(r"[\w/]+(?:['’]\w+)?|[,:;?]")
_CONTRACTED = re.compile(r"\b(who|what|where|when|how|that|it)'s\b")
LONGEST = 400  # how much of a sentence's start is looked at


@cache
def _cue(name: str) -> re.Pattern[str]:
    table = wordlists.load("asking")
    return re.compile(
        re.sub(r"<(\w+)>", lambda m: f"(?:{table[m[1]]})", table[name]).replace("\n", "")
    )


def asks(sentence: str) -> bool:
    tokens = _TOKEN.findall(sentence[:LONGEST])
    words = _CONTRACTED.sub(r"\1 is", "".join(spelled_out(token) + " " for token in tokens))
    opening = _cue("opening").match(words)
    words = words[opening.end() if opening else 0 :]
    if _cue("telling").match(words):
        return False
    if sentence.rstrip("!\"'”’) ").endswith(("?", "？")) or re.search(r"\?\W*$", sentence[-20:]):
        return True
    if _cue("not_asking").match(words):
        return False
    return bool(_cue("start").match(words) or _cue("anywhere").search(words))


def is_question(text: str) -> bool:
    """Whether a message asks for something, with or without a question mark."""
    return any(asks(text[start:end]) for start, end in sentences(text))
