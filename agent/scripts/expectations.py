"""What a step can expect, and how a difference is told."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, Field, NonNegativeInt

from agent.scripts.actions import claims_of, subject_id, the_entity
from memory import Entity, EntityMemory, InputError
from memory.files.yaml_files import OneOrMore, Place, Shape, suggest
from memory.lang.roles import role_of
from memory.schema.claims import ATTRIBUTES
from memory.schema.spans import GIVEN

T = TypeVar("T")
Names = OneOrMore[str]
Some = Annotated[OneOrMore[T], Field(min_length=1)]
Filled = Annotated[T, BeforeValidator(lambda given: _filled(given))]


class _Words(Shape):
    has: Some[Some[str]] = Field(default=[])
    lacks: Some[Some[str]] = Field(default=[])
    matches: Some[re.Pattern[str]] = Field(default=[])


Words = Annotated[
    Filled[_Words], BeforeValidator(lambda v: v if isinstance(v, dict) else {"has": v})
]


class _About(Shape):
    facts: Words | None = None
    former: Words | None = None
    aliases: Names | None = None
    mentions: NonNegativeInt | None = None


class Expected(Shape):
    """The keys of a step that expect something."""

    reply: Words | None = None
    summary: Words | None = None
    entities: Filled[dict[str, Names]] = Field(default={})
    about: Filled[dict[str, Filled[_About]]] = Field(default={})
    reviews: Names | None = None
    claims: Filled[dict[str, Filled[dict[str, Names]]]] = Field(default={})


@dataclass(frozen=True, slots=True)
class Outcome:
    memory: EntityMemory
    reply: str
    summary: str


Look = Callable[[Outcome], list[str]]
Compare = Callable[[list[str]], list[str]]


@dataclass(frozen=True, slots=True)
class Expectation:
    source: Place
    subject: str
    look: Look
    compare: Compare

    def difference(self, outcome: Outcome) -> list[str]:
        """The lines that tell what is wrong; none when it is met."""
        try:
            found = self.look(outcome)
        except InputError as error:
            return [str(error)]
        wrong = self.compare(found)
        if not wrong:
            return []
        lines = "\n".join(found).splitlines()
        return [*wrong, *(["found:", *(f"| {x}" for x in lines)] if lines else ["found nothing"])]


def read_expectations(step: Expected, place: Place, types: Sequence[str]) -> Iterator[Expectation]:
    at = place.at
    if step.reply:
        yield Expectation(at("reply"), "the reply", lambda x: [x.reply], _words(step.reply))
    if step.summary:
        yield Expectation(at("summary"), "the summary", lambda x: [x.summary], _words(step.summary))
    if step.reviews is not None:
        yield Expectation(at("reviews"), "the review queue", _reviews, _exactly(step.reviews))
    for type, names in step.entities.items():
        source, subject = at("entities", type), f"the entities of type {type}"
        if type not in types:
            raise source.error(f"there is no type {type!r}. {suggest(type, types)}")
        yield Expectation(source, subject, partial(_names, type), _exactly(names))
    for name, attributes in step.claims.items():
        for word, values in attributes.items():
            source, look = at("claims", name, word), partial(_values, name, word)
            _check_attribute(word, source)
            yield Expectation(source, f"{name}: {word}", look, _exactly(values))
    for name, about in step.about.items():
        for key, compare in _comparisons(about):
            look = partial(_aspect, name, key)
            yield Expectation(at("about", name, key), f"{name}: {key}", look, compare)


def _comparisons(about: _About) -> Iterator[tuple[str, Compare]]:
    for key, words in (("facts", about.facts), ("former", about.former)):
        if words:
            yield key, _words(words)
    if about.aliases is not None:
        yield "aliases", _exactly(about.aliases)
    if about.mentions is not None:
        yield "mentions", partial(_same_count, about.mentions)


def _check_attribute(word: str, source: Place) -> None:
    """A misspelt one would have no values, and so meet an expectation of none."""
    own = word.removeprefix("former ")
    if own not in ATTRIBUTES and not role_of(own.rpartition(" ")[2]):
        raise source.error(f"{own} is neither a role nor one of {', '.join(ATTRIBUTES)}.")


def _values(name: str, word: str, seen: Outcome) -> list[str]:
    own = word.removeprefix("former ")
    return [
        claim.value
        for claim in claims_of(seen.memory, name)
        if own in (claim.attribute, claim.label) and claim.current == (own == word)
    ]


def _filled(given: object) -> object:
    if given == {}:
        raise ValueError("this expects nothing. Fill it in or leave it out.")
    return given


def _reviews(seen: Outcome) -> list[str]:
    return [review.mention.text for review in seen.memory.reviews()]


def _names(type: str, seen: Outcome) -> list[str]:
    return [_label(entity) for entity in seen.memory.entities() if entity.type == type]


def _label(entity: Entity) -> str:
    if not entity.days:
        return entity.name
    first, last = entity.days
    return str(first) if first == last else f"{first}..{last}"


def _aspect(name: str, key: str, seen: Outcome) -> list[str]:
    if key == "aliases":
        return list(the_entity(seen.memory, name).aliases)
    if key == "mentions":
        mentions = seen.memory.why(the_entity(seen.memory, name).id)
        return [each.text for each in mentions if each.kind != GIVEN]
    facts = seen.memory.facts(subject_id(seen.memory, name), history=True)
    return [fact.text for fact in facts if fact.current == (key == "facts")]


def _same_count(wanted: int, found: list[str]) -> list[str]:
    return [] if len(found) == wanted else [f"expected {wanted}, not {len(found)}"]


def _exactly(wanted: list[str]) -> Compare:
    """These names and no others, in any order."""

    def compare(found: list[str]) -> list[str]:
        missing = [f"missing: {name}" for name in _without(wanted, found)]
        return missing + [f"not expected: {name}" for name in _without(found, wanted)]

    return compare


def _without(names: list[str], others: list[str]) -> Iterator[str]:
    left = Counter(map(_fold, others))
    for name in names:
        left[_fold(name)] -= 1
        if left[_fold(name)] < 0:
            yield name


def _words(words: _Words) -> Compare:
    banned = [phrase for group in words.lacks for phrase in group]
    patterns = [re.compile(each.pattern, re.IGNORECASE | re.MULTILINE) for each in words.matches]

    def compare(found: list[str]) -> list[str]:
        text = "\n".join(found)
        absent = [group for group in words.has if not any(holds(text, each) for each in group)]
        return [
            *(f"missing: {' or '.join(group)}" for group in absent),
            *(f"not expected: {phrase}" for phrase in banned if holds(text, phrase)),
            *(f"no match for: {each.pattern}" for each in patterns if not each.search(text)),
        ]

    return compare


def holds(text: str, phrase: str) -> bool:
    """Whether the phrase is in the text as whole words, so that "no" is not in "Noted"."""
    phrase = _fold(phrase)
    before = r"(?<!\w)" if _needs_a_gap(phrase[0]) else ""
    after = r"(?!\w)" if _needs_a_gap(phrase[-1]) else ""
    return bool(re.search(before + re.escape(phrase) + after, _fold(text)))


def _needs_a_gap(character: str) -> bool:
    """East Asian scripts put no space around a word."""
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"


def _fold(text: str) -> str:
    straight = text.replace("’", "'").replace("“", '"').replace("”", '"')
    return " ".join(unicodedata.normalize("NFC", straight).casefold().split())
