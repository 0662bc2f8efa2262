"""Answer with no chat model, from the memory by itself."""

import re
from collections.abc import Generator

from agent import claims
from agent.cues import opens_with
from agent.responders import Request
from agent.turn import Piece
from memory.lang import wordlists
from memory.lang.asking import is_question

ACKNOWLEDGEMENT = "Noted."
BEHIND = "Memory is behind, so your latest messages may be missing from this."
NEEDS_A_MODEL = (
    "That needs a language model, and none is connected. Set OPENAI_API_KEY or OPENAI_BASE_URL. "
    "Without one, I remember what you tell me and answer questions about it."
)
NOTHING_CORRECTED = "It changed none of my claims. You can list them, and retract a wrong one."


class BuiltInResponder:
    """Answers questions from the store and acknowledges the rest."""

    def reply(self, request: Request) -> Generator[Piece, None, None]:
        text = request.text
        if pleasantry := _small_talk(text):
            yield Piece(pleasantry)
        elif opens_with("task", text):
            yield Piece(NEEDS_A_MODEL)
        elif is_question(text):
            yield Piece(request.memory.ask(text, at=request.at, thread=request.thread).text)
            if request.behind:
                yield Piece(f" {BEHIND}")
        else:
            yield Piece(ACKNOWLEDGEMENT)
            # The first piece has stored the message.
            if opens_with("objection", text) and request.memory.flush(request.memory.settings.wait):
                yield Piece(f" {_corrected(request)}")


def _corrected(request: Request) -> str:
    changes = claims.changes(request.memory, request.message_id)
    lines = [f"{kind.capitalize()} {'; '.join(each)}." for kind, each in changes.items()]
    return " ".join(lines) or NOTHING_CORRECTED


def _small_talk(text: str) -> str | None:
    words = " ".join(re.findall(r"\w+", text.lower()))
    replies = wordlists.load("small_talk")["replies"]
    return next((each["text"] for each in replies if re.fullmatch(each["pattern"], words)), None)
