"""Decide who each mention is."""

from memory.extract.spans import DATE, DESCRIPTOR, PERSON, PRONOUN
from memory.resolve.protocol import SELF, Known, Link, Resolution, Utterance
from memory.settings import Settings


def resolve(utterance: Utterance, known: Known, settings: Settings) -> Resolution:
    entry, links = utterance.entry, list[Link]()
    earlier = [link for _, old in known.recent(entry.thread, 3) for link in old]
    for span in utterance.spans:
        if span.kind == DATE:
            continue
        found: str | None
        if span.text.lower() in ("i", "me", "my"):
            found = links[0].entity_id if entry.speaker else SELF
        elif span.kind in (PRONOUN, DESCRIPTOR):
            ids = [x.entity_id for x in earlier + links if x.span.type == PERSON]
            found = next((id for id in reversed(ids) if id not in (SELF, None)), None)
        elif utterance.doc is None and links:
            found = links[0].entity_id
        else:
            key = "w:" + "".join(span.text.casefold().split()[:1])
            same = [p for p in known.candidates([key], 20).get(key, []) if p.type == span.type]
            found = same[0].id if same else utterance.new_id(span)
        links.append(Link(entry.seq, span, found, "merged" if found else "unresolved", 1.0, "near"))
    return Resolution(links)
