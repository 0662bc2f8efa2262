"""Answer from claims: who holds a role, where somebody lives or works, who somebody is."""

from collections.abc import Sequence

from memory.answer import wording
from memory.answer.kinship import Kinship
from memory.answer.question import COUNT, NAME, THING, YES_NO, Question, Term
from memory.answer.vocabulary import says, table
from memory.answer.wording import joined, known, name_of, sentence
from memory.extract.spans import ORGANIZATION, PERSON, PLACE
from memory.facts import protocol as p
from memory.facts import roles
from memory.facts.ledger import Ledger
from memory.facts.said import Held, Said
from memory.facts.succession import is_due
from memory.records import Answer
from memory.resolve.protocol import SELF

PROFILE_LENGTH = 5
PROFILE_REACH = 30
_VERBS = {
    p.EMPLOYER: ("work at", "works at", "worked at"),
    p.SCHOOL: ("are at", "is at", "was at"),
    p.HOME: ("live in", "lives in", "lived in"),
    p.ORIGIN: ("are from", "is from", "is from"),
}


def role_holders(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "Who is my boss's wife?" and "How many sisters do I have?"."""
    asked, focus = question.asked, question.focus
    if asked is None and focus and focus.role and not (question.names or question.content()):
        holders = Kinship(ledger).holders(SELF, focus.role, past=question.past)
        sources = tuple(said for holder in holders for said in holder.sources)
        asked = Term("", entities=tuple(x.entity_id for x in holders), sources=sources)
    if asked is None or question.content("talk", "light") or question.days:
        return None
    others = [term for term in question.names if term is not asked]
    if others and not question.past:
        return None
    ids = [id for id in asked.entities if name_of(id, ledger.library)]
    if not ids or (question.wants == COUNT and len(ids) < 2):
        return None
    if not question.many and (question.past or roles.is_job(asked.role)):
        ids = ids[-1:]
    names = [name_of(id, ledger.library) for id in ids]
    if question.has("(surname|last name|family name) ") and " " not in names[0]:
        return wording.unknown(f"I only have the name {names[0]}.")
    count = f"{len(ids)}: " if question.wants == COUNT else ""
    sources = asked.sources or ledger.shelf.read(ledger.library.mentioning(ids[0], 1))
    return known(sentence(count + joined(names)), sources)


def other_names(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "What is Jo's surname?" and "What does HTA stand for?"."""
    terms = question.names
    if question.wants != NAME or len(terms) != 1 or len(terms[0].entities) != 1 or terms[0].role:
        return None
    if any(
        term.text.lower()
        not in ("surname", "stand", "short", "real", "family", "nickname", "proper")
        for term in question.content()
    ):
        return None
    profile = ledger.library.profile(terms[0].entities[0])
    if profile is None:
        return None
    forms = [
        form
        for form in dict.fromkeys((profile.name, *profile.forms))
        if form.casefold() not in terms[0].text.casefold()
    ]
    if question.has("(surname|last name|family name|first name) "):
        forms = [form for form in forms if " " in form]
    if not forms:
        return wording.unknown(f"I only have the name {profile.name}.")
    text = joined(forms) if question.has("nickname ") else forms[0]
    return known(
        sentence(text), ledger.shelf.read(ledger.library.mentioning(profile.id, PROFILE_REACH))[:1]
    )


def relation_asked(question: Question) -> str | None:
    found = (relation for relation, source in table("relations").items() if question.has(source))
    relation = next(found, None)
    wants = {p.TITLE: (THING,), p.HOME: (PLACE, PERSON, THING), p.ORIGIN: (PLACE, PERSON, THING)}
    fits = wants.get(relation or "", (PLACE, PERSON, ORGANIZATION, NAME, THING))
    if question.wants == THING and question.has("^what (do|does|did) ") and relation != p.TITLE:
        return None
    return relation if question.wants in (*fits, YES_NO) else None


def values_of(subject: str, relation: str, ledger: Ledger, past: bool = False) -> list[Held]:
    """The claims that hold now, or the last that held before."""
    claims = [
        heir
        for held in ledger.shelf.claims(relation, subject)
        if held.subject == subject and held.claim.value
        for heir in ledger.with_heirs(held)
    ]
    current = [held for held in claims if ledger.is_current(held)]
    if past:
        former = [
            x for x in claims if ledger.is_former(x) and x.key not in {y.key for y in current[-1:]}
        ]
        return former[-1:]
    begun = [x for x in current if x.claim.change != p.NEXT or is_due(x, ledger.today)] or current
    firm = [held for held in begun if held.claim.change != p.LOOSE] or begun
    main = [held for held in firm if held.claim.change != p.ALSO][-1:]
    if relation == p.HOME and main:  # a city and its country
        main = [held for held in firm if held.claim.change != p.ALSO]
    added = [held for held in firm if held.claim.change == p.ALSO]
    return list({held.key: held for held in main + added}.values())


def relation_answer(
    question: Question,
    relation: str,
    subjects: Sequence[str],
    sources: Sequence[Said],
    ledger: Ledger,
) -> Answer | None:
    for subject in subjects:
        claims = values_of(subject, relation, ledger, question.past)
        if relation == p.HOME and question.has("moving ") and not question.past:
            planned = [
                x
                for x in ledger.shelf.claims(relation, subject)
                if x.subject == subject and x.claim.change == p.NEXT
            ]
            claims = planned[-1:] or claims
        if (
            relation == p.HOME
            and not claims
            and not question.past
            and question.has("(live|lives|living) ")
        ):
            partners = Kinship(ledger).holders(subject, "spouse")
            claims = [
                x
                for one in partners[:1]
                for x in values_of(one.entity_id, relation, ledger)
                if x.said.words(x.claim.subject or (0, 0)) == "" and "we" in x.said.stems
            ]
        if not claims:
            continue
        if relation == p.HOME:
            claims = _of_kind(claims, question.place_kind, ledger)
        values = joined([_value(held, question, ledger) for held in claims])
        return known(
            sentence(_stated(subject, relation, values, claims[0], question, ledger)),
            [*sources, *(x.said for x in claims)],
        )
    return None


def _of_kind(claims: list[Held], kind: str | None, ledger: Ledger) -> list[Held]:
    profiles = [ledger.library.profile(held.value) if held.value else None for held in claims]
    fitting = [
        held
        for held, x in zip(claims, profiles, strict=True)
        if x and x.place_kind == (kind or "city")
    ]
    return (fitting or claims)[-1:]


def _value(held: Held, question: Question, ledger: Ledger) -> str:
    words = held.said.words(held.claim.value)
    name = name_of(held.value, ledger.library) or words
    # "Portland, Maine", "Mill Road in Leeds"
    end, text = held.claim.value[1], held.said.entry.text
    wider = next(
        (
            x
            for x in held.said.links
            if x.span.type == PLACE and text[end : x.span.start] in (", ", " in ")
        ),
        None,
    )
    if wider and (held.claim.relation in (p.HOME, p.ORIGIN) or question.place_kind):
        return f"{name}, {wider.span.text}"
    if question.place_kind and held.claim.relation != p.HOME and held.value:
        return " in ".join(
            [
                name,
                *(x.said.words(x.claim.value) for x in values_of(held.value, p.HOME, ledger)[-1:]),
            ]
        )
    return name


def _stated(
    subject: str, relation: str, values: str, held: Held, question: Question, ledger: Ledger
) -> str:
    who = name_of(subject, ledger.library)
    profile = ledger.library.profile(subject) if subject != SELF else None
    if held.claim.change == p.NEXT and not is_due(held, ledger.today):
        return f"{values}. {wording.told([held.said], ledger.library)}"
    if not who or relation == p.TITLE:
        return f"{who}: {values}" if who else values
    if relation == p.HOME and profile and profile.type != PERSON:
        return f"{who} {'was' if question.past else 'is'} in {values}"
    verb = _VERBS[relation][2 if question.past else subject != SELF]
    return f"{who} {verb} {values}"


def subjects_with(question: Question, relation: str, value: str, ledger: Ledger) -> Answer | None:
    """Answer "Who works at Halvex?"."""
    holds = ledger.is_former if question.past else ledger.is_current
    claims = [x for x in ledger.shelf.claims(relation, value) if x.value == value and holds(x)]
    people = [
        x
        for x in claims
        if x.subject
        and (
            x.subject == SELF
            or (found := ledger.library.profile(x.subject))
            and found.type == PERSON
            and found.name
        )
    ]
    if not people:
        return None
    names = list(dict.fromkeys(name_of(held.subject, ledger.library) for held in people))
    return known(sentence(joined(names)), [held.said for held in people])


def firms_of(owner: str, ledger: Ledger) -> list[Held]:
    return []


def confirmation(question: Question, relation: str, subject: str, ledger: Ledger) -> Answer | None:
    """Answer "Does Noor still work at Halvex?"."""
    value = next((id for x in question.names if x.type != PERSON for id in x.entities), None)
    if value is None:
        return None
    if question.has("^(did|was|were|has|have) ") and any(
        x.subject == subject and x.value == value and ledger.is_former(x)
        for x in ledger.shelf.claims(relation, subject)
    ):
        return None
    claims = values_of(subject, relation, ledger)
    told = relation_answer(question, relation, [subject], (), ledger)
    if told is None:
        return None
    word = "Yes" if value in [held.value for held in claims] else "No"
    return Answer(f"{word}. {told.text}", True, told.message_ids)


def portrait(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "Who is Jo?" and "Tell me about Jo"."""
    names = question.names
    if (
        not says(question.phrase, "about")
        or question.content("talk")
        or question.days
        or len(names) > 1
    ):
        return None
    ids = names[0].entities if names else (SELF,) if question.has("(me|myself) ") else ()
    if not ids or (names and names[0].role and question.wants == PERSON):
        return None
    is_brief = question.has("^(who|how|what is) ")
    parts, sources = [], []
    for id in ids[:PROFILE_LENGTH]:
        statements = _telling(id, ledger, is_brief)
        if statements:
            heading = (
                f"{name_of(id, ledger.library)}. "
                if id != SELF and name_of(id, ledger.library)
                else ""
            )
            parts.append(heading + wording.told(statements, ledger.library, plain=[id]))
            sources += statements
    return known("\n".join(parts), sources) if parts else None


def _telling(entity_id: str, ledger: Ledger, is_brief: bool) -> list[Said]:
    """The current statements that say most about who somebody is."""
    seqs = ledger.library.mentioning(entity_id, PROFILE_REACH)
    for relation in (p.ROLE, p.TITLE, p.EMPLOYER):
        seqs += [held.said.entry.seq for held in ledger.shelf.claims(relation, entity_id)[-3:]]
    own = [
        said
        for said in ledger.shelf.read(seqs)
        if said.statement.mood == p.FACT and not ledger.changes(said)
        if any(x.entity_id == entity_id for x in said.links)
        or any(x.subject == entity_id and x.claim.relation in _VERBS for x in said.held)
    ]
    defining = [
        said
        for said in own
        if any(
            (x.claim.relation == p.ROLE and x.value == entity_id)
            or (x.claim.relation in (p.TITLE, p.EMPLOYER) and x.subject == entity_id)
            for x in said.held
        )
    ]
    if is_brief:
        chosen = defining[:1] + defining[-1:] or own[:2]
    else:
        chosen = list(dict.fromkeys([*defining[:2], *reversed(own)]))[:PROFILE_LENGTH]
    return sorted(set(chosen), key=lambda said: said.order)
