"""Answer a question from the memory, with no language model."""

from memory.lang.asking import is_question
from memory.ledger.statements import Statements
from memory.recall.answer import lists, lookups
from memory.recall.answer.question import Question, read_question
from memory.recall.search.index import SearchIndex
from memory.records import Answer
from memory.schema.library import Library, Query

__all__ = ["answer", "is_question"]

LOOKUPS = (
    *(lookups.vacancy, lookups.attribute, lookups.surname, lookups.family, lookups.role),
    *(lookups.check, lookups.subjects, lookups.portrait, lists.inventory, lists.agenda),
)


def answer(query: Query, library: Library, index: SearchIndex) -> Answer:
    statements = Statements(library, query.at)
    question = read_question(query, statements.ledger)
    if found := look_up(question, statements):
        return found
    for hit in index.search(query, library, 4):
        entry = library.heard([hit.seq])[hit.seq].entry
        if not is_question(entry.text[hit.start : hit.end]):
            return Answer(f"You said: “{entry.text[hit.start : hit.end]}”", True, (entry.id,))
    return Answer("I don't know.", False, ())


def look_up(question: Question, statements: Statements) -> Answer | None:
    return next(filter(None, (lookup(question, statements) for lookup in LOOKUPS)), None)
