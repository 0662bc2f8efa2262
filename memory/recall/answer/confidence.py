"""The chance that a passage answers a question: a softmax over the passages and "none".

training/answers.py fits the weights, once with the reranker and once without.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from memory.lang.asking import asks
from memory.lang.stems import words_of
from memory.models.reranker import Reranker
from memory.recall.answer.passages import Passage, asked_terms, terms_of
from memory.recall.answer.question import Party, Question, vocabulary
from memory.recall.answer.wording import links_in, name_of
from memory.recall.search.ranking import TOLD_WITHIN
from memory.schema.log import REPLY
from memory.schema.reading import OWN
from memory.schema.statements import DENIAL, FACT

WEIGHTS = Path(__file__).with_name("weights.json")
# People come back to a matter for months, so their chats hold more near misses than were fitted.
BETWEEN_PEOPLE = 0.55

Features = dict[str, float]


def best_of(passages: Sequence[Passage], reranker: Reranker | None) -> tuple[Passage, bool]:
    """The likeliest passage, and whether it is likely enough to be given."""
    model = _models()[model_name(bool(passages[0].question.attribute), bool(reranker))]
    rows = features(passages, reranker)
    odds = [sum(weight * own[name] for name, weight in model["weights"].items()) for own in rows]
    if not reranker:  # then nothing can vouch for a passage that has none of the words
        odds = [-math.inf if own["outcovered"] else x for x, own in zip(odds, rows, strict=True)]
    best = passages[odds.index(max(odds))]
    bar = max(model["threshold"], BETWEEN_PEOPLE if best.writer else 0)
    return best, chance_of_best(odds) >= bar


def chance_of_best(odds: Sequence[float]) -> float:
    """The odds are logarithms, and those that no passage answers are 0."""
    return 1 / sum(math.exp(other - max(odds)) for other in (0, *odds))


def model_name(is_for_ledger: bool, is_reranked: bool) -> str:
    """That the ledger has no answer is evidence too, so those questions have their own weights."""
    return f"{'ledger' if is_for_ledger else 'open'}, {'reranked' if is_reranked else 'plain'}"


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
        own["outcovered"] = own["none_covered"] and any(row["all_covered"] for row in rows)
        own["unheard"] = len(unheard) / max(len(terms), 1)
        own["noun_unheard"] = bool(unheard & _first_noun(question))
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
    clause = passage.clause.parts if passage.clause else [passage.best]
    absent = [party for party in question.parties if not passage.speaks_of(party)]
    return {
        "bias": 1,
        "terms": math.log1p(len(terms)),
        "covered": len(covered) / len(terms) if terms else 1,
        "value": bool(passage.values([passage.best])),
        "value_near": _value_nearness(passage),
        "no_value": bool(question.wants) and not has_value,
        "no_amount": question.wants in ("money", "number") and not has_value,
        # The day of telling dates what has happened, and nothing to come.
        "no_date_ahead": question.wants == "date" and not (has_value or question.has("bygone")),
        "none_covered": bool(terms) and not covered,
        "all_covered": covered == terms,
        "no_noun": bool(_first_noun(question) - covered),
        "search": math.log1p(max(passage.hit.score, 0)),
        "advice": question.has("advice"),
        "group": passage.writer is not None,
        "asks": asks(passage.heard.entry.text[slice(*passage.best)]),
        "no_subject": question.subject in absent,
        "no_party": any(party != question.subject for party in absent),
        "other_speaker": _is_by_another(question, passage),
        "tells": passage.tells([passage.best]),
        "tells_value": passage.tells(clause) and bool(passage.values(clause) or not question.wants),
        "subject_at_once": question.subject is not None and _is_named(question.subject, passage),
        "those_days": bool(question.days) and not _is_of_other_days(passage),
        "other_days": _is_of_other_days(passage),
        "unsure": mood not in (FACT, DENIAL) and not question.has("unsure"),
        "other_voice": passage.voice not in (OWN, REPLY),
        "reply": passage.voice == REPLY,
        "reply_asked_for": question.has("replied") * (1 if passage.voice == REPLY else -1),
    }


def _value_nearness(passage: Passage) -> float:
    """1 where a value stands next to one of the question's words, and less the further off."""
    words = words_of(passage.heard.entry.text[slice(*passage.best)])
    values = {word for value in passage.values([passage.best]) for word in words_of(value)}
    terms = asked_terms(passage.question)
    anchors = [at for at, word in enumerate(words) if terms_of(word) & terms]
    gaps = (abs(at - x) for at, word in enumerate(words) if word in values for x in anchors)
    return min(1, 2 / min((gap for gap in gaps if gap), default=math.inf))


def _first_noun(question: Question) -> set[str]:
    """What it asks for, as "rank" in "What is my chess rank?" and "size" in "What size is it?"."""
    terms = asked_terms(question)
    nouns = (x for x in question.query.doc if x.pos_ == "NOUN" and x.dep_ != "compound")
    return next(filter(None, (terms_of(token.text) & terms for token in nouns)), set())


def _is_named(party: Party, passage: Passage) -> bool:
    """Whether the clause itself speaks of the party, and not just of something that is theirs."""
    links = links_in(passage.heard, passage.clause.parts if passage.clause else [passage.best])
    own = (link.span.text.lower() for link in links if link.entity_id in party.ids)
    return not vocabulary("owning").issuperset(own)


def _is_of_other_days(passage: Passage) -> bool:
    """Whether the question names days that it neither speaks of nor was said soon after."""
    if not passage.question.days:
        return False
    first, last = (day.toordinal() for day in passage.question.days)
    said = passage.heard.entry.at.toordinal()
    days = (link.span.days for link in passage.heard.links if link.span.days)
    is_spoken_of = any(a.toordinal() <= last and first <= b.toordinal() for a, b in days)
    return not (is_spoken_of or first <= said <= last + TOLD_WITHIN)


def _is_by_another(question: Question, passage: Passage) -> bool:
    """Whether it asks about somebody in a group chat, who did not write this."""
    party = question.subject
    while party and party.owner:
        party = party.owner
    profiles = map(passage.statements.library.profile, party.ids if party else ())
    speakers = [profile.id for profile in profiles if profile and profile.speaker]
    return bool(speakers) and passage.writer not in speakers


def _reworded(passage: Passage) -> str:
    """The question, with a name beside each role and pronoun, as the passages have."""
    text = passage.question.query.text
    for party in reversed(passage.question.parties):
        names = " and ".join(name_of(id, passage.statements.library) for id in party.ids)
        if names and terms_of(names).isdisjoint(terms_of(text[party.start : party.end])):
            text = f"{text[: party.end]} {names}{text[party.end :]}"
    return text
