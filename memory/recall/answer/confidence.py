"""The chance that a passage answers a question: a logistic model over a few features.

training/answers.py fits the weights, once with the reranker and once without.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from memory.models.reranker import Reranker
from memory.recall.answer.passages import Passage, asked_terms, terms_of
from memory.recall.answer.question import Party, Question
from memory.recall.answer.wording import links_in, name_of
from memory.schema.links import SELF
from memory.schema.reading import OWN
from memory.schema.spans import PERSON, SPEAKER
from memory.schema.statements import DENIAL, FACT

WEIGHTS = Path(__file__).with_name("weights.json")
RERANKED, PLAIN = "reranked", "plain"

Features = dict[str, float]


def best_of(passages: Sequence[Passage], reranker: Reranker | None) -> tuple[Passage, bool]:
    """The likeliest passage, and whether it is likely enough to be given."""
    model = _models()[RERANKED if reranker else PLAIN]
    odds = [
        sum(weight * own[name] for name, weight in model["weights"].items())
        for own in features(passages, reranker)
    ]
    return passages[odds.index(max(odds))], 1 / (1 + math.exp(-max(odds))) >= model["threshold"]


@cache
def _models() -> Any:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))


def features(passages: Sequence[Passage], reranker: Reranker | None) -> list[Features]:
    question, rows = passages[0].question, [_own_features(passage) for passage in passages]
    terms = asked_terms(question)
    unheard = terms.difference(*(terms_of(passage.text) for passage in passages))
    for rank, (passage, own) in enumerate(zip(passages, rows, strict=True)):
        own["rank"] = math.log1p(rank)
        own["search_behind"] = math.log1p(passages[0].hit.score - passage.hit.score)
        own["covered_behind"] = max(row["covered"] for row in rows) - own["covered"]
        own["unheard"] = len(unheard) / max(len(terms), 1)
        own["told_again"] = not question.is_past and any(
            other.heard.entry.at > passage.heard.entry.at
            and row["covered"] >= own["covered"] > 0
            and row["value"] >= own["value"]
            and row["no_subject"] <= own["no_subject"]
            for other, row in zip(passages, rows, strict=True)
        )
    if reranker:
        scores = reranker.scores(_reworded(passages[0]), [passage.text for passage in passages])
        for at, own in enumerate(rows):
            rival = max(scores[:at] + scores[at + 1 :], default=scores[at])
            own["score"], own["margin"] = scores[at] / 5, math.tanh((scores[at] - rival) / 4)
    return rows


def _own_features(passage: Passage) -> Features:
    question, terms = passage.question, asked_terms(passage.question)
    covered = passage.covered(passage.sentences) | (terms & terms_of(passage.prompt))
    has_value = bool(passage.values(passage.sentences))
    mood = passage.clause.statement.mood if passage.clause and passage.voice == OWN else FACT
    absent = [party for party in question.parties if not _is_there(party, passage)]
    return {
        "bias": 1,
        "terms": math.log1p(len(terms)),
        "covered": len(covered) / len(terms) if terms else 1,
        "covered_at_once": len(passage.covered([passage.best])) / len(terms) if terms else 1,
        "value": bool(passage.values([passage.best])),
        "no_value": bool(question.wants) and not has_value,
        "no_subject": question.subject in absent,
        "no_party": any(party != question.subject for party in absent),
        "other_speaker": _is_by_another(question, passage),
        "not_in_ledger": bool(question.attribute),
        "unsure": mood not in (FACT, DENIAL) and not question.has("unsure"),
        "other_voice": passage.voice != OWN,
    }


def _is_there(party: Party, passage: Passage) -> bool:
    links = links_in(passage.heard, passage.sentences)
    if party.ids == (SELF,):
        # Chat drops the "I", so the user is missing only where somebody else is spoken of.
        own = links_in(passage.heard, passage.clause.parts if passage.clause else [passage.best])
        people = [x for x in own if x.span.type == PERSON and x.traits.get("part") == "subject"]
        is_another = bool(people) and all(link.entity_id != SELF for link in people)
        return not (is_another or passage.heard.entry.speaker)
    ids = {link.entity_id for link in links} | {_writer(passage)}
    words = party.label or passage.question.query.text[party.start : party.end]
    is_worded = terms_of(words) <= terms_of(passage.text) and not (party.label and party.ids)
    is_owned = not party.owner or party.owner.ids == (SELF,) or _is_there(party.owner, passage)
    return not ids.isdisjoint(party.ids) or (is_worded and is_owned)


def _writer(passage: Passage) -> str | None:
    return next((x.entity_id for x in passage.heard.links if x.span.kind == SPEAKER), None)


def _is_by_another(question: Question, passage: Passage) -> bool:
    """Whether it asks about somebody in a group chat, who did not write this."""
    party = question.subject
    while party and party.owner:
        party = party.owner
    profiles = map(passage.statements.library.profile, party.ids if party else ())
    speakers = [profile.id for profile in profiles if profile and profile.speaker]
    return bool(speakers) and _writer(passage) not in speakers


def _reworded(passage: Passage) -> str:
    """The question, with a name beside each role and pronoun, as the passages have."""
    text = passage.question.query.text
    for party in reversed(passage.question.parties):
        names = " and ".join(name_of(id, passage.statements.library) for id in party.ids)
        if names and terms_of(names).isdisjoint(terms_of(text[party.start : party.end])):
            text = f"{text[: party.end]} {names}{text[party.end :]}"
    return text
