"""Split a message into statements and read what each one claims."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory.facts.protocol import Statement
from memory.log import Entry
from memory.resolve.protocol import Link

if TYPE_CHECKING:
    from spacy.tokens import Doc


def read_statements(entry: Entry, doc: "Doc", links: Sequence[Link]) -> list[Statement]:
    statements = []
    for sentence in doc.sents:
        words = [token for token in sentence if not token.is_space]
        if words:
            end = words[-1].idx + len(words[-1])
            mood = "question" if words[-1].text == "?" else "fact"
            statements.append(Statement(entry.seq, words[0].idx, end, mood))
    return statements
