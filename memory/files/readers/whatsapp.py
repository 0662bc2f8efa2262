"""WhatsApp's chat export, as Android and iOS write it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from memory.files.readers.records import BadRowError, Item, Record, any_of, lines_in
from memory.files.readers.sources import Source
from memory.files.report import Skipped

DATE = r"(?P<date>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4})\.?"
TIME = r"(?P<time>\d{1,2}[:.]\d\d(?:[:.]\d\d)?)(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?"
STAMPS = (
    re.compile(rf"{DATE},?\s+{TIME}\s+[-–]\s+"),  # Android
    re.compile(rf"\[{DATE},?\s+{TIME}\]\s+"),  # iOS
    re.compile(rf"\[{TIME},\s+{DATE}\]\s+"),  # copied from the screen
)
SPEAKER = re.compile(r"([^:]{1,80}):(?:\s|$)")
# iOS puts this before all that the app wrote itself, in any language.
APPS_OWN = "\u200e"
INVISIBLE = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"))
NOTICE = "a system notice"
NO_WORDS = "an attachment, a call, a notice or a deleted message"


def is_whatsapp(text: str) -> bool:
    lines = [line.translate(INVISIBLE).strip() for line in text.split("\n") if line.strip()]
    stamps = [_stamp(line) for line in lines]
    rests = [stamp.string[stamp.end() :] for stamp in stamps if stamp]
    # A diary has times too, but no speakers.
    spoken = sum(bool(SPEAKER.match(rest)) or "WhatsApp" in rest for rest in rests)
    opens = any(stamps[: 5 if len(rests) > 1 else 1])
    return opens and spoken * 3 >= len(rests)


def read_whatsapp(source: Source) -> Iterator[Item]:
    path = source.path
    thread = (path.parent.name.removesuffix(".zip") if path.stem == "_chat" else path.stem).strip()
    turns: list[tuple[str, re.Match[str], list[str]]] = []
    for where, line in lines_in(source.text):
        if stamp := _stamp(line.lstrip(" \u200e\u200f")):
            turns.append((where, stamp, [stamp.string[stamp.end() :]]))
        elif turns:
            turns[-1][2].append(line)
        elif line.strip():
            yield Skipped(where, "a line above the first speaker")
    if not turns:
        raise BadRowError("", "no line starts with a date and a time. Leave out --format.")
    for where, stamp, lines in turns:
        item = _message(where, lines, is_ios=stamp[0].startswith("["))
        if isinstance(item, Record):
            half = f" {stamp['half'].upper()}M" if stamp["half"] else ""
            at = f"{stamp['date']} {stamp['time'].replace('.', ':')}{half}"
            item = replace(item, at=at, thread=thread[:100] or "WhatsApp", is_thread_lasting=False)
        yield item


def _stamp(line: str) -> re.Match[str] | None:
    return next(filter(None, (stamp.match(line) for stamp in STAMPS)), None)


def _message(where: str, lines: list[str], is_ios: bool) -> Item:
    found = SPEAKER.match(lines[0])
    if not found or re.search(any_of("whatsapp", "notices"), found[1]):
        return Skipped(where, NOTICE)
    # A tilde marks somebody who is not among the contacts.
    speaker = " ".join(found[1].translate(INVISIBLE).lstrip("~").split()) or found[1]
    lines = [lines[0][found.end() :], *lines[1:]]
    if is_ios and lines[0].startswith(APPS_OWN):
        lines = lines[1:]
    text = _placeholders().sub("", "\n".join(lines).rstrip()).translate(INVISIBLE).strip()
    if not text:
        return Skipped(where, NO_WORDS)
    return Record(where, text, speaker=speaker, role="user")


@cache
def _placeholders() -> re.Pattern[str]:
    stands_in, suffix = any_of("whatsapp", "placeholders"), any_of("whatsapp", "suffixes")
    return re.compile(
        rf"\A(?:{stands_in})\.?\Z"
        r"|\A<[^<>\n]+ [^<>\n]+>$"  # "<Media omitted>", in any language
        r"|\A.{1,200}\.\w{2,5} \(file attached\)$"
        r"|\A\u200e?[A-Z]{3}-\d{8}-WA\d+\.\w+ \(.*\)$"
        rf"|(?:{suffix}|{APPS_OWN}(?:<[^<>\n]+>|{stands_in}))[ \t]*$",
        re.MULTILINE,
    )
