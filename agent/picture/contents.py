"""What the page shows, as JSON values. Records refer to each other by their place in a list."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from agent.picture.masking import Masked, masks_of
from memory import Claim, Entity, EntityMemory, Fact, Mention, Message
from memory.schema.links import SELF
from memory.schema.spans import DATE, NAME

YOU = Entity(SELF, "you", "You", ())


def contents_of(memory: EntityMemory) -> dict[str, Any]:
    named = [entity for entity in memory.entities() if entity.type != DATE]
    entities = [YOU, *named]
    facts = {entity.id: memory.facts(entity.id, history=True) for entity in entities}
    mentions = {entity.id: memory.why(entity.id) for entity in named}
    relations, claims = memory.relations(), memory.claims(history=True)
    events = memory.timeline()
    # Read last, so that a chat going on meanwhile leaves nothing without its message.
    messages = [message for message in memory.messages() if message.role == "user"]

    entity_at = {entity.id: index for index, entity in enumerate(entities)}
    message_at = {message.id: index for index, message in enumerate(messages)}
    marks: dict[str, list[tuple[Mention, int]]] = defaultdict(list)
    for entity_id, found in mentions.items():
        for mention in found:
            marks[mention.message_id].append((mention, entity_at[entity_id]))
    with masks_of(memory, messages) as (masked, mask):
        shown = [_message(message, masked[message.id], marks[message.id]) for message in messages]
        own = _claims(claims, entity_at, message_at, mask)
        listed = [
            {
                "name": mask(entity.name),
                "type": entity.type,
                "kind": entity.kind,
                "aliases": [mask(alias) for alias in entity.aliases],
                "claims": own[entity.id],
                "facts": _facts(facts[entity.id], message_at, masked, mask),
            }
            for entity in entities
        ]
        dated = _facts([fact for fact in events if fact.days], message_at, masked, mask)
    return {
        "user": memory.user,
        "entities": listed,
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
        "events": dated,
        "messages": shown,
    }


def _claims(
    claims: Sequence[Claim],
    entity_at: Mapping[str, int],
    message_at: Mapping[str, int],
    mask: Callable[[str], str],
) -> dict[str, list[dict[str, Any]]]:
    """By subject. One between two listed entities is also among the relations."""
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: not claim.current):
        found[claim.subject_id or SELF].append(
            {
                "label": claim.label or claim.attribute,
                "value": mask(claim.value),
                "entity": entity_at.get(claim.value_id or ""),
                "current": claim.current,
                "message": message_at.get(claim.message_id),  # none for what the user stated
            }
        )
    return found


def _facts(
    facts: Sequence[Fact],
    message_at: Mapping[str, int],
    masked: Mapping[str, Masked],
    mask: Callable[[str], str],
) -> list[dict[str, Any]]:
    return [
        {
            "text": mask(masked[fact.message_id].without_secrets(fact.text)),
            "message": message_at[fact.message_id],
            "current": fact.current,
            "until": fact.until and fact.until.date().isoformat(),
            "days": fact.days and [day.isoformat() for day in fact.days],
        }
        for fact in facts
        if fact.message_id in message_at
    ]


def _message(
    message: Message, masked: Masked, marks: Sequence[tuple[Mention, int]]
) -> dict[str, Any]:
    return {
        "text": masked.text,
        "day": message.at.date().isoformat(),
        "time": message.at.strftime("%H:%M"),
        "thread": message.thread,
        "speaker": message.speaker,
        "marks": [
            {
                "start": _in_utf16(masked.text, masked.moved(mention.start)),
                "end": _in_utf16(masked.text, masked.moved(mention.end)),
                "entity": entity,
                "named": mention.kind == NAME,
            }
            for mention, entity in sorted(marks, key=lambda m: (m[0].start, m[0].end))
            if mention.start >= 0 and not masked.hides(mention.start, mention.end)
        ],
    }


def _in_utf16(text: str, offset: int) -> int:
    """JavaScript counts an emoji as two characters."""
    if text.isascii():
        return offset
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2
