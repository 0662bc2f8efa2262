"""Answer a question from the memory, with no language model."""

from memory.lang.asking import is_question
from memory.recall.answer.answering import answer

__all__ = ["answer", "is_question"]
