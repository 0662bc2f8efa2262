"""Operations on claims: what the memory states about the user and about others."""

from collections.abc import Sequence

import click
from rich.console import RenderableType
from rich.text import Text

from agent.claims import Source, sources, topic, wording
from agent.cli import lookup
from agent.cli.display import Columns, plain, quiet, short
from agent.cli.session import Result, Session, operation, said
from memory import Claim, EntityMemory, InputError
from memory.lang import roles
from memory.schema.claims import ATTRIBUTES, MODEL, READER, ROLE, USER

AUTHORS = {READER: "read from your words", USER: "stated by you", MODEL: "read by a language model"}
STANCES = {"holds": "told", "new": "told as new", "past": "told as past", "ends": "ended by"}


@operation()
@click.argument("name", nargs=-1)
@click.option("--all", "history", is_flag=True, help="Also list those that no longer hold.")
def claims(session: Session, name: tuple[str, ...], history: bool) -> Result:
    """List what is held true, of everybody or of NAME.

    `claims me` lists your own.
    """
    memory = session.caught_up()
    found = memory.claims(lookup.subject_id(memory, name) if name else None, history)
    if not found:
        return said([], f"No claims. You can make one with {session.spelt('state')}.")
    found.sort(key=lambda claim: (claim.subject_id is not None, claim.subject, not claim.current))
    return Result(found, [claim_table(memory, found)])


@operation(free_text=True)
@click.argument("words", nargs=-1, required=True, metavar="NAME ATTRIBUTE VALUE")
@click.option("--label", default="", metavar="WORD", help="The word for a role that is not known.")
def state(session: Session, words: tuple[str, ...], label: str) -> Result:
    """Say what is true; it outranks what was read.

    \b
    state me home Bend
    state Imogen job vet
    state me sister Imogen
    state me role Noor --label "climbing buddy"
    """
    memory = session.caught_up()
    subject_id, word, value = _statement(memory, words)
    attribute, label = (word, label) if word in ATTRIBUTES else (ROLE, word)
    if attribute == ROLE and not label:
        raise InputError('A role needs its word, as in "me sister Imogen", or --label WORD.')
    before = memory.claims(subject_id)
    claim = memory.state(subject_id, attribute, value, label)
    held = {each.id for each in memory.claims(subject_id)}
    ended = [quiet(f"No longer {wording(each)}") for each in before if each.id not in held]
    return Result(claim, [plain(f"Stated {wording(claim)}"), *ended])


@operation()
@click.argument("claim", nargs=-1, required=True)
def retract(session: Session, claim: tuple[str, ...]) -> Result:
    """Say that a claim never held; its text stays.

    CLAIM is an id from `claims`, or words of it, such as "my home" or "Noor Halvex".
    """
    memory = session.caught_up()
    wrong = lookup.claim(memory, claim)
    before = {each.id for each in memory.claims()}
    memory.retract(wrong.id)
    back = [quiet(f"Again {wording(each)}") for each in memory.claims() if each.id not in before]
    return Result({"retracted": wrong.id}, [plain(f"Retracted {wording(wrong)}"), *back])


@operation()
@click.argument("name", nargs=-1, required=True)
def dismiss(session: Session, name: tuple[str, ...]) -> Result:
    """Say that something is no name; its text stays."""
    memory = session.caught_up()
    entity = lookup.entity(memory, name)
    memory.dismiss(entity.id)
    return said({"dismissed": entity.id}, f"{entity.name} is no longer taken for a name.")


def claim_table(memory: EntityMemory, listed: Sequence[Claim]) -> RenderableType:
    rows = [(claim_text(claim), _source(memory, claim), quiet(claim.id)) for claim in listed]
    return Columns(rows, ("Claim", "Source", "Id"))


def claim_text(claim: Claim) -> Text:
    until = f" (until {claim.until.date()})" if claim.until else ""
    return Text.assemble(plain(f"{topic(claim)}: "), plain(claim.value, "bold"), quiet(until))


def explained(memory: EntityMemory, claim: Claim) -> Result:
    found = sources(memory, claim)
    origin = f"{AUTHORS.get(claim.author, claim.author)}, confidence {claim.confidence:.2f}"
    rows = [
        (
            quiet(str(each.at.date())),
            Text.assemble(STANCES.get(each.stance, each.stance), _by_model(each)),
            _words(each),
            quiet(short(each.message_id)),
        )
        for each in found
    ]
    heading = quiet(f"Claim {claim.id}, {origin}")
    return Result({"claim": claim, "sources": found}, [claim_text(claim), heading, Columns(rows)])


def _source(memory: EntityMemory, claim: Claim) -> Text:
    source = next((s for s in sources(memory, claim) if s.message_id == claim.message_id), None)
    if source is None:
        return Text()
    by = " (model)" if claim.author == MODEL else ""
    return Text.assemble(quiet(f"{source.at.date()}{by} "), _words(source))


def _by_model(source: Source) -> Text:
    return quiet(f" (model {source.model})" if source.model else "")


def _words(source: Source) -> Text:
    return plain(f'"{source.text}"') if source.text else quiet(AUTHORS.get(source.author, ""))


def _statement(memory: EntityMemory, words: Sequence[str]) -> tuple[str, str, str]:
    """The subject's id, the attribute or role, and the value.

    In "my sister home Leipzig" the attribute wins, and in "me job teacher trainer" too.
    """
    lower = [word.lower() for word in words]
    inner = range(1, len(words) - 1)
    cuts = [(at, 1) for at in inner if lower[at] in ATTRIBUTES][:1]
    cuts += [
        (at, length)
        for at in reversed(inner)
        for length in (2, 1)
        if at + length < len(words) and roles.role_of(" ".join(lower[at : at + length]))
    ]
    failure = None
    for at, length in cuts:
        try:
            subject_id = lookup.subject_id(memory, words[:at])
        except InputError as error:
            failure = failure or error
        else:
            return subject_id, " ".join(lower[at : at + length]), " ".join(words[at + length :])
    named = ", ".join(attribute for attribute in ATTRIBUTES if attribute != ROLE)
    raise failure or InputError(
        f'Give a name, an attribute and a value, as in "me home Bend". The attribute is a role, '
        f"such as sister, or one of {named}."
    )
