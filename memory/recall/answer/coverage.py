"""The signals that come from how well a statement matches a question's terms."""

import math
from collections.abc import Sequence

from memory.recall.answer import vocabulary
from memory.recall.answer.evidence import NEIGHBOUR, SENTENCE, Evidence
from memory.recall.answer.matching import MEMBER, VAGUE
from memory.recall.answer.question import AMOUNT, LIGHT, THING, VERB, YES_NO, Question, Term

# With few words to go on, coverage is pulled towards this.
PRIOR, PRIOR_WEIGHT = 0.6, 0.2
Signals = dict[str, float]


def weights_of(terms: Sequence[Term], pool: Sequence[Evidence]) -> list[float]:
    """A term that many statements have tells them apart less."""
    counts = (sum(one.own[at] >= MEMBER for one in pool) for at in range(len(terms)))
    pairs = zip(terms, counts, strict=True)
    return [term.weight / (1 + 0.2 * math.log(max(1, count))) for term, count in pairs]


def coverage(question: Question, weights: Sequence[float], one: Evidence) -> Signals | None:
    """None if the statement can't be the answer."""
    terms, own, near, focus = question.terms, one.own, one.near, question.focus
    if not question.sought:  # "How old am I?"
        is_own = question.wants == AMOUNT and question.has("i ") and "i" in one.said.stems
        return {"words_near": 1.0, "names_near": 1.0, "focus": 0.0} if is_own else None
    names = [at for at, x in enumerate(terms) if (x.is_name or x.days) and not x.is_optional]
    words = [at for at, term in enumerate(terms) if term.is_content]
    heavy = [at for at in words if terms[at].weight > LIGHT]
    if any(_rules_out(question, *row) for row in zip(question.sought, own, near, strict=True)):
        return None
    opposed = (vocabulary.opposites(terms[at].stems[-1]) for at in heavy if not own[at])
    if any(not one.said.stems.isdisjoint(opposites) for opposites in opposed):
        return None
    if (names or not words) and not any(near[at] for at in names or range(len(near))):
        return None

    def share(row: Sequence[float]) -> float:
        matched = sum(weights[at] * row[at] for at in words) + PRIOR * PRIOR_WEIGHT
        return matched / (sum(weights[at] for at in words) + PRIOR_WEIGHT)

    is_quoted = focus is not None and question.wants == THING
    unheld = [at for at in names if terms[at].role and not terms[at].entities]
    return {
        "names_near": min((near[at] for at in names), default=SENTENCE),
        "names_own": sum(own[at] for at in names) / len(names) if names else VAGUE,
        "words_near": share(near),
        "words_own": share(own),
        "best_word": max((near[at] for at in heavy), default=near[-1] if is_quoted else SENTENCE),
        "worst_noun": min((near[at] for at in words if terms[at].weight == 1), default=SENTENCE),
        "verb_own": max((own[at] for at in words if terms[at].weight == VERB), default=VAGUE),
        "role_missing": max((1 - near[at] for at in unheld), default=0.0),
        "focus": near[-1] - VAGUE if focus and not focus.is_optional else 0.0,
        "focus_thing": own[-1] - VAGUE if is_quoted else 0.0,
        "choice": float(bool(focus and (focus.is_name or focus.role))),
        "hints": max((near[at] for at, x in enumerate(terms) if x.is_optional), default=0.0),
    }


def _rules_out(question: Question, term: Term, own: float, near: float) -> bool:
    if term is question.asked:
        return own < VAGUE and near <= SENTENCE
    if term.is_content and question.wants == YES_NO and term.weight > LIGHT:
        return not own and near > NEIGHBOUR  # it is said, but of something else
    if term.is_content:
        return vocabulary.is_closed(term.stems[0]) and near < VAGUE
    is_required = term.is_name and not (term.role or term.is_optional or term is question.focus)
    return is_required and near < (SENTENCE if question.wants == YES_NO else NEIGHBOUR)
