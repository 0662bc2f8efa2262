"""Read employers, homes and job titles from a clause."""

from collections.abc import Iterator, Sequence
from typing import Any

from memory.facts.clauses import Clause
from memory.facts.roles import is_occupation
from memory.facts.shape import NAMES, Word, cue, pattern
from memory.facts.subjects import HIGHEST, referent, subjects_of
from memory.lang import wordlists
from memory.lang.stems import listed
from memory.schema import statements as p
from memory.schema.statements import Claim

LONGEST_TITLE = 6


def rules(key: str) -> Any:
    return wordlists.load("fact_relations")[key]


def relation_claims(clause: Clause) -> Iterator[Claim]:
    phrase = clause.phrase
    taken = set()
    has_names = any(word.shape in NAMES for word in phrase.words)
    for relation, change, source in rules("rules") if has_names else ():
        for match in pattern(source).finditer(phrase.shape):
            first, last = phrase.ends(match)
            if last not in taken:
                taken.add(last)
                yield from _claims(clause, relation, change, first, last)
    if clause.mood in (p.WISH, p.HYPOTHETICAL) and (
        granted := pattern(rules("taken_for_granted")).search(phrase.shape)
    ):
        first, last = phrase.ends(granted)
        for subject in subjects_of(clause, first) if last >= clause.firm else ():
            yield Claim(p.EMPLOYER, subject, phrase.words[last].ref, change=p.LOOSE)
    yield from _endings(clause)
    yield from _moved_there(clause)
    yield from _reversed(clause)


def _reversed(clause: Clause) -> Iterator[Claim]:
    phrase = clause.phrase
    for relation, word, change, source in rules("reversed"):
        if match := pattern(source).search(phrase.shape):
            first, last = phrase.ends(match)
            subject, settled = referent(phrase.words[last]), settle(clause, first + 1, last, change)
            if subject is not None and settled is not None:
                yield Claim(relation, subject, phrase.words[first].ref, word, settled)


def _moved_there(clause: Clause) -> Iterator[Claim]:
    """Read "He got a job in Oslo and they moved up last week."."""
    at = clause.phrase.find("moved_there")
    places = [word for word in clause.earlier if word.shape == "L"]
    if at is not None and places and (change := settle(clause, at, at, p.NEW)) in (p.NEW, p.NEXT):
        for subject in subjects_of(clause, at):
            yield Claim(p.HOME, subject, places[-1].ref, change=change)


def _endings(clause: Clause) -> Iterator[Claim]:
    phrase = clause.phrase
    for relation, word, source in rules("endings"):
        ending = pattern(source).search(phrase.shape)
        if ending and (first := phrase.ends(ending)[0]) < clause.firm:
            for subject in subjects_of(clause, first):
                yield Claim(relation, subject, word=word, change=p.END)


def _claims(clause: Clause, relation: str, change: str, first: int, last: int) -> Iterator[Claim]:
    verb, value = clause.phrase.words[first], clause.phrase.words[last]
    settled = settle(clause, first, last, change)
    if settled is None:
        return
    name = value.link.span.text.lower().split() if value.link else []
    if (
        relation != p.HOME
        and verb.shape in listed("pupil_verbs")
        and not listed("schools").isdisjoint(name)
    ):
        relation = p.SCHOOL
    elif verb.shape in ("goes", "go", "attend"):
        return
    for subject in (*subjects_of(clause, first), *_housemates(clause, relation, first)):
        if subject != value.ref:
            yield Claim(relation, subject, value.ref, change=settled)


def _housemates(clause: Clause, relation: str, first: int) -> list[p.Ref]:
    """In "she lives in Oslo with Bob", so does Bob."""
    phrase = clause.phrase
    match = cue("living_with").match(phrase.shape, phrase.offset(first))
    return [phrase.words[phrase.ends(match)[1]].ref] if match and relation == p.HOME else []


def settle(clause: Clause, first: int, last: int, change: str) -> str | None:
    """How the claim in these words stands to earlier ones; None if it isn't asserted."""
    phrase = clause.phrase
    if last >= clause.firm:
        denies = clause.negated and clause.mood in (p.FACT, p.DENIAL)
        is_plain = first - clause.firm <= 2 and not phrase.has("inability")
        return p.END if denies and is_plain and change in (p.STATED, p.LOOSE) else None
    opening = phrase.before(first + 1)
    if _is_unmet(clause, first):
        return None if change == p.END else p.UNMET
    is_done = cue("nominal").search(opening) and any(
        x.token.tag_ in ("VBD", "VBN") for x in phrase.words
    )
    if cue("future").search(opening) and not is_done:
        return None if change == p.END else p.NEXT
    if change == p.END:
        return change
    if change != p.NEW and cue("once").search(opening):
        return p.PAST
    if phrase.has("also"):
        return p.ALSO
    return p.NEW if phrase.has("now") else change


def _is_unmet(clause: Clause, first: int) -> bool:
    """Whether it hangs on a word that doesn't make it true: "refused to move"."""
    phrase = clause.phrase
    if cue("unsettled").search(phrase.before(first + 1)) or phrase.has("cancelled"):
        return True
    token = phrase.words[first].token
    for _ in range(HIGHEST):
        head = token.head.head if token.dep_ == "pcomp" else token.head
        is_governed = (
            token.dep_ in ("xcomp", "ccomp", "pcomp")
            and phrase.words[0].start <= head.idx < token.idx
        )
        is_after = token.dep_ == "pcomp" and token.head.lower_ in listed("in_time")
        if is_governed and not is_after and head.lemma_.lower() not in listed("make_it_true"):
            return True
        token = token.head
    return False


def title_claims(clause: Clause) -> Iterator[Claim]:
    phrase = clause.phrase
    taken = set()
    for key in ("titles", "job_titles") if "R " in phrase.shape else ("titles",):
        for change, source in rules(key):
            for match in pattern(source).finditer(phrase.shape):
                first, start = phrase.ends(match)[0], phrase.index(match.end())
                title = _noun_phrase(phrase.words[start : start + LONGEST_TITLE])
                if not title or title[-1].end in taken or (key != "titles" and not _is_job(title)):
                    continue
                taken.add(title[-1].end)
                if any(x.shape == "'s" and x.start == title[-1].end for x in phrase.words):
                    continue
                if (settled := settle(clause, first, start, change)) is not None:
                    for subject in subjects_of(clause, first):
                        yield Claim(p.TITLE, subject, (title[0].start, title[-1].end), "", settled)


def _noun_phrase(words: Sequence[Word]) -> Sequence[Word]:
    """The words up to the last noun of the first run: "senior vet", "head of finance"."""
    start = end = 0
    for at, word in enumerate(words):
        is_adjective = word.token.pos_ == "ADJ" or word.token.dep_ in ("amod", "compound")
        if word.is_noun or word.shape in ("lead", "head"):
            end = at + 1
        elif word.shape in ("new", "best", "other", "only") and at == start:
            start += 1
        elif word.shape == "of" and end == at > 0:
            continue
        elif end or not (is_adjective and word.shape.islower()):
            break
    return words[start:end]


def _is_job(title: Sequence[Word]) -> bool:
    head = next((at for at, word in enumerate(title) if word.shape == "of"), len(title)) - 1
    return is_occupation(title[head].role) or (title[head].role == "partner" and len(title) > 1)
