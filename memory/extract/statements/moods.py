"""Decide whether each clause states a fact."""

from collections.abc import Iterator, Sequence

from memory.extract.statements.clauses import Clause
from memory.extract.statements.shape import Phrase, cue, listed
from memory.schema.statements import DENIAL, FACT, HEARSAY, HYPOTHETICAL, QUESTION, WISH

_INTERROGATIVE = ("WP", "WRB", "WDT", "WP$")


def with_moods(clauses: Sequence[Clause], asks: bool) -> list[Clause]:
    """The clauses of one sentence with their moods. A clause may be split where its mood turns."""
    done: list[Clause] = []
    carried = FACT
    for clause in (part for whole in clauses for part in _parts(whole)):
        if {"but", ";", "though", "although"}.intersection(clause.joiners):
            carried = FACT
        elif clause.lead and done and done[-1].mood in (HEARSAY, HYPOTHETICAL):
            carried = done[-1].mood
        _set_mood(clause, carried)
        if (
            clause.mood not in (FACT, DENIAL)
            and clause.phrase.has("wide")
            and (clause.joiners or not done)
        ):
            carried = clause.mood
        done.append(clause)
    if asks:
        opening = (at for at, clause in enumerate(done) if _opens_question(clause))
        for clause in done[next(opening, 0) :]:
            clause.mood, clause.firm = QUESTION, 0
    return done


def _opens_question(clause: Clause) -> bool:
    first = clause.phrase.words[0].token
    return (
        first.tag_ in _INTERROGATIVE
        or first.tag_ == "VB"
        or (first.pos_ == "AUX" and not clause.lead)
    )


def _first_cue(phrase: Phrase) -> tuple[int, str] | None:
    found = [
        (at, mood)
        for mood in (WISH, HEARSAY, HYPOTHETICAL)
        if (at := phrase.find(mood)) is not None
    ]
    return min(found, key=lambda pair: pair[0], default=None)


def _parts(clause: Clause) -> Iterator[Clause]:
    """Split "I met Tom, who wants to move", of which only the end is a wish."""
    phrase, words = clause.phrase, clause.phrase.words
    verb = next((at for at, word in enumerate(words) if word.is_verb), len(words))
    marks = [phrase.find("negation"), (_first_cue(phrase) or [None])[0]]
    mark = min((at for at in marks if isinstance(at, int)), default=0)
    openers = (listed("relatives") | listed("subordinators") | {"("}) - {"that", "as"}
    cut = next((at for at in range(mark, verb + 1, -1) if words[at].shape in openers), None)
    if cut is None:
        is_aside = (
            mark > verb + 1
            and words[mark - 1].shape == ","
            and (len(words) - mark > 4 or any(x.is_verb for x in words[mark + 1 :]))
        )
        cut = mark if is_aside and not phrase.has("condition") else _run_on(phrase, verb, mark)
    if (contrast := cue("contrast").search(phrase.shape)) and contrast[1] != "not" and not mark:
        cut = phrase.index(contrast.start()) or None
    if wrong := cue("value_not_value").search(phrase.shape):
        cut = phrase.index(wrong.start("not"))
    if cut is None or _hangs_on_condition(phrase, cut):
        yield clause
        return
    end = cut - (words[cut - 1].shape == ",")
    yield Clause(Phrase(words[:end]), clause.joiners, clause.lead)
    yield Clause(Phrase(words[cut:]))


def _run_on(phrase: Phrase, verb: int, mark: int) -> int | None:
    """Where a clause starts with no word to show it: "my tutor is Jo she thinks I'm ready"."""
    words = phrase.words
    governor = words[mark].token.head
    if governor.dep_ == "relcl":  # "everything Jo shouldn't do"
        edge = (at for at in range(verb + 2, mark + 1) if words[at].token.i >= governor.left_edge.i)
        return next(edge, None)
    starts = range(mark, max(verb + 1, mark - 3), -1)
    return next(
        (
            at
            for at in starts
            if words[at].shape in ("i", "he", "she", "we", "they")
            and (words[at - 1].shape in ("P", "O", "L", "D", "lol") or words[at - 1].is_noun)
        ),
        None,
    )


def _hangs_on_condition(phrase: Phrase, cut: int) -> bool:
    is_condition = cue("condition").match(phrase.shape, phrase.offset(cut))
    return bool(is_condition and cue("uncertain_outcome").search(phrase.before(cut)))


def _set_mood(clause: Clause, carried: str) -> None:
    phrase = clause.phrase
    denied = phrase.find("negation")
    if denied is None:
        denied = 0 if cue("contrast").match(phrase.shape) else phrase.find("lack")
    is_excepted = denied is not None and cue("exception").search(phrase.after(denied))
    clause.negated = denied is not None and not is_excepted
    if carried != FACT:
        clause.mood, clause.firm = carried, 0
    elif found := _first_cue(phrase):
        at, clause.mood = found
        # A cue after the verb, as in "he lives in Oslo, apparently", reaches back.
        clause.firm = at if any(word.is_verb for word in phrase.words[at:]) else 0
        if phrase.has("condition"):
            clause.firm = 0
    elif denied is not None:
        clause.firm = denied
        if not (is_excepted or phrase.has("inability") or phrase.has("no_more")):
            clause.mood = DENIAL
