"""Operations that take words out of the log for good."""

from collections import Counter

import click
from rich.console import RenderableType

from agent.cli import lookup
from agent.cli.display import Hanging, console, count, plain, quiet, short
from agent.cli.session import NO, Result, Session, operation, said
from agent.corrections import KEPT, Target, entity_target, message_target, topic_target
from memory import InputError

WARNING = "This can't be undone. Go on?"


@operation()
@click.argument("name", nargs=-1)
@click.option("--message", metavar="ID", help="Forget one message.")
@click.option("--everything", is_flag=True, help="Forget all that this user has said.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask first.")
@click.option("--about", is_flag=True, help='NAME is a topic, such as "my salary".')
@click.option("--sure-only", is_flag=True, help="Keep what is only likely to be about NAME.")
def forget(
    session: Session,
    name: tuple[str, ...],
    message: str | None,
    everything: bool,
    dry_run: bool,
    yes: bool,
    about: bool,
    sure_only: bool,
) -> Result:
    """Erase an entity, a topic, a message or everything.

    It shows what will go and asks first. A forget can't be undone.
    """
    if [bool(name), message is not None, everything].count(True) != 1:
        raise InputError("Say what to forget: a name, --about TOPIC, --message ID or --everything.")
    if everything:
        return _forget_user(session, dry_run, yes)
    what, target = _target(session, name, message, about)
    chosen = [] if sure_only else list(target.likely)
    if dry_run:
        data = _erased(target, target.erase(chosen, True), done=False)
        return Result(data, _preview(what, target, sure_only))
    if not yes:
        console(stderr=True).print(*_preview(what, target, sure_only), sep="\n")
        chosen = _choose(session, target) if chosen else chosen
        if not (target.sure or chosen) or not session.confirm(WARNING):
            return said(_erased(target, target.erase(chosen, True), done=False), KEPT, NO)
    session.drop_text()
    gone = target.erase(chosen, False)
    view: list[RenderableType] = [plain(f"Forgot {count(len(gone), 'sentence')}.")]
    if yes and target.likely:  # nobody has seen these yet
        verb = "Kept" if sure_only else "Among them"
        view += [plain(f"{verb}, as likely matches:"), *_numbered(target)]
    return Result(_erased(target, gone, done=True), view)


@operation(free_text=True)
@click.argument("id")
@click.argument("text", nargs=-1, required=True)
def edit(session: Session, id: str, text: tuple[str, ...]) -> Result:
    """Replace a message, and all that came of it.

    ID is one that `messages` lists, or "last". The old text is erased.
    """
    memory = session.caught_up()
    is_last = id.lower() == "last"
    old = lookup.latest(memory, session.thread) if is_last else lookup.message(memory, id)
    session.drop_text()
    memory.edit(old.id, " ".join(text))
    return said(memory.message(old.id), f"Replaced message {short(old.id)}.")


def _target(
    session: Session, name: tuple[str, ...], message: str | None, about: bool
) -> tuple[str, Target]:
    memory, words = session.caught_up(), " ".join(name)
    if message is not None:
        return "this message", message_target(memory, lookup.message(memory, message).id)
    if about:
        target = topic_target(memory, words)
        if not target.likely:
            raise InputError(f'Nothing was said about "{words}". Try search, or other words.')
        return words, target
    if lookup.is_user(memory, name):
        raise InputError("That is you. Use --everything, or --about for one topic.")
    try:
        entity = lookup.entity(memory, name)
    except lookup.Unknown as error:
        raise InputError(f"{error} For a topic, add --about.") from error
    return entity.name or words, entity_target(memory, entity.id)


def _preview(what: str, target: Target, sure_only: bool) -> list[RenderableType]:
    view: list[RenderableType] = []
    if target.sure or not target.likely:
        view.append(plain(f"Forgetting {what} erases {count(len(target.sure), 'sentence')}."))
    for line, times in Counter(target.sure).items():
        repeats = quiet(f" ({times} times)" if times > 1 else "")
        view.append(Hanging(plain(f"  - {line}"), repeats, indent=4))
    if target.likely:
        ending = (" too" if target.sure else "") + (", and stay" if sure_only else "")
        view += [plain(f"These may be about {what}{ending}:"), *_numbered(target)]
    return view


def _numbered(target: Target) -> list[RenderableType]:
    return [Hanging(plain(f"  {n}. {text}"), indent=5) for n, text in enumerate(target.likely, 1)]


def _choose(session: Session, target: Target) -> list[str]:
    while True:
        chosen = target.chosen(session.prompt("Which of these go: all, none, or numbers?", "all"))
        if chosen is not None:
            return chosen


def _erased(target: Target, going: list[str], done: bool) -> dict[str, object]:
    return {"forgotten": done, "sentences": going, "likely": list(target.likely)}


def _forget_user(session: Session, dry_run: bool, yes: bool) -> Result:
    memory = session.caught_up()
    going = memory.forget_user(dry_run=True)
    preview = f"Forgetting the user {memory.user} erases {count(going, 'message')}."
    if dry_run:
        return said({"forgotten": False, "messages": going}, preview)
    if not yes:
        console(stderr=True).print(plain(preview))
        if not session.confirm(WARNING):
            return said({"forgotten": False, "messages": going}, KEPT, NO)
    session.drop_text()
    gone = memory.forget_user()
    return said({"forgotten": True, "messages": gone}, f"Forgot {count(gone, 'message')}.")
