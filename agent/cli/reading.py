"""Operations that look at the memory."""

from collections.abc import Sequence

import click
from rich.console import RenderableType
from rich.text import Text

from agent.cli import lookup
from agent.cli.claiming import claim_table, explained
from agent.cli.display import Columns, count, plain, quiet, short, typed
from agent.cli.session import NO, OK, Result, Session, operation, said
from agent.prompt import build_prompt
from memory import Entity, EntityMemory, Fact, InputError, Mention
from memory.schema.claims import NAME
from memory.schema.inputs import checked_label
from memory.schema.links import SELF
from memory.schema.spans import PERSON

TYPE_ORDER = {"person": 0, "pet": 1, "place": 2, "organization": 3, "date": 5}
PLURALS = {"people": "person", "cities": "city", "countries": "country"}


@operation()
@click.argument("type", required=False)
def entities(session: Session, type: str | None) -> Result:
    """List what is remembered, or one type of it."""
    found = session.caught_up().entities()
    if type:
        word = type.lower()
        meant = {word, PLURALS.get(word), word.removesuffix("s")} - {None}
        found = [entity for entity in found if {entity.type, entity.kind} & meant]
    if not found:
        return said([], f"Nothing of the type {type}." if type else "Nothing is remembered yet.")
    found.sort(key=lambda entity: (TYPE_ORDER.get(entity.type, 4), entity.type))
    rows = [
        (
            Text.assemble(typed(e.name, e.type), quiet(f" ({also})" if (also := _also(e)) else "")),
            e.kind or e.type,
            str(e.mention_count),
            quiet(short(e.id)),
        )
        for e in found
    ]
    return Result(found, [Columns(rows, ("Name", "Type", "Seen", "Id"))])


@operation()
@click.argument("name", nargs=-1, required=True)
def show(session: Session, name: tuple[str, ...]) -> Result:
    """Show an entity's aliases, claims, facts and sources.

    `show me` shows what is known of you.
    """
    memory = session.caught_up()
    data: list[object] = []
    view: list[RenderableType] = []
    for entity in _shown_as(memory, name):
        facts, claims = memory.facts(entity.id, history=True), memory.claims(entity.id, True)
        relations = memory.relations(entity.id)
        data.append({"entity": entity, "facts": facts, "relations": relations, "claims": claims})
        view += [""] if view else []
        view.append(_heading(entity))
        if also := _also(entity):
            view.append(plain(f"Also called {also}"))
        if claims:
            view += ["", claim_table(memory, sorted(claims, key=lambda claim: not claim.current))]
        for title, current in (("Current", True), ("Former", False)):
            if chosen := [fact for fact in facts if fact.current == current]:
                view += ["", _facts(memory, chosen, title)]
        if not (claims or facts):
            view.append(quiet("Nothing is known yet."))
    return Result(data, view)


def _shown_as(memory: EntityMemory, name: Sequence[str]) -> list[Entity]:
    if lookup.is_user(memory, name):
        names = (claim.value for claim in memory.claims(SELF) if claim.attribute == NAME)
        return [Entity(SELF, "you", next(names, "You"), ())]
    try:
        return lookup.entities(memory, name)
    except lookup.Unknown:
        if id := lookup.unnamed_id(memory, name):
            return [Entity(id, PERSON, "", ())]
        raise


@operation(free_text=True)
@click.argument("question", nargs=-1, required=True)
def ask(session: Session, question: tuple[str, ...]) -> Result:
    """Answer from the memory, with no language model."""
    answer = session.caught_up().ask(" ".join(question), thread=session.thread)
    return said(answer, answer.text, OK if answer.known else NO)


@operation(free_text=True)
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=10, help="How many to list.")
def search(session: Session, words: tuple[str, ...], limit: int) -> Result:
    """Search what was said, by meaning and keyword."""
    memory = session.caught_up()
    if not (facts := memory.search(" ".join(words), limit=limit)):
        return said([], "No match.", NO)
    return Result(facts, [_facts(memory, facts, "Best first")])


@operation()
@click.option("--limit", type=click.IntRange(1), default=20, help="How many to list.")
def messages(session: Session, limit: int) -> Result:
    """List the thread's latest messages, with their ids."""
    found = session.memory.messages(session.thread, limit=limit)
    rows = [
        (quiet(short(m.id)), quiet(m.speaker or m.role), quiet(f"{m.at:%Y-%m-%d %H:%M}"), m.text)
        for m in found
    ]
    return Result(found, [Columns(rows)]) if rows else said([], "This thread has no messages.")


