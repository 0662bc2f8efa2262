"""Answer a question from the memory, with no language model."""

import re
from typing import TYPE_CHECKING

from memory.library import Library, Query
from memory.records import Answer

if TYPE_CHECKING:
    from memory.recall.search import SearchIndex


def is_question(text: str) -> bool:
    return "?" in text or bool(re.match(r"(?i)\s*(who|what|when|where|which|how|list)\b", text))


def answer(query: Query, library: Library, index: "SearchIndex") -> Answer:
    for hit in index.search(query, library, 10):
        heard = library.heard([hit.seq])[hit.seq]
        for s in heard.statements:
            if s.mood == "fact" and s.start < hit.end and hit.start < s.end:
                return Answer(heard.entry.text[s.start : s.end], True, (heard.entry.id,))
    return Answer("I don't know.", False, ())
