"""Turn what the user typed into the entity, message or review that they mean."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import TypeVar

from agent.cli.display import short
from memory import Entity, EntityMemory, InputError, Message, Review

SHORTEST_ID = 6
T = TypeVar("T", Entity, Message, Review)


def entities(memory: EntityMemory, words: Sequence[str]) -> list[Entity]:
    name = " ".join(words)
    found = _matches(memory, name)
    if not found:
        near = get_close_matches(name, [entity.name for entity in memory.entities()], 1)
        hint = f'Did you mean "{near[0]}"?' if near else "Give a name, an alias, a role or an id."
        raise InputError(f'Nothing is known as "{name}". {hint}')
    return found


def entity(memory: EntityMemory, words: Sequence[str]) -> Entity:
    found = entities(memory, words)
    if len(found) > 1:
        choices = " or ".join(f"{e.name} ({e.type}, {short(e.id)})" for e in found)
        raise InputError(f'"{" ".join(words)}" could be {choices}. Give the full name or the id.')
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
