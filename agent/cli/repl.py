"""The chat in a terminal."""

import threading
from contextlib import suppress
from datetime import datetime

from prompt_toolkit.patch_stdout import patch_stdout
from rich.text import Text

from agent.cli.conversation import COMMAND, is_leaving, run_command, say, show_banner
from agent.cli.display import Hanging, console, count, quiet, safe, typed
from agent.cli.editor import editor
from agent.cli.session import WARM_UP, Session, report
from memory import EntityMemory, InputError, ResourceError
from memory.lang.asking import asks
from memory.lang.sentences import sentences
from memory.models.pretrained import embedding_folder, locate_pipeline

NOTE_WAIT = 1.5  # seconds that the prompt waits to say what was remembered
MOST_NOTED = 12
# Typed alone, these are meant for the program and not for its memory.
BARE_COMMANDS = {"help": "/help", "?": "/help", "/": "/help", "quit": "/quit", "exit": "/quit"}


def repl(session: Session) -> None:
    out = console()
    show_banner(session)
    out.print(quiet("Tell me about people, places and plans. /help lists commands; Ctrl-D leaves."))
    _fetch_models(session.memory)
    warm_up = threading.Thread(target=_warm_up, args=(session,), name=WARM_UP, daemon=True)
    lines = editor(session)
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
                _note_remembered(session.memory, turn.message_id)


def _note_remembered(memory: EntityMemory, message_id: str) -> None:
    out = console()
    if not memory.flush(NOTE_WAIT):
        out.print(quiet("· stored; still reading it"))
        return
    mentions = memory.mentions(message_id)
    text = memory.message(message_id).text
    questions = [range(start, end) for start, end in sentences(text) if asks(text[start:end])]
    # Asking about someone who is known teaches nothing.
    told = [
        m for m in mentions if m.action == "created" or all(m.start not in q for q in questions)
    ]
    ids = dict.fromkeys(m.entity_id for m in told if m.entity_id)
    entities = {entity.id: entity for entity in map(memory.entity, ids) if entity.name}
    names = [typed(entity.name, entity.type) for entity in entities.values()]
    if len(names) > MOST_NOTED:
        names[MOST_NOTED:] = [Text(f"{len(names) - MOST_NOTED} more")]
    if names:
        out.print(Hanging("· remembered ", Text(", ").join(names)), style="dim")
    if doubts := sum(mention.action == "review" for mention in mentions):
        out.print(quiet(f"· unsure about {count(doubts, 'name')}: see /review"))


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
        session.agent._runtime.warm_up()
