"""Operations that record the user's decisions on who is who."""

import click
from rich.console import RenderableType
from rich.text import Text

from agent.cli import lookup
from agent.cli.display import Hanging, count, quiet, typed
from agent.cli.reading import excerpt
from agent.cli.session import Result, Session, operation, said
from memory import InputError


@operation()
def review(session: Session) -> Result:
    """List the doubtful names that wait for you."""
    memory = session.caught_up()
    waiting = memory.reviews()
    if not waiting:
        return said([], "Nothing waits for review.")
    view: list[RenderableType] = []
    for number, item in enumerate(waiting, 1):
        names = Text(" or ").join(typed(entity.name, entity.type) for entity in item.candidates)
        mention = typed(item.mention.text, item.mention.type)
        view += [
            Hanging(f"{number}. Is ", mention, " the same as ", names, "?", indent=3),
            Hanging("   ", excerpt(memory, item.mention), indent=3),
            Hanging(quiet(f"   {item.reason} ({item.score:.2f})"), indent=3),
        ]
    confirm, reject = session.spelt("confirm NUMBER [NAME]"), session.spelt("reject NUMBER")
    return Result(waiting, [*view, quiet(f"Answer with {confirm} or {reject}.")])


@operation()
@click.argument("number")
@click.argument("name", nargs=-1)
def confirm(session: Session, number: str, name: tuple[str, ...]) -> Result:
    """Say yes to a review; NAME picks a candidate."""
    memory = session.caught_up()
    item = lookup.review(memory, number)
    chosen = list(item.candidates)
    if name:
        named = {entity.id for entity in lookup.entities(memory, name)}
        chosen = [entity for entity in chosen if entity.id in named]
    if len(chosen) != 1:
        choices = " or ".join(entity.name for entity in item.candidates)
        raise InputError(f"Say which is meant, after the number: {choices}.")
    memory.review(item.id, confirm=True, entity_id=chosen[0].id)
    entity = memory.entity(chosen[0].id)
    return said(entity, f"{item.mention.text} is {entity.name}.")


@operation()
@click.argument("number")
def reject(session: Session, number: str) -> Result:
    """Say no to a review, for good."""
    memory = session.caught_up()
    item = lookup.review(memory, number)
    memory.review(item.id, confirm=False)
    others = " or ".join(entity.name for entity in item.candidates)
    return said({"rejected": item.id}, f"{item.mention.text} is not {others}.")


@operation()
@click.argument("type")
@click.argument("name", nargs=-1, required=True)
@click.option("--alias", "aliases", multiple=True, help="Another name for it. May be repeated.")
def declare(session: Session, type: str, name: tuple[str, ...], aliases: tuple[str, ...]) -> Result:
    """Add an entity that no message has named."""
    entity = session.caught_up().add_entity(" ".join(name), type, aliases)
    return said(entity, f"Declared {entity.name} ({entity.type}).")


@operation()
@click.argument("names", nargs=-1, required=True, metavar="KEEP OTHER")
def merge(session: Session, names: tuple[str, ...]) -> Result:
    """Make two entities one."""
    memory = session.caught_up()
    keep, rest = lookup.leading_entity(memory, names)
    other = lookup.entity(memory, rest)
    merged = memory.merge(keep.id, other.id)
    return said(merged, f"Merged {other.name} into {keep.name}.")


@operation()
@click.argument("words", nargs=-1, required=True, metavar="NAME NUMBER...")
def split(session: Session, words: tuple[str, ...]) -> Result:
    """Move mentions to an entity of their own.

    The numbers are those that `why NAME` lists.
    """
    memory = session.caught_up()
    if len(words) < 2 or not words[-1].isdecimal():
        raise InputError(f"Give a name, then numbers from {session.spelt('why NAME')}.")
    entity, numbers = lookup.leading_entity(memory, words)
    mentions = {str(number): mention for number, mention in enumerate(memory.why(entity.id), 1)}
    if wrong := [number for number in numbers if number not in mentions]:
        raise InputError(f"{entity.name} has mentions 1 to {len(mentions)}, and no {wrong[0]}.")
    moved = [mentions[number] for number in dict.fromkeys(numbers)]
    new = memory.split(entity.id, moved)
    return said(new, f"Split {new.name or count(len(moved), 'mention')} from {entity.name}.")


@operation()
@click.argument("names", nargs=-1, required=True, metavar="NAME NEW")
def rename(session: Session, names: tuple[str, ...]) -> Result:
    """Choose the name that an entity goes by."""
    memory = session.caught_up()
    entity, rest = lookup.leading_entity(memory, names)
    renamed = memory.rename(entity.id, " ".join(rest))
    return said(renamed, f"Renamed {entity.name} to {renamed.name}.")


@operation()
@click.argument("name", nargs=-1, required=True)
@click.argument("type")
def retype(session: Session, name: tuple[str, ...], type: str) -> Result:
    """Correct an entity's type."""
    memory = session.caught_up()
    entity = memory.retype(lookup.entity(memory, name).id, type)
    return said(entity, f"{entity.name} now has the type {entity.type}.")


@operation()
def undo(session: Session) -> Result:
    """Take back your latest decision."""
    kind = session.caught_up().undo()
    return said({"undone": kind}, f"Took back the latest decision ({kind}).")
