"""The `entity-memory` command."""

import copy
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import click

from agent import models
from agent.cli import display
from agent.cli.mcp import mcp
from agent.cli.operations import GROUPS, OPERATIONS, summary
from agent.cli.session import (
    INTERRUPTED,
    NO,
    OK,
    Result,
    Session,
    is_warming_up,
    operation,
    report,
    said,
)
from agent.cli.upkeep import FILE
from agent.extractor import ModelExtractor
from memory import Extractor, InputError, ResourceError, Settings
from memory.extract.choose import default_extractor
from memory.runtime.engine import engine_of
from memory.runtime.notices import LANGUAGE_LOG


def _to_session(context: click.Context, option: click.Parameter, value: object) -> None:
    session = context.ensure_object(Session)
    if value is not None and value is not False:
        setattr(session, str(option.name), value)


def _shared(*names: str, **options: Any) -> click.Option:
    """An option that may stand before the subcommand or after it."""
    return click.Option(names, expose_value=False, callback=_to_session, **options)


JSON = _shared("--json", is_flag=True, help="Print results as JSON.")
SHARED = [
    _shared("--db", metavar="PATH|URL", help="An SQLite file or a postgresql:// URL."),
    _shared("--user", metavar="NAME", help="Whose memory to use."),
    _shared("--thread", metavar="NAME", help="Which conversation to go on with."),
    _shared("--history", type=click.IntRange(0), metavar="N", help="Earlier messages to send."),
    _shared("--model", metavar="NAME", help=f"The chat model (default {models.DEFAULT_MODEL})."),
    _shared("--settings", "settings_file", metavar="FILE", help="A TOML file of settings."),
    _shared("--refine", is_flag=True, help="Let the chat model check what is remembered."),
    _shared("--refine-model", metavar="NAME", help="Refine, with this model in its place."),
]


@click.command(params=[JSON])
@click.pass_context
def chat(context: click.Context) -> None:
    """Chat, in a terminal or through a pipe (the default)."""
    from agent.cli.conversation import chat_piped, show_banner

    session: Session = context.obj
    session.chatting = True
    if sys.stdin.isatty():
        from agent.cli.repl import repl

        repl(session)
    else:
        show_banner(session, stderr=True)
        context.exit(chat_piped(session, cast(io.BufferedReader, sys.stdin.buffer)))


@operation()
def worker(session: Session) -> Result:
    """Read every user's pending messages until stopped."""
    session.serving = True
    engine, stop = engine_of(session.memory), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    note = f"Working on {engine.database.name}. Ctrl-C stops."
    display.console(stderr=True).print(display.quiet(note))
    engine.serve(stop)
    return said({"stopped": True}, "Stopped.")


@operation()
@click.argument("scripts", nargs=-1, required=True, type=FILE, metavar="SCRIPT...")
def run(session: Session, scripts: tuple[Path, ...]) -> Result:
    """Run scripted conversations as tests.

    They use the built-in responder, unless --model names a chat model.
    """
    from agent.scripts import run_files

    lines: list[str] = []

    def write(line: str) -> None:
        lines.append(line)
        if not session.json:
            click.echo(display.safe(line))

    model = models.choose(session.model or models.NO_MODEL)
    passed = run_files(list(scripts), model() if model else None, write)
    return Result({"passed": passed, "lines": lines}, [], OK if passed else NO)


@operation("eval")
@click.argument("file", type=FILE)
@click.option("--sweep", is_flag=True, help="Also score a range of merge thresholds.")
@click.option("--extractor", "extractors", multiple=True, help="One to compare. May be repeated.")
@click.option("--min", "least", type=click.FloatRange(0, 1), metavar="F1", help="Fail below this.")
def evaluate(
    session: Session, file: Path, sweep: bool, extractors: Sequence[str], least: float | None
) -> Result:
    """Score the resolver on your own labelled cases."""
    from memory.evaluation import evaluate

    settings = session.read_settings()
    chosen = {
        name: _extractor(replace(settings, extractor=name), session.model)
        for name in extractors or (["llm"] if settings.extractor == "llm" else [])
    }
    found = evaluate(file, settings, extractors=chosen or None, sweep=sweep)
    is_short = least is not None and found.f1 < least
    if is_short:
        display.show_error(f"F1 is {found.f1:.3f}, below --min {least}.")
    return said(found.as_dict(), found.text(), NO if is_short else OK)


def _extractor(settings: Settings, model: str | None) -> Extractor:
    if settings.extractor == "llm":
        return ModelExtractor(models.choose(model), settings)
    return default_extractor(settings)


class Program(click.Group):
    def add_command(self, command: click.Command, name: str | None = None) -> None:
        own = copy.copy(command)  # the REPL's copy goes without the shared options
        own.params = [*command.params, *SHARED]
        super().add_command(own, name)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in {"Run": [chat, worker, mcp, run, evaluate], **GROUPS}.items():
            with formatter.section(title):
                formatter.write_dl([(str(command.name), summary(command)) for command in commands])

    def invoke(self, context: click.Context) -> None:
        log, warnings = logging.getLogger("memory"), display.WarningLines(logging.WARNING)
        warnings.addFilter(lambda record: record.name != LANGUAGE_LOG)  # see LanguageNote
        log.addHandler(warnings)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            with context.ensure_object(Session):
                super().invoke(context)
        except (InputError, ResourceError) as error:
            context.exit(report(error))
        except KeyboardInterrupt:
            display.console(stderr=True).print(display.quiet("Stopped."))
            context.exit(INTERRUPTED)
        finally:
            log.removeHandler(warnings)
        if is_warming_up():
            # All is stored, and the interpreter's shutdown can crash a library that is loading.
            sys.stdout.flush()
            os._exit(OK)


@click.group(
    "entity-memory",
    cls=Program,
    params=[*SHARED, JSON],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="entity-memory")
@click.pass_context
def main(context: click.Context) -> None:
    """A chat agent that remembers who and what you talk about."""
    if context.invoked_subcommand is None:
        context.invoke(chat)


for _command in (chat, worker, mcp, run, evaluate, *OPERATIONS.values()):
    main.add_command(_command)
