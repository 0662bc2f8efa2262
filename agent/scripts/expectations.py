"""What a step can expect, and how a difference is told."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from agent.scripts.actions import claims_of, subject_id, the_entity
from memory import Entity, EntityMemory, InputError
from memory.files.readers.yaml_values import Value
from memory.lang.roles import role_of
from memory.schema.claims import ATTRIBUTES
from memory.schema.spans import GIVEN

KEYS = ("reply", "summary", "entities", "about", "reviews", "claims")


@dataclass(frozen=True, slots=True)
class Outcome:
    memory: EntityMemory
    reply: str
    summary: str


Look = Callable[[Outcome], list[str]]
Compare = Callable[[list[str]], list[str]]


@dataclass(frozen=True, slots=True)
class Expectation:
    source: Value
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


def read_expectations(fields: Mapping[str, Value], types: Sequence[str]) -> Iterator[Expectation]:
    for key, value in fields.items():
        if key == "reply":
            yield Expectation(value, "the reply", lambda seen: [seen.reply], _words(value))
        elif key == "summary":
            yield Expectation(value, "the summary", lambda seen: [seen.summary], _words(value))
        elif key == "reviews":
            yield Expectation(value, "the review queue", _reviews, _exactly(value))
        elif key == "entities":
            for type, names in _filled(value, types).items():
                subject = f"the entities of type {type}"
                yield Expectation(names, subject, partial(_names, type), _exactly(names))
        elif key == "claims":
            for name, attributes in _filled(value, None).items():
                for word, values in _filled(attributes, None).items():
                    _check_attribute(word, values)
                    look = partial(_values, name, word)
                    yield Expectation(values, f"{name}: {word}", look, _exactly(values))
        elif key == "about":
            for name, aspects in _filled(value, None).items():
                yield from _about(name, aspects)


def _about(name: str, value: Value) -> Iterator[Expectation]:
    for key, wanted in _filled(value, ("facts", "former", "aliases", "mentions")).items():
        if key == "aliases":
            compare = _exactly(wanted)
        elif key == "mentions":
            compare = partial(_same_count, wanted.count())
        else:
            compare = _words(wanted)
        yield Expectation(wanted, f"{name}: {key}", partial(_aspect, name, key), compare)


def _check_attribute(word: str, value: Value) -> None:
    """A misspelt one would have no values, and so meet an expectation of none."""
    own = word.removeprefix("former ")
    if own not in ATTRIBUTES and not role_of(own.rpartition(" ")[2]):
        raise value.error(f"{own} is neither a role nor one of {', '.join(ATTRIBUTES)}.")


def _values(name: str, word: str, seen: Outcome) -> list[str]:
    own = word.removeprefix("former ")
    return [
        claim.value
        for claim in claims_of(seen.memory, name)
        if own in (claim.attribute, claim.label) and claim.current == (own == word)
    ]


def _filled(value: Value, known: Sequence[str] | None) -> dict[str, Value]:
    if not (fields := value.fields(known)):
        raise value.error(f"{value.name} expects nothing. Fill it in or leave it out.")
    return fields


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


def _exactly(value: Value) -> Compare:
    """These names and no others, in any order."""
    wanted = value.texts()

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


def _words(value: Value) -> Compare:
    is_short = not isinstance(value.content, dict)
    fields = {"has": value} if is_short else _filled(value, ("has", "lacks", "matches"))
    for part in fields.values():
        if not part.items() or not all(item.items() for item in part.items()):
            raise part.error(f"{part.name} has an empty list, which checks nothing. Fill it in.")
    has, lacks, matches = (
        fields[k].items() if k in fields else [] for k in ("has", "lacks", "matches")
    )
    needed = [item.texts() for item in has]
    banned = [phrase for item in lacks for phrase in item.texts()]
    patterns = [_pattern(item) for item in matches]

    def compare(found: list[str]) -> list[str]:
        text = "\n".join(found)
        absent = [group for group in needed if not any(holds(text, phrase) for phrase in group)]
        return [
            *(f"missing: {' or '.join(group)}" for group in absent),
            *(f"not expected: {phrase}" for phrase in banned if holds(text, phrase)),
            *(f"no match for: {each.pattern}" for each in patterns if not each.search(text)),
        ]

    return compare


def _pattern(value: Value) -> re.Pattern[str]:
    try:
        return re.compile(value.text(), re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise value.error(f"{value.text()!r} is not a regular expression: {error}.") from error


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
