"""What the model is given for one message: the summary, the thread's history, and the message."""

import logging
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

import prompts
from memory import EntityMemory, InputError

UNAVAILABLE = "Memory is behind: it can't be read at present."
OVERSHOOT = 10  # how many of the latest entries may be this turn's own message and replies


class Part(NamedTuple):
    role: str  # "system", "user", "assistant" or "tool"
    text: str


def build_prompt(
    memory: EntityMemory,
    text: str,
    thread: str,
    at: datetime | None,
    history: int,
    id: str | None = None,
) -> list[Part]:
    """`id` is that of the message, which the log may hold already."""
    try:
        summary = memory.context(text, at=at, thread=thread).text
    except InputError:
        raise
    except Exception as error:  # no failure to read may cost the user their new message
        logging.getLogger("memory").warning("This turn has no summary: %s", error, exc_info=True)
        summary = UNAVAILABLE
    earlier = _history(memory, thread, history, id) if history else []
    return [Part("system", prompts.render("system", memory=summary)), *earlier, Part("user", text)]


def _history(memory: EntityMemory, thread: str, count: int, id: str | None) -> list[Part]:
    parts: list[Part] = []
    for message in takewhile(lambda m: m.id != id, memory.messages(thread, count + OVERSHOOT)):
        if parts and parts[-1].role == message.role == "assistant":
            parts.pop()  # it was regenerated
        said = f"{message.speaker}: {message.text}" if message.speaker else message.text
        parts.append(Part(message.role, said))
    parts = parts[-count:]
    # Some servers refuse a conversation that starts with a reply.
    return parts[1:] if parts and parts[0].role == "assistant" else parts
