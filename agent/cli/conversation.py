"""One line of a chat, typed or piped: a message for the agent, or a command."""

import re
import shlex
from collections.abc import Iterator
from contextlib import closing, nullcontext
from difflib import get_close_matches
from io import BufferedReader

import click
from rich.text import Text

from agent import models
from agent.cli import display
from agent.cli.operations import GROUPS, OPERATIONS, summary
from agent.cli.session import BAD_INPUT, OK, Session, is_warming_up, report
from agent.corrections import FORGOTTEN, QUESTION
from agent.turn import Turn
from memory import InputError, ResourceError
from memory.runtime.engine import engine_of
from memory.schema.text_files import decode

# "/usr/bin is full" is a message.
COMMAND = re.compile(r"/([a-zA-Z]+|\?)(?:\s+(.*))?", re.DOTALL)
LEAVING = ("quit", "exit")
# A model may well reply that it has forgotten, and it has no way to.
ASKS_TO_FORGET = re.compile(r"(please,? |(can|could) you (please )?)?(forget|erase|delete) ", re.I)
NO_MODEL_NOTE = (
    "No language model is in use: answers come straight from the memory. To connect one, set "
    "OPENAI_API_KEY, or OPENAI_BASE_URL for Ollama, vLLM or llama.cpp."
)
KEYS = (
    "Tab completes commands and names. Alt-Enter starts a new line. Ctrl-C stops a reply. "
    "Ctrl-D or /quit leaves. /help COMMAND tells more."
)


def show_banner(session: Session, stderr: bool = False) -> None:
    out, server = display.console(stderr), models.configured_server(session.model)
    where = f"  user {session.user}, memory in {engine_of(session.memory).database.name}"
    out.print(Text.assemble(("entity-memory", "bold"), display.quiet(where)))
    if server is None:
        out.print(display.plain(NO_MODEL_NOTE, "yellow"))
    else:
        out.print(display.plain(f"Model: {server.model} at {models.host_of(server.url)}"))
    if server and session.memory.settings.refine:
        checker = session.refine_model or server.model
        out.print(display.plain(f"Refining: {checker} also goes over your stored messages."))


def is_leaving(line: str) -> bool:
    return line.strip().lower() in [f"/{word}" for word in LEAVING]


def run_command(session: Session, line: str) -> int:
    name, *words = _words(line.strip()[1:])
    name = name.lower()
    if name in ("help", "?"):
        if not words:
            _show_help()
            return OK
        name, words = words[0].lstrip("/"), ["--help"]
    try:
        if name not in OPERATIONS:
            near = get_close_matches(name, [*OPERATIONS, "help", *LEAVING], 1)
            hint = f"Did you mean /{near[0]}?" if near else "/help lists them."
            raise InputError(f"There is no command /{name}. {hint}")
        command = OPERATIONS[name]
        with command.make_context(f"/{name}", words, obj=session) as context:
            command.invoke(context)
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.ClickException as error:
        display.show_error(f"{error.format_message()} Use: {_usage(command)}")
        return BAD_INPUT
    except (InputError, ResourceError) as error:
        return report(error)
    return OK


def say(session: Session, text: str) -> tuple[Turn | None, int]:
    """Run a turn and print its reply. The turn is None if the message was refused."""
    turn, code, failure = None, OK, None
    was_asked = session.last_turn is not None and session.last_turn.reply.endswith(QUESTION)
    try:
        turn = session.last_turn = session.agent._start(text, session.thread, None, streaming=True)
        with closing(turn.pieces()) as pieces:
            if session.json:
                "".join(pieces)
            else:
                _print_reply(pieces)
    except (InputError, ResourceError) as error:
        code, failure = report(error), str(error)
    if turn and turn.message_id is None and turn.reply == FORGOTTEN:
        session.drop_text()
    elif turn and turn.message_id and (was_asked or ASKS_TO_FORGET.match(text)):
        note = "· nothing was erased; /forget does that"
        display.console(stderr=True).print(display.Hanging(display.quiet(note)))
    if session.json:
        id, reply = (turn.message_id, turn.reply) if turn else (None, "")
        click.echo(display.as_json({"message_id": id, "reply": reply, "error": failure}))
    return turn, code


def chat_piped(session: Session, source: BufferedReader) -> int:
    """A message or command a line. A failure stops nothing; the worst one is the exit code."""
    worst = OK
    # A pipe is answered line by line, so that a program can hold a dialogue through it.
    whole = source.seekable() or b"\0" in source.peek()
    for number, data in enumerate([source.read()] if whole else source, 1):
        try:
            text = decode(data, "The input" if whole else f"Piped message {number}")
        except InputError as error:
            worst = max(worst, report(error))
            continue
        for line in filter(None, map(str.strip, text.split("\n"))):
            if is_leaving(line):
                return worst
            code = run_command(session, line) if COMMAND.fullmatch(line) else say(session, line)[1]
            worst = max(worst, code)
    return worst


def _print_reply(pieces: Iterator[str]) -> None:
    out = display.console()
    note = display.quiet("loading the models" if is_warming_up() else "")
    with out.status(note, spinner_style="dim") if out.file.isatty() else nullcontext():
        first = next(pieces, "")
    writer = display.ReplyWriter(out)
    try:
        writer.write(first)
        for piece in pieces:
            writer.write(piece)
    finally:
        writer.end()


def _words(line: str) -> list[str]:
    """Only double quotes group words: names have apostrophes, and paths backslashes."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    try:
        return list(lexer)
    except ValueError:
        return line.split()


def _usage(command: click.Command) -> str:
    pieces = command.collect_usage_pieces(click.Context(command))[1:]
    return re.sub(r"(?<!NUMBER)\.\.\.", "", " ".join([f"/{command.name}", *pieces]))


def _show_help() -> None:
    rows: list[tuple[Text, str]] = []
    for title, commands in GROUPS.items():
        rows.append((Text(title, "bold"), ""))
        rows += [(Text(_usage(command), "cyan"), summary(command)) for command in commands]
        rows.append((Text(), ""))
    display.console().print(display.Columns(rows), display.quiet(KEYS))
