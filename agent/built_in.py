"""Answer with no chat model, from the memory by itself."""

import re
from collections.abc import Generator

from agent.responders import Request
from agent.turn import Piece
from memory.lang import wordlists
from memory.recall.answer import is_question

ACKNOWLEDGEMENT = "Noted."
BEHIND = "Memory is behind, so your latest messages may be missing from this."


class BuiltInResponder:
    """Answers questions from the store and acknowledges the rest."""

    def reply(self, request: Request) -> Generator[Piece, None, None]:
        text = request.text
        if (pleasantry := _small_talk(text)) or not is_question(text):
            yield Piece(pleasantry or ACKNOWLEDGEMENT)
            return
        yield Piece(request.memory.ask(text, at=request.at, thread=request.thread).text)
        if request.behind:
            yield Piece(f" {BEHIND}")


def _small_talk(text: str) -> str | None:
    words = " ".join(re.findall(r"\w+", text.lower()))
    replies = wordlists.load("small_talk")["replies"]
    return next((each["text"] for each in replies if re.fullmatch(each["pattern"], words)), None)
