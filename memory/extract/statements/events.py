"""Read what happens when and where, and what a clause moves, stops or corrects."""

from collections.abc import Iterator
from itertools import takewhile

from memory.extract.statements.clauses import Clause
from memory.extract.statements.shape import NAMES, Phrase, Word, cue, pattern
from memory.lang.stems import listed, stem
from memory.schema import statements as p
from memory.schema.statements import EventClaim, Statement

MOST_TOPICS = 6


def topics_of(clause: Clause) -> tuple[str, ...]:
    """The stems of the nouns; where it has none, of the verbs."""
    words = [word for word in (*clause.lead, *clause.phrase.words) if _is_topic(word)]
    nouns = [word for word in words if word.is_noun]
    chosen = nouns or [word for word in words if word.token.pos_ == "VERB"]
    return tuple(dict.fromkeys(stem(word.role or word.shape) for word in chosen))[:MOST_TOPICS]


def _is_topic(word: Word) -> bool:
    if word.shape == "R":
        return word.token.dep_ in ("compound", "pobj", "dobj") or word.link is None
    return (
        word.shape.isalpha()
        and word.shape.islower()
        and word.token.lemma_.lower() not in listed("no_topic")
    )


def event_claims(clause: Clause, correcting: bool) -> Iterator[EventClaim]:
    phrase = clause.phrase
    moved = phrase.find("moved")
    values = list(_values(phrase))
    for relation, first, last in values:
        if first >= clause.firm and not phrase.has("inability"):
            continue
        change = p.STATED
        if moved is not None:
            rivals = [at for kind, at, _ in values if kind == relation]
            change = _change(phrase, moved, first, rivals, relation)
        value = (phrase.words[first].ref[0], phrase.words[last].ref[1])
        yield EventClaim(relation, value=value, change=change)
        if correcting and relation == p.AMOUNT:
            yield EventClaim(p.CORRECTS, value=value)
    if correcting:
        for word in phrase.words[: clause.firm]:
            if word.shape in (*NAMES, "D") and word.token.dep_ not in (
                "nsubj",
                "nsubjpass",
                "poss",
            ):
                yield EventClaim(p.CORRECTS, value=word.ref)


def _values(phrase: Phrase) -> Iterator[tuple[str, int, int]]:
    for at, word in enumerate(phrase.words):
        if word.shape == "D":
            yield p.WHEN, at, at
        elif word.shape in ("L", "O") and pattern("(in|at|to|from) (the )?$").search(
            phrase.before(at)
        ):
            yield p.WHERE, at, at
    for match in phrase.matches("amount"):
        yield p.AMOUNT, phrase.index(match.start()), phrase.index(match.end() - 1)


def _change(phrase: Phrase, moved: int, at: int, rivals: list[int], relation: str) -> str:
    """In "moved from Monday to Friday", Monday is past and Friday new."""
    before = phrase.before(at)
    if len(rivals) > 1 and pattern("(from|was) (the |on )?$").search(before):
        return p.PAST
    if pattern("(to|until|till|for) (the )?$").search(before) and at > moved:
        return p.NEW
    is_verb = phrase.words[moved].shape not in ("now", "instead", "after", "new")
    if is_verb:
        return p.PAST if len(rivals) > 1 and at < moved and relation == p.WHEN else p.STATED
    return p.STATED if relation == p.WHERE and moved > at else p.NEW


def stop_claims(clause: Clause) -> Iterator[EventClaim]:
    phrase = clause.phrase
    if clause.mood not in (p.FACT, p.DENIAL):
        return
    if swap := cue("swapped").search(phrase.shape):
        old, new = (phrase.words[phrase.index(swap.start(name))] for name in ("old", "new"))
        if phrase.index(swap.start("new")) < clause.firm:
            yield EventClaim(p.REPLACES, new.ref, old.ref, change=p.NEW)
        return
    if (at := phrase.find("cancelled")) is not None and at <= clause.firm:
        yield EventClaim(p.STOPS)
    match = cue("stopped").search(phrase.shape)
    if match is None or phrase.index(match.start()) > clause.firm:
        return
    following = phrase.words[phrase.index(match.end()) :][:4]
    if following and following[0].shape in ("it", "them", "that"):
        nouns = [x for x in clause.earlier if x.token.dep_ == "nsubj" and x.token.pos_ != "PRON"]
        stopped = [*nouns, *clause.lead][-1:]
    else:
        run = takewhile(lambda word: word.token.pos_ not in ("ADP", "CCONJ", "PUNCT"), following)
        stopped = [x for x in run if x.shape in NAMES or _can_stop(x)]
    for word in stopped[-1:]:
        # A stem from another sentence would outlive forgetting that one.
        if word.start >= clause.sentence:
            yield EventClaim(p.STOPS, value=(word.start, word.end), word=stem(word.token.lower_))


def _can_stop(word: Word) -> bool:
    return _is_topic(word) and (word.is_noun or word.is_verb or word.token.is_title)


def contrast_claims(clause: Clause, before: Statement) -> Iterator[EventClaim]:
    """In "she is in Santander, not Bilbao", Santander replaces Bilbao."""
    match = pattern("<contrast>(in |at |on |to |the )?[PLOD] ").match(clause.phrase.shape)
    if match is None:
        return
    wrong = clause.phrase.words[clause.phrase.ends(match)[1]]
    right = [x for x in clause.earlier if x.shape == wrong.shape and x.start >= before.start]
    if right:
        yield EventClaim(p.REPLACES, right[-1].ref, wrong.ref, change=p.END)
