"""Where labelled text comes from: this folder's corpora, and the public sets."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from training import labels
from training.labels import Claim, Conversation, Mark, Message, Words

HERE = Path(__file__).parent
SLOT = "___"  # names and other words all fit it, so that only the filler tells the label
# In the public chats, the "assistant" is a second person.
SIDES = {"user": ">", "assistant": "~", "model": "<"}
LANGUAGES = "ar ca cs da de el es es fa fi fr he hi hu id it ja ko nl pl pt ro ru sv tr vi zh"
TITLE = re.compile(
    r"(?i)^(?:\W+|(?:mrs?|ms|miss|dr|prof|professor|sir|uncle|aunt|auntie|coach)\.? +(?=\w))+"
)
TAIL = re.compile(r"(?i)(?: ?['’]s)?\W*$")
VENUE = re.compile(
    r"(?i)\b(hospital|school|university|college|restaurant|cafe|bar|pub|hotel|club|lounge|grill"
    r"|library|theatre|theater|church|museum)\b"
)
# The public sets sometimes label these, and a memory is no place for them.
NO_NAME = re.compile(
    r"(?i)home|house|school|work|bed|town|city|beach|gym|church|class|college|uni|world|earth"
    r"|police|govt|government|mom|mum|dad|god|i|me|you|u|he|she|we|they|them|here|there"
)


def read_list(name: str) -> list[str]:
    text = (HERE / "lists" / f"{name}.txt").read_text(encoding="utf-8")
    return [item.strip() for item in re.split(r"[,\n]", text) if item.strip()]


def conversations() -> list[Conversation]:
    return [c for path in sorted(HERE.glob("conversations/*.txt")) for c in labels.read(path)]


def name_lines(path: Path) -> Iterator[Message]:
    """Messages in which only the names are marked."""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        message = labels.unmark(line)
        slots = [Mark(*slot.span(), "any") for slot in re.finditer(SLOT, message.text)]
        yield replace(message, names=message.names + slots, labelled="names")


def foreign_lines(random: Random, count: int) -> Iterator[Message]:
    """Lines in other languages, put together from spaCy's stop words and example sentences."""
    for language in random.choices(LANGUAGES.split(), k=count):
        package = f"spacy.lang.{language}"
        small = sorted(import_module(f"{package}.stop_words").STOP_WORDS)
        words = random.choice(import_module(f"{package}.examples").sentences).lower().split()
        words = words[random.randrange(len(words)) // 2 :][: random.randint(2, 10)]
        for word in random.sample(small, random.randint(1, 4)):
            words.insert(random.randint(0, len(words)), word)
        yield Message(" ".join(words).capitalize(), flags="*", labelled="language")


def _records(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def public_names(path: Path) -> Iterator[tuple[str, Message]]:
    """Each row with its id, its labels brought to this corpus's conventions."""
    for record in _records(path):
        text, names, done = record["text"], [], 0
        for entity in sorted(record["entities"], key=lambda entity: entity["start"]):
            start, end, kind = entity["start"], entity["end"], entity["type"]
            if title := TITLE.match(text[start:end]):
                start += title.end()
            name = TAIL.sub("", text[start:end], count=1)
            if kind == "place" and VENUE.search(name):
                kind = "organization"
            if name and start >= done and not NO_NAME.fullmatch(name):
                done = start + len(name)
                names.append(Mark(start, done, kind))
        yield record["id"], Message(text, names=names, labelled="some names")


def public_conversations(data: Path) -> Iterator[Conversation]:
    """Public chats and requests, with this project's labels for them."""
    rows = {r["id"]: r["messages"] for p in data.glob("said-*-train.jsonl") for r in _records(p)}
    for pattern in ("chat*.jsonl", "req*.jsonl"):
        yield from _with_labels(rows, pattern)


def voices(data: Path) -> Iterator[Conversation]:
    """Conversations with an assistant, numbered from 0. Our labels replace that file's marks."""
    text = re.sub("[⟦⟧]", "", (data / "voices-train.txt").read_text(encoding="utf-8"))
    rows = {
        f"voices-{number}": [
            {"role": "user" if side == ">" else "model", "text": said.replace("\\n", "\n")}
            for side, said in re.findall(r"(?m)^([><]) (.*)", block)
        ]
        for number, block in enumerate(re.split(r"(?m)^===.*\n", text)[1:])
    }
    return _with_labels(rows, "voices.jsonl")


def _with_labels(rows: dict[str, list[dict[str, str]]], pattern: str) -> Iterator[Conversation]:
    for path in sorted((HERE / "public_labels").glob(pattern)):
        for record in _records(path):
            said = rows[record["id"]][record["first"] :]
            yield [_labelled(*pair) for pair in zip(said, record["messages"], strict=False)]


def _labelled(said: dict[str, str], marks: dict[str, Any]) -> Message:
    names, stretches = ([Mark(*m) for m in marks.get(key, ())] for key in ("names", "stretches"))
    claims = [
        Claim(sign, attribute, Words(*value), *(own and Words(*own) for own in rest))
        for sign, attribute, value, *rest in marks.get("claims", ())
    ]
    authors = [Words(*words) for words in marks.get("authors", ())]
    side = SIDES[said["role"]]
    return Message(said["text"], side, marks.get("flags", ""), names, stretches, claims, authors)
