"""A question as the answerer sees it."""

from dataclasses import dataclass, field
from datetime import date

from memory.facts.said import Said
from memory.facts.shape import Phrase, pattern
from memory.lang.stems import stem
from memory.recall.answer.vocabulary import stems
from memory.schema.library import Query

# What a question can want, beside a person, a place or an organization.
DATE, AMOUNT, COUNT, NAME, THING, YES_NO = "date", "amount", "count", "name", "thing", "yes or no"
PLACE_KINDS = ("city", "region", "country")
LIGHT, VERB, OTHER = 0.25, 0.7, 0.6  # the weights of terms, beside a noun's 1


@dataclass(slots=True)
class Term:
    """Something that the answering statement should hold."""

    text: str
    stems: tuple[str, ...] = ()
    weight: float = 1.0
    entities: tuple[str, ...] = ()
    days: tuple[date, date] | None = None
    is_name: bool = False  # a name or a role, known or not
    is_optional: bool = False
    type: str = ""
    role: str = ""
    detail: str = ""  # what narrows the role: "piano"
    owners: tuple[str, ...] = ()  # of the role
    sources: tuple[Said, ...] = ()  # what tells who holds it

    @property
    def is_content(self) -> bool:
        return not (self.is_name or self.days or self.is_optional)


@dataclass(slots=True)
class Question:
    query: Query
    phrase: Phrase  # the words that ask
    wants: str
    terms: list[Term] = field(default_factory=list)
    focus: Term | None = None  # "town" in "which town"
    place_kind: str | None = None
    asked: Term | None = None  # "my boss" in "who is my boss?"
    many: bool = False
    past: bool = False
    relation: str = ""  # the one that is asked about, if nothing else is

    @property
    def today(self) -> date:
        return self.query.at.date()

    @property
    def sought(self) -> list[Term]:
        """The terms, and the focus last."""
        return [*self.terms, self.focus] if self.focus else self.terms

    @property
    def is_own(self) -> bool:
        return self.has("(i|we|me|my|our) ")

    @property
    def names(self) -> list[Term]:
        return [term for term in self.terms if term.is_name and not term.is_optional]

    @property
    def entities(self) -> list[str]:
        return [id for term in self.terms for id in term.entities]

    @property
    def days(self) -> tuple[date, date] | None:
        return next((term.days for term in self.terms if term.days and not term.is_optional), None)

    @property
    def stems(self) -> set[str]:
        return {stem(word.role or word.shape) for word in self.phrase.words}

    def content(self, *but: str) -> list[Term]:
        """The required terms that are no name or date, and in none of these word lists."""
        terms = (term for term in self.terms if term.is_content)
        return [term for term in terms if not any(term.stems[0] in stems(key) for key in but)]

    def has(self, source: str) -> bool:
        return pattern(source).search(self.phrase.shape) is not None
