"""Answer a question from the memory, with no language model."""

from memory.answer.answering import answer
from memory.facts.asking import is_question

__all__ = ["answer", "is_question"]
