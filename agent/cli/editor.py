"""The line editor: its history comes from the log, and it completes commands and names."""

from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from agent.cli.operations import OPERATIONS, summary
from agent.cli.session import Session
from memory import ResourceError

HISTORY_LENGTH = 400
LONGEST_NAME = 5  # in words
TAKE_NAMES = (
    *("show", "claims", "why", "state", "retract", "dismiss", "confirm", "merge", "split"),
    *("rename", "retype", "forget"),
)
TAKE_FILES = ("ingest", "export", "import", "graph")


class LogHistory(History):
    """Read afresh for each prompt and never written, so that a forget reaches it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    async def load(self) -> AsyncGenerator[str, None]:
        for line in self.load_history_strings():
            yield line

    def load_history_strings(self) -> Iterable[str]:
        lines = list(self._session.commands_typed)
        with suppress(ResourceError):  # the next turn reports it
            logged = self._session.memory.messages(limit=HISTORY_LENGTH)
            lines += [(m.at, m.text.strip()) for m in logged if m.role == "user" and not m.speaker]
        lines.sort(key=lambda line: line[0].timestamp())
        return [text for _, text in reversed(lines) if text]

    def append_string(self, string: str) -> None:
        pass

    def store_string(self, string: str) -> None:
        pass


class Completions(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        command, space, rest = text.removeprefix("/").partition(" ")
        if not text.startswith("/"):
            yield from self._named(text, self._entities()) if text[-1:].strip() else ()
        elif not space:
            helps = {name: summary(operation) for name, operation in OPERATIONS.items()}
            for name, help in (helps | {"help": "List the commands.", "quit": "Leave."}).items():
                if name.startswith(command.lower()):
                    yield Completion(f"/{name}", -len(text), display_meta=help)
        elif command in TAKE_FILES:
            yield from PathCompleter(expanduser=True).get_completions(Document(rest), event)
        elif command == "thread":
            yield from self._named(rest, [(name, "") for name in self._threads()])
        elif command in TAKE_NAMES:
            yield from self._named(rest, self._entities())

    def _entities(self) -> list[tuple[str, str]]:
        with suppress(ResourceError):
            entities = self._session.memory.entities()
            return [(e.name, e.kind or e.type) for e in entities if e.type != "date"]
        return []

    def _threads(self) -> list[str]:
        with suppress(ResourceError):
            return self._session.memory.threads()
        return []

    def _named(self, text: str, names: list[tuple[str, str]]) -> list[Completion]:
        """The names that go on from the longest run of last words, at any word of theirs."""
        words = text.split(" ")[-LONGEST_NAME:]
        for first in range(len(words)):
            begun = " ".join(words[first:])
            found = [
                Completion(name, -len(begun), display_meta=kind)
                for name, kind in names
                if f" {begun.casefold()}" in f" {name.casefold()}"
            ]
            if found:
                return found
        return []


def editor(session: Session) -> PromptSession[str]:
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return PromptSession(
        history=LogHistory(session),
        completer=Completions(session),
        complete_while_typing=Condition(lambda: get_app().current_buffer.text.startswith("/")),
        complete_in_thread=True,
        key_bindings=keys,
        reserve_space_for_menu=5,
    )
