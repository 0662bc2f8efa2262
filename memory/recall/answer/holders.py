"""Answer with a name: who holds a role, and what else somebody is called."""

from collections.abc import Sequence

from memory.facts import roles
from memory.facts.ledger import Ledger
from memory.lang.stems import stems_of
from memory.recall.answer.kinship import Holder, Kinship
from memory.recall.answer.question import COUNT, NAME, Question, Term
from memory.recall.answer.vocabulary import says, table
from memory.recall.answer.wording import known, name_of, sentence, unknown
from memory.recall.summary.marking import series
from memory.records import Answer
from memory.resolve.names.places import COUNTRY, kind_of
from memory.resolve.names.words import form_of
from memory.schema.links import SELF
from memory.schema.spans import PERSON, PLACE

FAMILY_REACH = 500  # messages
_PART_OF_A_NAME = "(surname|last name|family name|first name) "


def role_holders(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "Who is my boss's wife?" and "How many sisters do I have?"."""
    asked = question.asked or _own_holders(question, ledger)
    if asked is None or question.content("talk", "light", "naming", "workplace") or question.days:
        return None
    others = [x for x in question.names if x is not asked]
    if len(asked.entities) == 1:  # "our guide in Peru" may have been told of as in Lima
        others = [term for term in others if not _is_a_strange_country(term)]
    if others and not question.past:
        return (
            _contacts(others[0], ledger) if asked.role == "contact" and not asked.entities else None
        )
    ids = [id for id in asked.entities if _may_be_meant(question, name_of(id, ledger.library))]
    if not ids or (question.wants == COUNT and len(ids) < 2):
        return None
    if not question.many and (question.past or roles.is_single(asked.role)):
        ids = ids[-1:]
    names = [name_of(id, ledger.library) for id in ids]
    if question.has("(surname|last name|family name) ") and " " not in names[0]:
        return unknown(f"I only have the name {names[0]}.")
    count = f"{len(ids)}: " if question.wants == COUNT else ""
    sources = asked.sources or ledger.shelf.read(ledger.library.mentioning(ids[0], 1))
    return known(sentence(count + series(names)), sources)


def _is_a_strange_country(term: Term) -> bool:
    return (
        term.type == PLACE and not term.entities and kind_of(form_of(term.text, PLACE)) == COUNTRY
    )


def _may_be_meant(question: Question, name: str) -> bool:
    focus = question.focus
    return bool(name) and not (
        focus and focus.is_name and not set(focus.stems) <= set(stems_of(name))
    )


def holders_by_verb(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "Who do I report to?" and "Who is Jo married to?"."""
    role = next((role for role, source in table("role_verbs").items() if question.has(source)), "")
    names = question.names
    if (
        not role
        or question.wants != PERSON
        or len(names) > 1
        or question.content("role_verbs", "light", "talk")
    ):
        return None
    if role == "contact":
        return _contacts(names[0], ledger) if names else None
    kinship = Kinship(ledger)
    owners = names[0].entities if names else [SELF]
    return _named(
        [x for id in owners for x in kinship.holders(id, role, past=question.past)], ledger
    )


def family(question: Question, ledger: Ledger) -> Answer | None:
    links = ledger.relations(SELF, FAMILY_REACH) if says(question.phrase, "family") else []
    kin = [link for link in links if link.current and roles.is_kin(link.label)]
    names = [f"{name_of(link.object_id, ledger.library)} ({link.label})" for link in kin]
    cited = tuple(dict.fromkeys(link.message_id for link in kin))
    return Answer(sentence(series(names)), True, cited) if kin else None


def _contacts(firm: Term, ledger: Ledger) -> Answer | None:
    """Those called a contact there, or else all who are known to work there."""
    kinship = Kinship(ledger)
    named = [holder for id in firm.entities for holder in kinship.holders(id, "contact")]
    return _named(named or [x for id in firm.entities for x in kinship.staff(id)], ledger)


def _named(holders: Sequence[Holder], ledger: Ledger) -> Answer | None:
    found = [(name, x) for x in holders if (name := name_of(x.entity_id, ledger.library))]
    sources = [said for _, holder in found for said in holder.sources]
    return known(sentence(series([name for name, _ in found])), sources) if found else None


def _own_holders(question: Question, ledger: Ledger) -> Term | None:
    """For "Which clients do I have?"."""
    focus = question.focus
    if focus is None or not focus.role or question.names or question.content("talk"):
        return None
    holders = Kinship(ledger).holders(SELF, focus.role, past=question.past)
    sources = tuple(said for holder in holders for said in holder.sources)
    return Term("", entities=tuple(holder.entity_id for holder in holders), sources=sources)


def other_names(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "What is Jo's surname?" and "What does HTA stand for?"."""
    terms = question.names
    if question.wants != NAME or len(terms) != 1 or terms[0].role or question.content("naming"):
        return None
    profile = ledger.library.profile(terms[0].entities[0]) if len(terms[0].entities) == 1 else None
    if profile is None:
        return None
    forms = [
        form
        for form in dict.fromkeys((profile.name, *profile.forms))
        if form.casefold() not in terms[0].text.casefold()
        if " " in form or not question.has(_PART_OF_A_NAME)
    ]
    if not forms:
        return unknown(f"I only have the name {profile.name}.")
    text = series(forms) if question.has("nickname ") else forms[0]
    first = ledger.library.heard([profile.since[0]]).values()
    return known(sentence(text), [said for heard in first for said in ledger.shelf.of(heard)])