@operation(free_text=True)
@click.argument("message", nargs=-1)
def context(session: Session, message: tuple[str, ...]) -> Result:
    """Show exactly what the model was given.

    With MESSAGE, and outside a chat, it shows what the model would be given now.
    """
    prompt = session.last_turn.prompt if session.last_turn else []
    if message or not prompt:
        text, memory = " ".join(message), session.caught_up()
        prompt = build_prompt(memory, text, session.thread, None, session.history)
        prompt = prompt if message else prompt[:-1]
    view = [line for part in prompt for line in (quiet(f"[{part.role}]"), plain(part.text))]
    return Result([part._asdict() for part in prompt], view)


@operation()
@click.argument("name", nargs=-1)
@click.option("--message", metavar="ID", help="Explain this message's mentions.")
def why(session: Session, name: tuple[str, ...], message: str | None) -> Result:
    """Explain a claim, or why mentions were linked.

    NAME is an entity, or a claim's id or words such as "my home". Without it, this explains the
    thread's latest message.
    """
    memory = session.caught_up()
    if name:
        if lookup.is_user(memory, name):
            raise InputError(f"Name a claim, as in {session.spelt('why my home')}.")
        try:
            entity = lookup.entity(memory, name)
        except lookup.Unknown:
            if not lookup.claims(memory, name):
                raise
            return explained(memory, lookup.claim(memory, name))
        title, mentions = _heading(entity), memory.why(entity.id)
    else:
        thread = session.thread
        chosen = lookup.message(memory, message) if message else lookup.latest(memory, thread)
        title, mentions = plain(chosen.text, "bold"), memory.mentions(chosen.id)
    rows = [
        (
            quiet(str(number)),
            excerpt(memory, mention) if name else _link(memory, mention),
            f"{mention.action} ({mention.score:.2f}): {mention.reason}",
        )
        for number, mention in enumerate(mentions, 1)
    ]
    return Result(mentions, [title, Columns(rows) if rows else quiet("No mentions.")])


@operation()
@click.argument("name", nargs=-1)
def thread(session: Session, name: tuple[str, ...]) -> Result:
    """List the threads, or go on in the thread NAME."""
    if name:
        if not session.chatting:
            raise InputError("A thread is chosen for each command. Use --thread NAME.")
        session.thread = checked_label("thread", " ".join(name))
        return said({"thread": session.thread}, f"Now in the thread {session.thread}.")
    threads = session.memory.threads()
    listed = dict.fromkeys([*threads, session.thread])
    view = [plain(f"* {t}", "bold") if t == session.thread else plain(f"  {t}") for t in listed]
    return Result({"thread": session.thread, "threads": threads}, view)


def excerpt(memory: EntityMemory, mention: Mention, reach: int = 30) -> Text:
    """The mention among the words around it."""
    try:
        text = memory.message(mention.message_id).text.replace("\n", " ")
    except InputError:  # a declaration or a renaming has no message
        return typed(mention.text, mention.type)
    before, after = text[: max(mention.start, 0)], text[max(mention.end, 0) :]
    if len(before) > reach:
        before = "…" + before[-reach:].split(" ", 1)[-1]
    if len(after) > reach:
        after = after[:reach].rsplit(" ", 1)[0] + "…"
    return Text.assemble(plain(before.lstrip()), typed(mention.text, mention.type), plain(after))


def _link(memory: EntityMemory, mention: Mention) -> Text:
    name = memory.entity(mention.entity_id).name if mention.entity_id else ""
    target = f" → {name}" if name not in ("", mention.text) else ""
    return Text.assemble(typed(mention.text, mention.type), plain(target))


def _also(entity: Entity) -> str:
    return ", ".join(alias for alias in entity.aliases if alias not in entity.name)


def _heading(entity: Entity) -> Text:
    details = f"  {entity.kind or entity.type}, {count(entity.mention_count, 'mention')}"
    name = typed(entity.name or "(not named yet)", entity.type)
    name.stylize("bold")
    if not entity.mention_count and (entity.id == SELF or not entity.name):
        return name
    return Text.assemble(name, quiet(f"{details}, id {short(entity.id)}"))


def _facts(memory: EntityMemory, facts: Sequence[Fact], title: str) -> RenderableType:
    from memory.integrations.lookups import voice_notes

    rows = [
        (_fact_text(memory, fact, voice), quiet(str(fact.at.date())), quiet(short(fact.message_id)))
        for fact, voice in zip(facts, voice_notes(memory, facts), strict=True)
    ]
    return Columns(rows, (title, "Said", "Message"))


def _fact_text(memory: EntityMemory, fact: Fact, voice: str) -> Text:
    source = memory.message(fact.message_id)
    speaker = "the assistant" if source.role == "assistant" else source.speaker
    until = f"until {fact.until.date()}" if fact.until else "no longer so"
    notes = "; ".join(filter(None, [voice, "" if fact.current else until]))
    return Text.assemble(
        quiet(f"{speaker}: " if speaker else ""),
        plain(fact.text),
        quiet(f" ({notes})" if notes else ""),
    )
