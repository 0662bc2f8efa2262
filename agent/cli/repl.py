"""The chat in a terminal."""

import threading
from contextlib import suppress
from datetime import datetime

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

from agent.cli.conversation import COMMAND, is_leaving, run_command, say, show_banner
from agent.cli.display import console, count, quiet, safe
from agent.cli.editor import editor
from agent.cli.notes import show_notes
from agent.cli.session import WARM_UP, Session, report
from memory import EntityMemory, InputError, ResourceError
from memory.models.pretrained import embedding_folder, locate_pipeline

PROGRESS_EVERY = 2  # seconds
# Typed alone, these are meant for the program and not for its memory.
BARE_COMMANDS = {"help": "/help", "?": "/help", "/": "/help", "quit": "/quit", "exit": "/quit"}


def repl(session: Session) -> None:
    out = console()
    show_banner(session)
    out.print(quiet("Tell me about people, places and plans. /help lists commands; Ctrl-D leaves."))
    _fetch_models(session.memory)
    lines, stop = editor(session), threading.Event()
    progress = (session.memory, lines, stop)
    threading.Thread(target=show_catching_up, args=progress, daemon=True).start()
    try:
        _converse(session, lines)
    finally:
        stop.set()


def _converse(session: Session, lines: PromptSession[str]) -> None:
    out = console()
    warm_up = threading.Thread(target=_warm_up, args=(session,), name=WARM_UP, daemon=True)
    while True:
        out.print()
        label = "" if session.thread == "default" else f"{safe(session.thread)} "
        try:
            with patch_stdout(raw=True):
                line = lines.prompt(
                    [("ansibrightblack", label), ("bold ansicyan", "› ")],
                    pre_run=lambda: _after_first_paint(warm_up),
                )
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        line = BARE_COMMANDS.get(line.strip().lower(), line.strip())
        if is_leaving(line):
            return
        try:
            _handle(session, line)
        except KeyboardInterrupt:
            out.print(quiet("Stopped."))


def _handle(session: Session, line: str) -> None:
    if COMMAND.fullmatch(line):
        session.commands_typed.append((datetime.now().astimezone(), line))
        run_command(session, line)
    elif line:
        turn, _ = say(session, line)
        if turn and turn.message_id and not session.json:
            with suppress(InputError, ResourceError):  # it was not stored, as `say` has reported
                show_notes(session.memory, turn.message_id)
    session.note_languages()


def show_catching_up(
    memory: EntityMemory, lines: PromptSession[str], stop: threading.Event
) -> None:
    """Beside the prompt, until the reader has taken in the messages of an earlier version."""
    with suppress(ResourceError):  # the next turn reports it
        while left := memory.stats().get("catching_up", 0):
            lines.rprompt = [("ansibrightblack", f"catching up: {count(left, 'step')} to go")]
            lines.app.invalidate()
            if stop.wait(PROGRESS_EVERY):
                break
    lines.rprompt = ""
    lines.app.invalidate()


def _fetch_models(memory: EntityMemory) -> None:
    """On first use, before the prompt, where a progress bar has the terminal to itself."""
    settings = memory.settings
    try:
        locate_pipeline(settings.pipeline)
    except ResourceError as error:
        report(error)
    if settings.embeddings and not settings.embedding_model:
        with suppress(ResourceError):  # search says that it falls back to keywords
            embedding_folder()


def _after_first_paint(warm_up: threading.Thread) -> None:
    """Imports hold the interpreter's lock, and would delay the prompt."""
    import asyncio

    if warm_up.ident is None:
        asyncio.get_running_loop().call_soon(warm_up.start)


def _warm_up(session: Session) -> None:
    with suppress(InputError, ResourceError):  # the first turn meets it again, and reports it
        session.agent.warm_up()
