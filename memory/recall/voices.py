"""Say whose words a quoted fact holds, where they are not those of the message's writer."""

from memory.recall.summary.marking import safe_name
from memory.recall.summary.notes import VOICE_NAMES
from memory.schema.library import Heard
from memory.schema.reading import author_at

MARKS = 2  # characters at either end that may be quotation marks


def voice_note(heard: Heard, words: str) -> str:
    """Such as "the words of Marit", or "" for the writer's own."""
    text = heard.entry.text
    if (start := text.find(words)) < 0:
        return ""
    end = start + len(words)
    for stretch in heard.stretches:
        if stretch.kind in VOICE_NAMES and stretch.start < end and start < stretch.end:
            note = VOICE_NAMES[stretch.kind]
            if author := author_at(heard.stretches, stretch.start):
                note = f"the words of {safe_name(text[author.start : author.end])}"
            is_whole = stretch.start <= start + MARKS and end <= stretch.end + MARKS
            return note if is_whole else f"in part {note}"
    return ""
