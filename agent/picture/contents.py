"""What the page shows, as JSON values. Records refer to each other by their place in a list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from memory import Entity, EntityMemory, Fact, Mention, Message
from memory.schema.links import SELF
from memory.schema.spans import DATE, NAME

YOU = Entity(SELF, "you", "You", ())


def contents_of(memory: EntityMemory) -> dict[str, Any]:
    named = [entity for entity in memory.entities() if entity.type != DATE]
    entities = [YOU, *named]
    facts = {entity.id: memory.facts(entity.id, history=True) for entity in entities}
    mentions = {entity.id: memory.why(entity.id) for entity in named}
    relations = memory.relations()
    events = memory.timeline()
    # Read last, so that a chat going on meanwhile leaves nothing without its message.
    messages = [message for message in memory.messages() if message.role == "user"]

    entity_at = {entity.id: index for index, entity in enumerate(entities)}
    message_at = {message.id: index for index, message in enumerate(messages)}
    marks: dict[str, list[tuple[Mention, int]]] = defaultdict(list)
    for entity_id, found in mentions.items():
        for mention in found:
            marks[mention.message_id].append((mention, entity_at[entity_id]))
    return {
        "user": memory.user,
        "entities": [
            {
                "name": entity.name,
                "type": entity.type,
                "kind": entity.kind,
                "aliases": entity.aliases,
                "facts": _facts(facts[entity.id], message_at),
            }
            for entity in entities
        ],
        "relations": [
            {
                "from": entity_at[relation.subject_id or SELF],
                "to": entity_at[relation.object_id],
                "label": relation.label,
                "current": relation.current,
            }
            for relation in relations
            if {relation.subject_id or SELF, relation.object_id} <= entity_at.keys()
        ],
        "events": _facts([fact for fact in events if fact.days], message_at),
        "messages": [_message(message, marks[message.id]) for message in messages],
    }


def _facts(facts: Sequence[Fact], message_at: Mapping[str, int]) -> list[dict[str, Any]]:
    return [
        {
            "text": fact.text,
            "message": message_at[fact.message_id],
            "current": fact.current,
            "until": fact.until and fact.until.date().isoformat(),
            "days": fact.days and [day.isoformat() for day in fact.days],
        }
        for fact in facts
        if fact.message_id in message_at
    ]


def _message(message: Message, marks: Sequence[tuple[Mention, int]]) -> dict[str, Any]:
    return {
        "text": message.text,
        "day": message.at.date().isoformat(),
        "time": message.at.strftime("%H:%M"),
        "thread": message.thread,
        "speaker": message.speaker,
        "marks": [
            {
                "start": _in_utf16(message.text, mention.start),
                "end": _in_utf16(message.text, mention.end),
                "entity": entity,
                "named": mention.kind == NAME,
            }
            for mention, entity in sorted(marks, key=lambda m: (m[0].start, m[0].end))
            if mention.start >= 0
        ],
    }


def _in_utf16(text: str, offset: int) -> int:
    """JavaScript counts an emoji as two characters."""
    if text.isascii():
        return offset
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2
