"""The commands that let a language model go over the memory, and that take its findings back."""

from dataclasses import asdict

import click

from agent import models
from agent.cli.display import console, count, plain
from agent.cli.session import NO, OK, UNAVAILABLE, Result, Session, operation, said
from memory.runtime.engine import engine_of


@operation()
@click.option("--dry-run", is_flag=True, help="Say how many calls it would take, and make none.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask before many calls.")
def refine(session: Session, dry_run: bool, yes: bool) -> Result:
    """Let the chat model check what was read.

    It is sent the messages that it has not seen yet, with secrets masked.
    """
    return _refined(session, dry_run, yes)


def then_refined(session: Session, added: Result) -> Result:
    """After an import with --refine. Many calls are left to `refine`, which asks first."""
    if session.chatting or not session.memory.settings.refine:
        return added
    from memory.refine.schedule import MANY_CALLS

    is_large = session.memory.refine(dry_run=True).calls >= MANY_CALLS
    is_possible = models.configured_server() is not None
    then = _refined(session, dry_run=is_large or not is_possible, yes=True)
    advice = f"To go ahead, {'' if is_possible else 'set up a model and '}run "
    hint = [plain(f"{advice}{session.spelt('refine')}.")] if is_large or not is_possible else []
    assert isinstance(added.data, dict)
    data = added.data | {"refine": then.data}
    return Result(data, [*added.view, *then.view, *hint], added.code or then.code)


def _refined(session: Session, dry_run: bool, yes: bool) -> Result:
    from memory.refine.schedule import MANY_CALLS, announcement

    memory = session.caught_up()
    refiner = None if dry_run else models.refiner(session.refine_model or session.model)
    plan = memory.refine(dry_run=True)
    if not plan.messages:
        return said(plan, "No message waits to be refined.")
    if refiner is None:
        return said(plan, announcement(plan))
    console(stderr=True).print(plain(announcement(plan)))
    if plan.calls >= MANY_CALLS and not yes and not session.confirm("Go ahead?"):
        return said(asdict(plan) | {"error": "declined"}, "Nothing was sent.", NO)
    memory.flush()
    # To give this command is to opt in, whatever the settings say.
    done = engine_of(memory).refining.run(memory.user, refiner, announce=False)
    lines = [
        f"Refined {count(done.messages, 'message')} with {count(done.calls, 'call')} and "
        f"{count(done.tokens, 'token')}: {count(done.accepted, 'proposal')} accepted, "
        f"{done.dropped:,} dropped."
    ]
    lines += [f"The rest is as it was. {done.error}"] if done.error else []
    return Result(done, list(map(plain, lines)), UNAVAILABLE if done.error else OK)


@operation()
def unrefine(session: Session) -> Result:
    """Take back all that a model has found."""
    changed = session.caught_up().unrefine()
    sentence = f"Took back the findings on {count(changed, 'message')}."
    return said({"unrefined": changed}, sentence if changed else "No finding to take back.")
