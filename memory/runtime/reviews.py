"""The review queue: the doubtful links, each question once."""

from dataclasses import dataclass
from typing import Any

from memory.errors import InputError
from memory.extract.tidy import fold
from memory.records import Review
from memory.runtime import views
from memory.schema.ids import opaque_id
from memory.schema.links import Link
from memory.store.session import Session


@dataclass(frozen=True, slots=True)
class Question:
    review: Review
    links: list[Link]  # every mention that raises it, the first one first


def open_questions(session: Session) -> list[Question]:
    """The surest first."""
    groups: dict[object, list[Link]] = {}
    for link in sorted(session.derived.unsettled(), key=lambda link: (link.seq, link.span.start)):
        sides = frozenset({link.entity_id or fold(link.span.text), *link.candidates})
        groups.setdefault(sides, []).append(link)
    firsts = [links[0] for links in groups.values()]
    questions = []
    for links, mention in zip(groups.values(), views.as_mentions(session, firsts), strict=True):
        profiles = map(session.derived.profile, links[0].candidates)
        if candidates := tuple(views.as_entity(p) for p in profiles if p and p.name):
            id = opaque_id("review", mention.message_id, mention.start)[:8]
            review = Review(id, mention, candidates, mention.score, mention.reason)
            questions.append(Question(review, links))
    return sorted(questions, key=lambda question: -question.review.score)


def verdict(
    session: Session, review_id: str, confirm: bool, entity_id: str | None
) -> dict[str, Any]:
    """The data of the decision that answers a review."""
    question = next((q for q in open_questions(session) if q.review.id == review_id), None)
    if question is None:
        raise InputError(f"There is no open review {review_id!r}. List the reviews for their ids.")
    ids = [candidate.id for candidate in question.review.candidates]
    entries = session.log.by_seq({link.seq for link in question.links})
    links = question.links
    if confirm:  # a tied name may mean someone else in another thread
        links = [x for x in links if entries[x.seq].thread == entries[links[0].seq].thread]
    mentions = [[entries[link.seq].id, link.span.start, link.span.end] for link in links]
    if not confirm:
        return {"mentions": mentions, "others": ids}
    chosen = ids[0] if entity_id is None else views.profile_of(session, entity_id).id
    if chosen not in ids:
        raise InputError(f"{entity_id!r} is not a candidate here. Choose from {', '.join(ids)}.")
    return {"mentions": mentions, "entity": chosen}
