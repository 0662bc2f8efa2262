"""Answer a question from the memory, with no language model."""

from memory.lang.asking import is_question
from memory.recall.search.index import SearchIndex
from memory.records import Answer
from memory.schema.library import Library, Query

__all__ = ["answer", "is_question"]


def answer(query: Query, library: Library, index: SearchIndex) -> Answer:
    for hit in index.search(query, library, 1):
        entry = library.heard([hit.seq])[hit.seq].entry
        return Answer(f'I was told: "{entry.text[hit.start : hit.end]}"', True, (entry.id,))
    return Answer("I don't know.", False, ())
