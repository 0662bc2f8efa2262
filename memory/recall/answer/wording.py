"""Put an answer into words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from memory.facts.said import Said
from memory.records import Answer
from memory.schema.library import Library
from memory.schema.links import SELF
from memory.schema.spans import Span

LONGEST_QUOTE = 300
MOST_LISTED = 50


def known(text: str, sources: Iterable[Said]) -> Answer:
    return Answer(text, True, _ids(sources))


def unknown(note: str = "", sources: Iterable[Said] = ()) -> Answer:
    return Answer(f"I don't know. {note}".strip(), False, _ids(sources))


def cut_short(answer: Answer) -> Answer:
    return replace(answer, text=f"{answer.text} There may be more.")


def _ids(sources: Iterable[Said]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(said.entry.id for said in sources))


def sentence(text: str) -> str:
    """With a stop at its end. A name keeps its case."""
    return text if text.endswith((".", "!", "?", "”")) else text + "."


def name_of(entity_id: str | None, library: Library) -> str:
    """Empty for somebody who was never named."""
    profile = library.profile(entity_id) if entity_id and entity_id != SELF else None
    return "You" if entity_id == SELF else profile.name if profile else ""


def iso(span: Span) -> str:
    first, last = span.days or ("", "")
    days = str(first) if first == last else f"{first} to {last}"
    return f"{days} {span.time:%H:%M}" if span.time else days


def dated(span: Span) -> str:
    return span.text if span.text == iso(span) else f"{span.text}, {iso(span)}"


def quote(said: Said, library: Library, dates: bool = True, plain: Sequence[str] = ()) -> str:
    """The statement, with its dates resolved and its first pronoun, unless that is in `plain`."""
    notes = {
        link.span.end: iso(link.span)
        for link in said.links
        if dates and link.span.days and link.span.text != iso(link.span)
    }
    first = next(
        (link for link in said.links if link.entity_id != SELF and not link.span.days), None
    )
    if first and first.span.kind == "pronoun" and first.entity_id not in plain:
        end = first.span.end + 2 * (
            said.entry.text[first.span.end : first.span.end + 1] in ("'", "’")
        )
        if (name := name_of(first.entity_id, library)) and not said.entry.text[
            end : end + 1
        ].isalpha():
            notes[end] = name
    parts = []
    for start, end in said.parts:
        text = ""
        for at in sorted(at for at in notes if start < at <= end):
            text += f"{said.entry.text[start:at]} [{notes[at]}]"
            start = at
        parts.append(text + said.entry.text[start:end])
    text = " ".join(" ".join(parts).split())
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[:LONGEST_QUOTE]}…”"


def told(statements: Sequence[Said], library: Library, plain: Sequence[str] = ()) -> str:
    who = statements[0].entry.speaker or "You"
    return f"{who} said: " + " ".join(quote(said, library, plain=plain) for said in statements)
