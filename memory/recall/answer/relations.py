"""Answer from claims: where somebody lives, works or comes from, and what they do."""

from collections.abc import Sequence
from dataclasses import replace

from memory.facts.ledger import Ledger
from memory.facts.roles import is_job
from memory.facts.said import Held, Said
from memory.facts.shelf import REACH
from memory.facts.succession import is_due
from memory.recall.answer.question import NAME, THING, YES_NO, Question
from memory.recall.answer.vocabulary import table
from memory.recall.answer.wording import cut_short, known, name_of, sentence, told
from memory.recall.summary.marking import series
from memory.records import Answer
from memory.schema import statements as p
from memory.schema.links import SELF
from memory.schema.spans import ORGANIZATION, PERSON, PLACE

_VERBS = {  # of the user, of another, and of the past
    p.EMPLOYER: ("work at", "works at", "worked at"),
    p.SCHOOL: ("are at", "is at", "was at"),
    p.HOME: ("live in", "lives in", "lived in"),
    p.ORIGIN: ("are from", "is from", "is from"),
}


def relation_asked(question: Question) -> str | None:
    found = (relation for relation, source in table("relations").items() if question.has(source))
    relation = next(found, None)
    if relation == p.TITLE:
        return relation if question.wants in (THING, YES_NO) else None
    if question.wants == THING and (
        question.focus or question.has("^(what (do|does|did)|why|how) ")
    ):
        return None
    return (
        relation if question.wants in (PLACE, PERSON, ORGANIZATION, NAME, THING, YES_NO) else None
    )


def values_of(subject: str, relation: str, ledger: Ledger, past: bool = False) -> list[Held]:
    """The claims that hold now, or the last that held before."""
    claims = [
        heir
        for held in ledger.shelf.claims(relation, subject)
        if held.subject == subject and held.claim.value
        for heir in ledger.with_heirs(held)
    ]
    if relation == p.EMPLOYER and not claims and subject != SELF:
        claims = _by_office(subject, ledger)
    current = [held for held in claims if ledger.is_current(held)]
    if past:
        now = {held.key for held in current[-1:]}
        return [held for held in claims if ledger.is_former(held) and held.key not in now][-1:]
    begun = [x for x in current if x.claim.change != p.NEXT or is_due(x, ledger.today)] or current
    firm = [held for held in begun if held.claim.change != p.LOOSE] or begun
    main = [held for held in firm if held.claim.change != p.ALSO]
    added = [held for held in firm if held.claim.change == p.ALSO]
    kept = main if relation == p.HOME else main[-1:]  # a city and its country both hold
    return list({held.key: held for held in kept + added}.values())


def _by_office(person: str, ledger: Ledger) -> list[Held]:
    """Acme's treasurer works at Acme."""
    return [
        Held(held.said, replace(held.claim, relation=p.EMPLOYER, value=held.claim.subject), person)
        for held in ledger.shelf.claims(p.ROLE, person)
        if held.value == person and is_job(held.claim.word) and ledger.is_current(held)
        if held.subject and _type_of(held.subject, ledger) == ORGANIZATION
    ]


def _type_of(entity_id: str, ledger: Ledger) -> str:
    profile = ledger.library.profile(entity_id) if entity_id != SELF else None
    return profile.type if profile else PERSON


def relation_answer(
    question: Question,
    relation: str,
    subjects: Sequence[str],
    sources: Sequence[Said],
    ledger: Ledger,
) -> Answer | None:
    """For the first of the subjects of whom it is known; for all, if the question is plural."""
    parts, cited = [], list(sources)
    for subject in subjects:
        if claims := _claims(question, relation, subject, ledger):
            parts.append(sentence(_stated(question, subject, claims, ledger)))
            cited += [held.said for held in claims]
            if not question.many:
                break
    return known(" ".join(parts), cited) if parts else None


