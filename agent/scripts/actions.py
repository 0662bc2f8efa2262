"""The user's decisions, as steps of a script."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from memory import Claim, Entity, EntityMemory, InputError, Review
from memory.files.yaml_files import Place
from memory.schema.claims import ATTRIBUTES, ROLE
from memory.schema.links import SELF


@dataclass(frozen=True, slots=True)
class Action:
    perform: Callable[..., object]
    arguments: tuple[str, ...]

    def apply(self, memory: EntityMemory) -> None:
        self.perform(memory, *self.arguments)


def the_entity(memory: EntityMemory, name: str) -> Entity:
    found = memory.find(name)
    if len(found) > 1:
        raise InputError(f"{name!r} fits several: {', '.join(each.name for each in found)}.")
    if not found:
        known = ", ".join(each.name for each in memory.entities()) or "nothing"
        raise InputError(f"Nothing is called {name!r}. The memory holds: {known}.")
    return found[0]


def _the_review(memory: EntityMemory, name: str) -> Review:
    reviews = memory.reviews()
    for review in reviews:
        if review.mention.text.casefold() == name.casefold():
            return review
    waiting = ", ".join(review.mention.text for review in reviews) or "nothing"
    raise InputError(f"{name!r} does not wait for review. The queue holds: {waiting}.")


def _confirm(memory: EntityMemory, mention: str, name: str) -> None:
    review = _the_review(memory, mention)
    memory.review(review.id, confirm=True, entity_id=the_entity(memory, name).id)


def _reject(memory: EntityMemory, mention: str) -> None:
    memory.review(_the_review(memory, mention).id, confirm=False)


def _merge(memory: EntityMemory, keep: str, other: str) -> None:
    memory.merge(the_entity(memory, keep).id, the_entity(memory, other).id)


def _split(memory: EntityMemory, name: str, form: str) -> None:
    entity = the_entity(memory, name)
    mentions = [each for each in memory.why(entity.id) if each.text.casefold() == form.casefold()]
    if not mentions:
        raise InputError(f"{entity.name} was never mentioned as {form!r}.")
    memory.split(entity.id, mentions)


def _rename(memory: EntityMemory, name: str, new_name: str) -> None:
    memory.rename(the_entity(memory, name).id, new_name)


def _retype(memory: EntityMemory, name: str, type: str) -> None:
    memory.retype(the_entity(memory, name).id, type)


def subject_id(memory: EntityMemory, name: str) -> str:
    return SELF if name.casefold() == SELF else the_entity(memory, name).id


def _state(memory: EntityMemory, name: str, word: str, value: str) -> None:
    attribute, label = (word, "") if word in ATTRIBUTES else (ROLE, word)
    memory.state(subject_id(memory, name), attribute, value, label)


def _retract(memory: EntityMemory, name: str, word: str, value: str) -> None:
    own = claims_of(memory, name)
    for claim in own:
        if word in (claim.attribute, claim.label) and claim.value.casefold() == value.casefold():
            return memory.retract(claim.id)
    known = ", ".join(f"{claim.label or claim.attribute} {claim.value}" for claim in own)
    raise InputError(f"{name} has no {word} {value}. The memory holds: {known or 'nothing'}.")


def claims_of(memory: EntityMemory, name: str) -> list[Claim]:
    """Those of which this is the subject, current and former."""
    id = subject_id(memory, name)
    return [claim for claim in memory.claims(id, history=True) if (claim.subject_id or SELF) == id]


def _dismiss(memory: EntityMemory, name: str) -> None:
    memory.dismiss(the_entity(memory, name).id)


def _forget(memory: EntityMemory, name: str) -> None:
    memory.forget(the_entity(memory, name).id)


def _forget_message(memory: EntityMemory, words: str) -> None:
    found = [
        message
        for message in memory.messages()
        if message.role == "user" and words.casefold() in message.text.casefold()
    ]
    if len(found) != 1:
        raise InputError(f"{len(found)} messages hold {words!r}. Quote words of just one.")
    memory.forget_message(found[0].id)


# Each step's key, what it does, and what its arguments are called.
ACTIONS: dict[str, tuple[Callable[..., object], tuple[str, ...]]] = {
    "declare": (EntityMemory.add_entity, ("NAME", "TYPE")),
    "confirm": (_confirm, ("MENTION", "NAME")),
    "reject": (_reject, ("MENTION",)),
    "merge": (_merge, ("KEEP", "OTHER")),
    "split": (_split, ("NAME", "FORM")),
    "rename": (_rename, ("NAME", "NEW NAME")),
    "retype": (_retype, ("NAME", "TYPE")),
    "state": (_state, ("NAME", "ATTRIBUTE", "VALUE")),
    "retract": (_retract, ("NAME", "ATTRIBUTE", "VALUE")),
    "dismiss": (_dismiss, ("NAME",)),
    "forget": (_forget, ("NAME",)),
    "forget_message": (_forget_message, ("WORDS",)),
    "undo": (EntityMemory.undo, ()),
    "rebuild": (EntityMemory.rebuild, ()),
}


def read_action(given: Mapping[str, list[str]], place: Place) -> Action | None:
    for key, (perform, parameters) in ACTIONS.items():
        if key in given:
            if len(given[key]) != len(parameters):
                raise place.at(key).error(f"write this as {key}: [{', '.join(parameters)}].")
            return Action(perform, tuple(given[key]))
    return None
