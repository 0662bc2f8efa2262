"""Answer a question from the memory, with no language model.

The ledger answers what it has heard of. Otherwise the likeliest passage does, if it is likely
enough.
"""

from dataclasses import replace

from memory.lang.asking import is_question
from memory.ledger.statements import Statements
from memory.models.reranker import load_reranker
from memory.recall.answer import lists, lookups
from memory.recall.answer.confidence import best_of
from memory.recall.answer.passages import shortlist
from memory.recall.answer.question import Question, read_question
from memory.recall.answer.quoting import quoted
from memory.recall.answer.wording import unknown
from memory.recall.search.index import SearchIndex
from memory.recall.secrets import Secrets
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
    found = look_up(question, statements) or _search(question, statements, index)
    secrets = Secrets(library, query.text, index.settings.mask_secrets)
    return replace(found, text=secrets.mask(found.text))


def look_up(question: Question, statements: Statements) -> Answer | None:
    return next(filter(None, (lookup(question, statements) for lookup in LOOKUPS)), None)


def _search(question: Question, statements: Statements, index: SearchIndex) -> Answer:
    if not (passages := shortlist(question, statements, index)):
        return unknown()
    passage, is_likely = best_of(passages, load_reranker(index.settings))
    return quoted(passage) if is_likely else unknown()