def _claims(question: Question, relation: str, subject: str, ledger: Ledger) -> list[Held]:
    claims = values_of(subject, relation, ledger, question.past)
    if question.has("(moving|joining|will|going to) ") and not question.past:
        own = (held for held in ledger.shelf.claims(relation, subject) if held.subject == subject)
        claims = [x for x in own if x.claim.change == p.NEXT and ledger.is_current(x)][
            -1:
        ] or claims
    if not claims and question.has("(did|was|were) "):
        claims = values_of(subject, relation, ledger, past=True)
    if relation != p.HOME:
        return claims
    kind = question.place_kind or "city"
    fitting = [held for held in claims if _place_kind(held, ledger) == kind]
    return (fitting or claims)[-1:]


def _place_kind(held: Held, ledger: Ledger) -> str | None:
    profile = ledger.library.profile(held.value) if held.value else None
    return profile.place_kind if profile else None


def _value(held: Held, question: Question, ledger: Ledger) -> str:
    """With the place round it: "Portland, Maine", "Acme in Leeds"."""
    name = name_of(held.value, ledger.library) or held.said.words(held.claim.value)
    if held.claim.relation not in (p.HOME, p.ORIGIN) and not question.place_kind:
        return name
    end, text = held.claim.value[1], held.said.entry.text
    for link in held.said.links:
        if link.span.type == PLACE and text[end : link.span.start] in (", ", " in "):
            return f"{name}, {link.span.text}"
    is_vague = question.place_kind and held.value and not _place_kind(held, ledger)
    return located(name, held.value, ledger) if is_vague and held.value else name


def located(name: str, entity_id: str, ledger: Ledger) -> str:
    homes = values_of(entity_id, p.HOME, ledger)[-1:]
    return " in ".join([name, *(held.said.words(held.claim.value) for held in homes)])


def _stated(question: Question, subject: str, claims: Sequence[Held], ledger: Ledger) -> str:
    values = series([_value(held, question, ledger) for held in claims])
    who, first = name_of(subject, ledger.library), claims[0]
    if first.claim.change == p.NEXT and not is_due(first, ledger.today):
        return f"{values}. {told([first.said], ledger.library)}"
    if not who or first.claim.relation == p.TITLE:
        return f"{who}: {values}" if who else values
    if _type_of(subject, ledger) != PERSON:
        return f"{who} {'was' if question.past else 'is'} in {values}"
    return f"{who} {_VERBS[first.claim.relation][2 if question.past else subject != SELF]} {values}"


def subjects_with(question: Question, relation: str, value: str, ledger: Ledger) -> Answer | None:
    """Answer "Who works at Halvex?"."""
    holds = ledger.is_former if question.past else ledger.is_current
    people = [
        (name, held.said)
        for held in ledger.shelf.claims(relation, value)
        if held.value == value and held.subject and holds(held)
        if _type_of(held.subject, ledger) == PERSON
        if (name := name_of(held.subject, ledger.library))
    ]
    names = list(dict.fromkeys(name for name, _ in people))
    if not people:
        return None
    answer = known(sentence(series(names)), [said for _, said in people])
    is_cut = len(ledger.shelf.seqs(p.claim_tag(relation), value)) >= REACH
    return cut_short(answer) if is_cut else answer


def confirmation(question: Question, relation: str, subject: str, ledger: Ledger) -> Answer | None:
    """Answer "Does Noor still work at Halvex?"."""
    asked = [term for term in question.names if term.type != PERSON]
    stated = relation_answer(question, relation, [subject], (), ledger)
    if not asked or stated is None or question.has("^(did|was|were|has|have) "):
        return None
    claims = values_of(subject, relation, ledger)
    if any(held.value in asked[0].entities for held in claims):
        return replace(stated, text=f"Yes. {stated.text}")
    # To live in Oslo says nothing against living in Norway.
    kinds = {x.place_kind for id in asked[0].entities if (x := ledger.library.profile(id))}
    is_rival = relation != p.HOME or _place_kind(claims[-1], ledger) in kinds
    return replace(stated, text=f"No. {stated.text}") if is_rival else stated
