"""Labelled conversations, in the format of LABELS.md. Run it to check files."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

NAME_MARKS = {
    "<": (">", "person"),
    "{": ("}", "place"),
    "[": ("]", "organization"),
    "`": ("`", "thing"),
    "^": ("^", "pet"),
    "¦": ("¦", "secret"),
}
STRETCH_MARKS = {
    "⟦": ("⟧", "other"),
    "⟪": ("⟫", "fiction"),
    "⦃": ("⦄", "data"),
    "«": ("»", "instruction"),
    "‹": ("›", "fact"),
}
ATTRIBUTES = "name role home origin employer school job age birthday phone email allergy diet"
IMPLIED_ROLES = (
    "boss landlord spouse partner colleague friend neighbour roommate doctor teacher client child"
)
SIGNS = "=+!x0-?"
LOOK_BACK = 2
WRITER = re.compile(r"(?i)(me|my|our|(i|we)(['’]?(m|ve)|['’]re)?)(#\d)?")
_MESSAGE = re.compile(r"([>~<])([!()*]*) (.*)")


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    kind: str


@dataclass(frozen=True)
class Words:
    """A place in the message that lies `back` messages before the labelled one."""

    back: int
    start: int
    end: int


@dataclass(frozen=True)
class Claim:
    sign: str
    attribute: str  # "role:boss" where the role is implied
    value: Words
    subject: Words | None = None  # None is the writer
    label: Words | None = None


@dataclass
class Message:
    text: str
    side: str = ">"
    flags: str = ""
    names: list[Mark] = field(default_factory=list)
    stretches: list[Mark] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    authors: list[Words] = field(default_factory=list)
    # Or "language", "names", or "some names" where things and pets may be unmarked.
    labelled: str = "all"


Conversation = list[Message]


def unmark(line: str) -> Message:
    line, message, at = line.replace("\\n", "\n"), Message(""), 0
    opened: list[tuple[str, str, int]] = []
    while at < len(line):
        sign, here = line[at], len(message.text)
        in_data = any(kind == "data" for _, kind, _ in opened)
        if sign == "\\" and line[at + 1 : at + 2] in set("<>[]{}^`"):
            message.text += line[at + 1]
            at += 1
        elif sign in STRETCH_MARKS:
            opened.append((*STRETCH_MARKS[sign], here))
        elif sign in "⟧⟫⦄»›":
            if not opened or opened[-1][0] != sign:
                raise ValueError(f"{sign} closes nothing")
            _, kind, start = opened.pop()
            message.stretches.append(Mark(start, here, kind))
        elif (sign == "¦" or not in_data) and (name := _name_at(line, at)):
            message.names.append(Mark(here, here + len(name), NAME_MARKS[sign][1]))
            message.text += name
            at += len(name) + 1
        else:
            message.text += sign
        at += 1
    if opened:
        raise ValueError(f"{opened[-1][0]} is missing")
    return message


def _name_at(line: str, at: int) -> str:
    if line[at] not in NAME_MARKS:
        return ""
    name, closed, _ = line[at + 1 :].partition(NAME_MARKS[line[at]][0])
    if line[at] == "¦":
        return name if closed else ""
    is_name = re.fullmatch(r"(?=.*[^\W\d]|\d)[^\s<>{}\[\]`^][^\n<>{}\[\]`^]{0,70}", name)
    return name if closed and is_name and not (line[at] == "<" and "@" in name) else ""


def places(conversation: Conversation, words: str) -> list[Words]:
    """Where the words stand in the latest message that has them."""
    numbered = re.fullmatch(r"(.+)#(\d)", words)
    words, number = numbered.groups() if numbered else (words, "")
    pattern = re.compile(rf"(?<![^\W_]){re.escape(words)}(?=s?(?![^\W_]))", re.IGNORECASE)
    for back, message in enumerate(reversed(conversation[-1 - LOOK_BACK :])):
        if found := [Words(back, *match.span()) for match in pattern.finditer(message.text)]:
            return (found[int(number) - 1 :][:1] or found) if number else found
    raise ValueError(f"{words!r} is not in the message or the two before, as whole words")


def _nearest(candidates: list[Words], to: Words) -> Words:
    def gap(words: Words) -> float:
        if words.back != to.back:
            return -words.start
        return to.start - words.end if words.start < to.start else 1.5 * (words.start - to.end)

    return min(candidates, key=gap)


def read_claim(conversation: Conversation, line: str) -> Claim:
    parts = [part.strip() for part in line[1:].split("|")]
    if len(parts) != 3 or not all(parts):
        raise ValueError("a claim is SIGN subject | attribute | value")
    subject, (attribute, _, word), value = parts[0], parts[1].partition(":"), parts[2]
    if attribute not in ATTRIBUTES.split() or (attribute == "role") != bool(word):
        raise ValueError(f"{parts[1]!r} is no attribute")
    if word.startswith("("):
        if word.strip("()") not in IMPLIED_ROLES.split():
            raise ValueError(f"an implied role is one of: {IMPLIED_ROLES}")
        attribute, word = f"role:{word.strip('()')}", ""
    subjects = [] if WRITER.fullmatch(subject) else places(conversation, subject)
    labels = places(conversation, word) if word else []
    taken = {claim.value for claim in conversation[-1].claims}
    values = places(conversation, value)
    values = [words for words in values if words not in taken] or values
    anchors = [words for words in labels or subjects if words.back == values[0].back]
    chosen = min(values, key=lambda v: min((abs(v.start - a.start) for a in anchors), default=0))
    return Claim(
        line[0],
        attribute,
        chosen,
        _nearest(subjects, chosen) if subjects else None,
        _nearest(labels, chosen) if labels else None,
    )


def read_label(conversation: Conversation, line: str) -> None:
    if not conversation or conversation[-1].side == "<":
        raise ValueError("a label must follow a person's message")
    if line.startswith("by "):
        conversation[-1].authors += places(conversation, line[3:].strip())
    elif line[0] in SIGNS and line[1:2] == " ":
        conversation[-1].claims.append(read_claim(conversation, line))
    else:
        raise ValueError("not a message, a claim or a `by` line")


def read_line(conversation: Conversation, line: str) -> None:
    """Add a message to the conversation, or a label to its last message."""
    if said := _MESSAGE.fullmatch(line):
        conversation.append(replace(unmark(said[3]), side=said[1], flags=said[2]))
    else:
        read_label(conversation, line)


def read(path: Path, faults: list[str] | None = None) -> Iterator[Conversation]:
    """A file's conversations. Given `faults`, it collects them there and goes on."""
    conversation: Conversation = []
    for number, line in enumerate([*path.read_text(encoding="utf-8").split("\n"), "==="], 1):
        try:
            if line.startswith("==="):
                if conversation:
                    yield conversation
                conversation = []
            elif line.strip():
                read_line(conversation, line)
        except ValueError as error:
            fault = f"{path}:{number}: {error}: {line[:70]}"
            if faults is None:
                raise ValueError(fault) from error
            faults.append(fault)


def main() -> None:
    faults: list[str] = []
    messages = [m for name in sys.argv[1:] for c in read(Path(name), faults) for m in c]
    people = [message for message in messages if message.side != "<"]
    print(*faults, sep="\n")
    print(f"{len(people)} messages, {sum(len(m.claims) for m in people)} claims")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
