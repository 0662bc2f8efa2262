"""Tell a file's format."""

import re
from collections.abc import Callable, Iterator

from memory.files.readers.documents import read_chatgpt, read_json
from memory.files.readers.lines import read_lines
from memory.files.readers.markdown import read_markdown
from memory.files.readers.records import BadRowError, Item
from memory.files.readers.slack import read_slack
from memory.files.readers.sources import Source
from memory.files.readers.tables import is_table, read_table
from memory.files.readers.telegram import read_telegram
from memory.files.readers.transcripts import is_transcript, read_transcript
from memory.files.readers.whatsapp import is_whatsapp, read_whatsapp

READERS: dict[str, Callable[[Source], Iterator[Item]]] = {
    "text": read_lines,
    "jsonl": read_json,
    "csv": read_table,
    "openai": read_json,
    "chatgpt": read_chatgpt,
    "claude": read_json,
    "whatsapp": read_whatsapp,
    "telegram": read_telegram,
    "slack": read_slack,
    "transcript": read_transcript,
    "markdown": read_markdown,
}
FORMATS = tuple(READERS)
HEAD = 50_000  # characters that a format has to show itself in
STARTS_AS_JSON = re.compile(r'[\s\[]*\{\s*"[^"\n]*"\s*:')
# Each pattern has to be found. Quotes inside a message are escaped, so its words can't match.
JSON_SIGNS = {
    "chatgpt": [r'"mapping"\s*:'],
    "claude": [r'"chat_messages"\s*:'],
    "telegram": [
        r'"(?:date_unixtime|text_entities|personal_information|frequent_contacts)"\s*:'
        r'|"type"\s*:\s*"(?:personal_chat|saved_messages|(?:private|public)_(?:super)?group)"'
    ],
    "slack": [r'"ts"\s*:\s*"\d{9,}\.\d+"', r'"type"\s*:\s*"message"', r'"(?:user|subtype)"\s*:'],
    "openai": [r'"role"\s*:', r'"content"\s*:'],
}
UNREAD_JSON = {
    "a Google Chat export": r'"creator"\s*:\s*\{[^{}]*"user_type"',
    "a Skype export": r'"MessageList"\s*:',
    "Google's activity export": r'"activityControls"\s*:|"safeHtmlItem"\s*:',
}
UNREAD_TEXT = {
    "Telegram's HTML export (export it as JSON)": r'\A\s*<(?s:.*)class="page_wrap"',
    "ChatGPT's chat.html (name the zip)": r"\A\s*<(?s:.*)<title>ChatGPT Data Export",
    "a web page": r"(?i)\A\s*<(?:!doctype html|html)",
    "an XML file, such as an SMS backup": r"\A\s*<\?xml",
    "a LINE chat": r"\A\s*\[LINE\]",
    "a KakaoTalk chat": r"\A.*KakaoTalk.*\n.*\d{4}",
    "a Discord chat (export it as JSON or CSV)": r"\A\s*={20,}\nGuild: ",
    "an iMessage export": r"\A\s*\w{3} \d\d, \d{4} +\d+:\d\d:\d\d [AP]M.*\n(?:Me|\+\d+|\S+@\S+)\n",
    "a copied Telegram chat (export it as JSON)": r"\A\s*.{1,60}, \[[\d./ -]+\d:\d\d[^]]*\]:?\n",
    "a meeting's captions": r"\A\s*(?:WEBVTT|1\n[\d:,.]+ --> )",
    "a mailbox": r"\AFrom \S+ \w{3} \w{3} ",
}
# A time, then a speaker: "[09:01] <tom> Hi", or WhatsApp with a clock that we don't know.
LOG_LINE = re.compile(
    r"\W?(?:\[[^]\n]{0,30}\d:\d\d[^]\n]{0,12}\] |\d+[./-] ?\d+[./-] ?\d+.{0,12}\d:\d\d.{0,8} - )"
    r"(?:[^:\n]{1,40}: |<[^>\n]+> )|[\d :-]*\d:\d\d <[^>\n]+> "
)


def detect(source: Source) -> str:
    suffix, head = source.path.suffix.lower(), source.text[:HEAD]
    if suffix in (".json", ".jsonl", ".ndjson") or STARTS_AS_JSON.match(head):
        _refuse_unread(head, UNREAD_JSON, "jsonl")
        found = (name for name, signs in JSON_SIGNS.items() if _has_all(signs, head))
        return next(found, "jsonl")
    if suffix in (".csv", ".tsv"):
        return "csv"
    if is_whatsapp(head):
        return "whatsapp"
    _refuse_unread(head, UNREAD_TEXT, "text")
    lines = [line for line in head.split("\n") if line.strip()]
    if sum(bool(LOG_LINE.match(line)) for line in lines) > max(len(lines) / 2, 1):
        raise _unread("a chat log with times and speakers", "text")
    if is_transcript(source.text):
        return "transcript"
    if suffix in (".md", ".markdown"):
        return "markdown"
    return "csv" if is_table(source.text) else "text"


def _has_all(signs: list[str], head: str) -> bool:
    return all(re.search(sign, head) for sign in signs)


def _refuse_unread(head: str, kinds: dict[str, str], format: str) -> None:
    for kind, sign in kinds.items():
        if re.search(sign, head):
            raise _unread(kind, format)


def _unread(kind: str, format: str) -> BadRowError:
    return BadRowError(
        "",
        f"this is {kind}, which ingest can't read. Turn it into CSV with the columns at, speaker "
        f"and text or, if all of it is your own words, use --format {format}.",
    )
