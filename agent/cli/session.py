"""What a command works on, and how its result and its errors are shown."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self

import click
from rich.console import RenderableType

from agent.chat import DEFAULT_HISTORY, Agent
from agent.cli import display
from agent.cli.languages import LanguageNote
from agent.home import DEFAULT_USER, default_db
from agent.models import DEFAULT_MODEL, NO_MODEL
from agent.turn import Turn
from memory import EntityMemory, InputError, ResourceError, Settings

OK, NO, BAD_INPUT, UNAVAILABLE, INTERRUPTED = 0, 1, 2, 3, 130
WARM_UP = "warm-up"  # the thread that loads the models behind the first prompt
P = ParamSpec("P")


@dataclass
class Session:
    db: str | None = None
    user: str = DEFAULT_USER
    thread: str = "default"
    history: int = DEFAULT_HISTORY
    model: str | None = None
    settings_file: str | None = None
    refine: bool = False
    refine_model: str | None = None
    json: bool = False
    chatting: bool = False
    serving: bool = False
    # These two hold text outside the log, so a forget clears them.
    last_turn: Turn | None = None
    commands_typed: list[tuple[datetime, str]] = field(default_factory=list)
    _agent: Agent | None = None
    _languages: LanguageNote | None = None

    def read_settings(self) -> Settings:
        read = Settings() if self.settings_file is None else Settings.from_file(self.settings_file)
        return replace(read, refine=True) if self.refine or self.refine_model else read

    @property
    def agent(self) -> Agent:
        if self._agent is None:
            settings = self.read_settings()
            model = self.model if self.chatting or settings.extractor == "llm" else NO_MODEL
            db = default_db() if self.db is None else self.db
            # A command that ends at once would only start calls that it can't finish.
            refines = settings.refine and (self.chatting or self.serving)
            checker = self.refine_model or self.model or DEFAULT_MODEL
            self._agent = Agent(
                *(db, self.user, model, self.history, settings),
                refine_model=checker if refines else NO_MODEL,
            )
            self._languages = LanguageNote(self._agent.memory)
        return self._agent

    @property
    def memory(self) -> EntityMemory:
        return self.agent.memory

    def caught_up(self) -> EntityMemory:
        """The memory, after a bounded wait for its pending messages."""
        if self.last_turn:
            self.last_turn.finished.wait()  # one that was stopped may not be stored yet
        if not self.memory.flush(self.memory.settings.wait):
            note = "Memory is behind: the latest messages are not read yet."
            display.console(stderr=True).print(display.quiet(note))
        return self.memory

    def note_languages(self, wait: bool = False) -> None:
        if self._languages and self._languages.is_due:
            with suppress(ResourceError):  # whatever needs the memory reports it
                if wait:
                    self.memory.flush()
                self._languages.show()

    def spelt(self, command: str) -> str:
        """A command as the user would type it here."""
        return f"/{command}" if self.chatting else f"`entity-memory {command}`"

    def drop_text(self) -> None:
        self.last_turn, self.commands_typed = None, []

    def confirm(self, question: str) -> bool:
        _need_terminal()
        try:
            return click.confirm(question, err=True)
        except click.Abort:  # Ctrl-C or Ctrl-D
            click.echo(err=True)
            return False

    def prompt(self, question: str, default: str) -> str:
        _need_terminal()
        try:
            return str(click.prompt(question, default, err=True, prompt_suffix=" "))
        except click.Abort:
            click.echo(err=True)
            raise KeyboardInterrupt from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._agent and error_type is KeyboardInterrupt:
            self._agent.__exit__(error_type)
        elif self._agent:
            with self._agent:
                self.note_languages(wait=self.last_turn is not None)


def _need_terminal() -> None:
    if not sys.stdin.isatty():
        raise InputError("Nothing was changed: there is no terminal to ask on. Add --yes.")


@dataclass(frozen=True)
class Result:
    data: object  # what --json prints
    view: Sequence[RenderableType]
    code: int = OK


def said(data: object, sentence: str, code: int = OK) -> Result:
    return Result(data, [display.plain(sentence)], code)


def operation(
    name: str | None = None, free_text: bool = False
) -> Callable[[Callable[Concatenate[Session, P], Result]], click.Command]:
    """Make a function into both a subcommand and a REPL command.

    In `free_text`, a word that starts with a dash is a word like any other.
    """

    def build(function: Callable[Concatenate[Session, P], Result]) -> click.Command:
        @click.option("--json", "wants_json", is_flag=True, help="Print the result as JSON.")
        @wraps(function)
        def run(*args: Any, wants_json: bool, **kwargs: Any) -> None:
            context = click.get_current_context()
            session: Session = context.obj
            before, session.json = session.json, session.json or wants_json
            try:
                result = function(session, *args, **kwargs)
            finally:
                session.json = before
            if wants_json or session.json:
                click.echo(display.as_json(result.data))
            else:
                out = display.console()
                for part in result.view:
                    out.print(part)
            context.exit(result.code)

        return click.command(name, context_settings={"ignore_unknown_options": free_text})(run)

    return build


def is_warming_up() -> bool:
    return any(thread.name == WARM_UP for thread in threading.enumerate())


def report(error: InputError | ResourceError) -> int:
    """Show the error as one line, and give its exit code."""
    display.show_error(str(error))
    return BAD_INPUT if isinstance(error, InputError) else UNAVAILABLE
