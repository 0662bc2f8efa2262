"""A conversation with an assistant, pasted as text or Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memory.files.readers.records import BadRowError, Item, Record, any_of
from memory.files.readers.sources import Source
from memory.files.report import Skipped

RULE = re.compile(r"\n(?:-{3,}|\*{3,}|\* \* \*)\s*\Z")  # parts one turn from the next
COLOUR = re.compile(r"\x1b\[[\d;]*m")  # a chat that was saved from a terminal has these


class Label(NamedTuple):
    line: int  # counted from 0
    word: str
    role: str
    style: str  # "said", "marked" or "plain"
    rest: str


@cache
def _pattern() -> re.Pattern[str]:
    assistant = f"{any_of('transcript', 'assistant')}|{any_of('transcript', 'named_assistant')}"
    return re.compile(
        rf"[ \t]*(?P<mark>#{{1,6}} +(?:\*\*)?|\*\*|__)?"
        rf"(?P<word>(?P<user>{any_of('transcript', 'user')})|(?P<assistant>{assistant})|system)"
        rf"(?P<said>\s(?:{any_of('transcript', 'said')}))?"
        r"(?:(?:\*\*|__):|:(?(mark)(?:\*\*|__)?)|(?(mark)(?:\*\*|__)?|(?(said)|(?!)))\s*$)",
        re.IGNORECASE,
    )


def _lines(text: str) -> list[str]:
    return COLOUR.sub("", text).split("\n")


def _labels(lines: list[str]) -> list[Label]:
    """Those written like the user's first, so that a dialogue quoted in a turn stays inside it."""
    labels, is_code = [], False
    for number, line in enumerate(lines):
        is_code ^= line.count("```") == 1 and line.lstrip().startswith("```")
        # A fence that is never closed must not take the following turns with it.
        if (found := _pattern().match(line)) and (not is_code or found["said"] or found["mark"]):
            role = "user" if found["user"] else "assistant" if found["assistant"] else "system"
            style = "said" if found["said"] else "marked" if found["mark"] else "plain"
            labels.append(Label(number, found["word"].lower(), role, style, line[found.end() :]))
    users = next((label.style for label in labels if label.role == "user"), None)
    return [label for label in labels if label.style == users]


def is_transcript(text: str, longest_preamble: int = 30) -> bool:
    lines = _lines(text)
    if not (labels := _labels(lines)):
        return False
    first, words = labels[0], {label.word for label in labels}
    preamble = sum(bool(line.strip()) for line in lines[: first.line])
    answers = {label.word for label in labels if label.role == "assistant"}
    if words & {"user", "human", "you"} or first.style == "said":
        is_answered = bool(answers)
    else:  # "Me:" and "Claude:" may be two people
        is_answered = any(re.fullmatch(any_of("transcript", "assistant"), one) for one in answers)
    if not preamble:
        return is_answered or (first.word in ("user", "human") and first.style == "plain")
    is_copied_page = first.style == "said" and longest_preamble > 0  # with its side bar above
    return is_answered and (is_copied_page or preamble <= longest_preamble)


def read_transcript(source: Source) -> Iterator[Item]:
    lines = _lines(source.text)
    if not (labels := _labels(lines)):
        raise BadRowError("", 'no line starts with a label such as "User:". Leave out --format.')
    for number, line in enumerate(lines[: labels[0].line], 1):
        if line.strip():
            yield Skipped(f"line {number}", "a line above the first speaker")
    for label, end in zip(labels, [*(one.line for one in labels[1:]), len(lines)], strict=True):
        turn = [label.rest, *lines[label.line + 1 : end]]
        if label.role == "user" and label.style == "plain":
            # As in any plain text, each line is a message.
            for number, line in enumerate(turn, label.line + 1):
                if line.strip():
                    yield Record(f"line {number}", line, role="user")
        else:
            yield Record(f"line {label.line + 1}", RULE.sub("", "\n".join(turn)), role=label.role)
