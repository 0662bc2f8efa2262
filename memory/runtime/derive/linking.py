"""Link an utterance's mentions. Whatever the resolver does, every mention gets a link."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory.resolve.resolver import resolve
from memory.runtime.derive.entities import date_key
from memory.schema.links import (
    CREATED,
    MERGED,
    UNRESOLVED,
    Known,
    Link,
    Resolution,
    Utterance,
)
from memory.schema.spans import DATE
from memory.settings import Settings

RESOLUTION_OFF = "resolution is off"
RESOLUTION_FAILED = "resolution failed"
PINNED = "kept as it was before a forget"


def link_all(utterance: Utterance, known: Known, settings: Settings) -> Resolution:
    resolution = _resolve(utterance, known, settings)
    links = [*_keep_pins(utterance, resolution.links, known), *_link_dates(utterance, known)]
    return replace(resolution, links=sorted(links, key=lambda x: (x.span.start, x.span.end)))


def _resolve(utterance: Utterance, known: Known, settings: Settings) -> Resolution:
    reason = RESOLUTION_OFF
    if settings.resolution:
        try:
            return resolve(utterance, known, settings)
        except Exception as error:  # resolution never gates a write; the stats count these
            reason = RESOLUTION_FAILED
            logging.getLogger("memory").warning(
                "Resolution failed (%r), so the mentions stay unresolved until a rebuild.", error
            )
    seq, spans = utterance.entry.seq, (span for span in utterance.spans if span.kind != DATE)
    if utterance.doc is None:  # a declared entity exists in any case
        id = utterance.new_id(utterance.spans[0])
        return Resolution([Link(seq, span, id, CREATED, 1.0, reason) for span in spans])
    return Resolution([Link(seq, span, None, UNRESOLVED, 0.0, reason) for span in spans])


def _keep_pins(utterance: Utterance, links: Sequence[Link], known: Known) -> Iterator[Link]:
    """With its antecedent forgotten, a pronoun or role must not move to someone else."""
    pins = {(start, end): id for start, end, id in utterance.entry.data.get("pins", ())}
    for link in links:
        place = (link.span.start, link.span.end)
        if place not in pins:
            yield link
            continue
        pinned = known.profile(pins[place]) if pins[place] else None
        if link.entity_id == (pinned.id if pinned else pins[place]) or link.action == CREATED:
            yield link
        elif pinned:
            yield replace(link, entity_id=pinned.id, action=MERGED, reason=PINNED, candidates=())
        else:
            yield Link(link.seq, link.span, None, UNRESOLVED, 0.0, PINNED)


def _link_dates(utterance: Utterance, known: Known) -> Iterator[Link]:
    keys = {span: date_key(span.days) for span in utterance.spans if span.days}
    ids = {key: found[0].id for key, found in known.candidates(set(keys.values()), 1).items()}
    for span, key in keys.items():
        action = MERGED if key in ids else CREATED
        if key not in ids:
            ids[key] = utterance.new_id(span)
        yield Link(utterance.entry.seq, span, ids[key], action, 1.0, span.reason)
