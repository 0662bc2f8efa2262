"""What the model is given for one message: the summary, the thread's history, and the message."""

import logging
from datetime import datetime
from typing import NamedTuple

import prompts
from memory import EntityMemory, InputError

UNAVAILABLE = "Memory is behind: it can't be read at present."


class Part(NamedTuple):
    role: str  # "system", "user", "assistant" or "tool"
    text: str


def build_prompt(
    memory: EntityMemory, text: str, thread: str, at: datetime | None, history: int
) -> list[Part]:
    try:
        summary = memory.context(text, at=at, thread=thread).text
    except InputError:
        raise
    except Exception as error:  # no failure to read may cost the user their new message
        logging.getLogger("memory").warning("This turn has no summary: %s", error, exc_info=True)
        summary = UNAVAILABLE
    earlier = [
        Part(m.role, f"{m.speaker}: {m.text}" if m.speaker else m.text)
        for m in (memory.messages(thread, limit=history) if history else [])
        if m.text.strip()
    ]
    return [Part("system", prompts.render("system", memory=summary)), *earlier, Part("user", text)]
