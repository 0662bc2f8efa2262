"""Turn what the user typed into the entity, claim, message or review that they mean."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import TypeVar

from agent.claims import wording
from agent.cli.display import short
from memory import Claim, Entity, EntityMemory, InputError, Message, Review
from memory.lang.stems import words_of
from memory.schema.claims import NAME
from memory.schema.links import SELF

SHORTEST_ID = 6
LATEST = 50  # how far back to look for the user's latest message
MOST_CHOICES = 5
FIRST_PERSON = ("me", "my", "i", "myself")
T = TypeVar("T", Claim, Entity, Message, Review)


class Unknown(InputError):
    """Nothing fits, as against several."""


def entities(memory: EntityMemory, words: Sequence[str]) -> list[Entity]:
    name = " ".join(words)
    found = _matches(memory, name)
    if not found:
        near = get_close_matches(name, [entity.name for entity in memory.entities()], 1)
        hint = f'Did you mean "{near[0]}"?' if near else "Give a name, an alias, a role or an id."
        raise Unknown(f'Nothing is known as "{name}". {hint}')
    return found


def entity(memory: EntityMemory, words: Sequence[str]) -> Entity:
    found = entities(memory, words)
    if len(found) > 1:
        choices = " or ".join(f"{e.name} ({e.type}, {short(e.id)})" for e in found)
        raise InputError(f'"{" ".join(words)}" could be {choices}. Give the full name or the id.')
    return found[0]


def is_user(memory: EntityMemory, words: Sequence[str]) -> bool:
    """Whether it is "me", or the user's name and nobody else's."""
    name = " ".join(words).casefold()
    if name in FIRST_PERSON:
        return True
    own = (claim.value.casefold() for claim in memory.claims(SELF) if claim.attribute == NAME)
    return any(name in (each, each.split()[0]) for each in own) and not memory.find(name)


def subject_id(memory: EntityMemory, words: Sequence[str]) -> str:
    """The user, an entity, or somebody never named of whom there are claims: "my mom"."""
    if is_user(memory, words):
        return SELF
    try:
        return entity(memory, words).id
    except Unknown:
        if id := unnamed_id(memory, words):
            return id
        raise


def unnamed_id(memory: EntityMemory, words: Sequence[str]) -> str | None:
    name = " ".join(words).casefold()
    known = memory.claims(history=True)
    return next((claim.subject_id for claim in known if claim.subject.casefold() == name), None)


def claims(memory: EntityMemory, words: Sequence[str]) -> list[Claim]:
    """The one with this id, or those that hold all of the words. The current ones come first."""
    text, known = " ".join(words), memory.claims(history=True)
    if by_id := _by_prefix(known, text):
        return by_id
    wanted = {"your" if word in FIRST_PERSON else word for word in words_of(text)} - {"s"}
    found = [claim for claim in known if wanted and wanted <= set(words_of(wording(claim)))]
    return [claim for claim in found if claim.current] or found


def claim(memory: EntityMemory, words: Sequence[str]) -> Claim:
    text, found = " ".join(words), claims(memory, words)
    if not found:
        raise Unknown(f'No claim fits "{text}". Give an id or words from the list of claims.')
    if len(found) > 1:
        choices = " or ".join(f"{each.id} ({wording(each)})" for each in found[:MOST_CHOICES])
        more = " or others" if len(found) > MOST_CHOICES else ""
        raise InputError(f'"{text}" could be {choices}{more}. Give the id.')
    return found[0]


def leading_entity(memory: EntityMemory, words: Sequence[str]) -> tuple[Entity, Sequence[str]]:
    """The entity that the longest run of first words names, and the words that are left."""
    if len(words) < 2:
        raise InputError("Give two names, one after the other.")
    cuts = range(len(words) - 1, 0, -1)
    cut = next((cut for cut in cuts if _matches(memory, " ".join(words[:cut]))), 1)
    return entity(memory, words[:cut]), words[cut:]


def message(memory: EntityMemory, id: str) -> Message:
    try:
        return memory.message(id)
    except InputError:
        found = _by_prefix(memory.messages(), id)
        if len(found) != 1:
            raise
        return found[0]


def latest(memory: EntityMemory, thread: str) -> Message:
    own = [message for message in memory.messages(thread, limit=LATEST) if message.role == "user"]
    if not own:
        raise InputError("This thread has no messages yet. Give a name or an id.")
    return own[-1]


def review(memory: EntityMemory, number_or_id: str) -> Review:
    waiting = memory.reviews()
    found = [
        review
        for number, review in enumerate(waiting, 1)
        if number_or_id in (str(number), review.id)
    ] or _by_prefix(waiting, number_or_id)
    if len(found) != 1:
        raise InputError(f"There is no review {number_or_id}. Give a number from the review list.")
    return found[0]


def _matches(memory: EntityMemory, name: str) -> list[Entity]:
    return memory.find(name) or _by_prefix(memory.entities(), name)


def _by_prefix(records: Sequence[T], start: str) -> list[T]:
    return [r for r in records if len(start) >= SHORTEST_ID and r.id.startswith(start)]
