"""The patterns in small_talk.toml that tell what a message wants of the agent itself."""

import re
from functools import cache

from memory.lang import wordlists

LONGEST_REQUEST = 300  # characters; a longer text is pasted, or has more to say


@cache
def cue(*names: str) -> re.Pattern[str]:
    """These patterns, one after the other."""
    cues = wordlists.load("small_talk")["cues"]
    source = "".join(f"(?:{''.join(cues[name].split())})" for name in names)
    return re.compile(source.replace("_", " ").replace("'", "['’]"), re.IGNORECASE)


def opens_with(name: str, text: str) -> bool:
    return bool(cue("before", name).match(" ".join(text[:LONGEST_REQUEST].split())))
