"""Plain text, with a message on each line."""

import re
from collections.abc import Iterator

from memory.files.readers.records import Record

LABEL = re.compile(r"^[ \t]*(user|human|you|me|assistant|chatgpt|ai|bot|system):", re.I | re.M)


def read_lines(text: str) -> Iterator[Record]:
    """In a transcript, which starts with a label such as "User:", a label holds until the next."""
    opening = LABEL.match(text.lstrip())
    is_transcript = opening and (
        opening[1].lower() in ("user", "human")
        or any(label.lower() in ("assistant", "chatgpt", "ai") for label in LABEL.findall(text))
    )
    role = None
    for number, line in enumerate(text.split("\n"), 1):
        if is_transcript and (label := LABEL.match(line)):
            role, line = label[1].lower().replace("you", "user"), line[label.end() :]
        yield Record(f"line {number}", text=line, role=role)
