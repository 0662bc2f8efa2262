"""Keep secrets out of the picture, with each mention still in its place."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from memory import EntityMemory, Message
from memory.recall.secrets import MASK, Secrets
from memory.runtime.engine import engine_of


class Masked:
    """A message's text with a mask in place of each of these stretches."""

    def __init__(self, text: str, hidden: Sequence[tuple[int, int]]) -> None:
        self._hidden = hidden
        self._secrets = sorted({text[start:end] for start, end in hidden}, key=len, reverse=True)
        for start, end in reversed(hidden):
            text = text[:start] + MASK + text[end:]
        self.text = text

    def hides(self, start: int, end: int) -> bool:
        return any(first < end and start < last for first, last in self._hidden)

    def moved(self, at: int) -> int:
        return at + sum(len(MASK) - (end - start) for start, end in self._hidden if end <= at)

    def without_secrets(self, part: str) -> str:
        """A fact may lack the words that showed its secret to be one."""
        for secret in self._secrets:
            part = part.replace(secret, MASK)
        return part


@contextmanager
def masks_of(
    memory: EntityMemory, messages: Sequence[Message]
) -> Iterator[tuple[dict[str, Masked], Callable[[str], str]]]:
    """Each message by its id, and a function that masks any other text."""
    with engine_of(memory).store.read(memory.user) as session:
        secrets = Secrets(session.derived, enabled=memory.settings.mask_secrets)
        entries = session.log.by_id([message.id for message in messages]).values()
        read = session.derived.heard([entry.seq for entry in entries]).values()
        stretches = {heard.entry.id: heard.stretches for heard in read}
        masked = {
            each.id: Masked(each.text, secrets.hidden(each.text, stretches.get(each.id, ())))
            for each in messages
        }
        yield masked, secrets.mask
