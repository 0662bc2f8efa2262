"""Answer with a name: who holds a role, and what else somebody is called."""

from memory.answer.kinship import Kinship
from memory.answer.question import COUNT, NAME, Question, Term
from memory.answer.wording import joined, known, name_of, sentence, unknown
from memory.facts import roles
from memory.facts.ledger import Ledger
from memory.records import Answer
from memory.resolve.protocol import SELF

_PART_OF_A_NAME = "(surname|last name|family name|first name) "


def role_holders(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "Who is my boss's wife?" and "How many sisters do I have?"."""
    asked = question.asked or _own_holders(question, ledger)
    if asked is None or question.content("talk", "light", "naming") or question.days:
        return None
    if any(term is not asked for term in question.names) and not question.past:
        return None
    ids = [id for id in asked.entities if name_of(id, ledger.library)]
    if not ids or (question.wants == COUNT and len(ids) < 2):
        return None
    if not question.many and (question.past or roles.is_job(asked.role)):
        ids = ids[-1:]
    names = [name_of(id, ledger.library) for id in ids]
    if question.has("(surname|last name|family name) ") and " " not in names[0]:
        return unknown(f"I only have the name {names[0]}.")
    count = f"{len(ids)}: " if question.wants == COUNT else ""
    sources = asked.sources or ledger.shelf.read(ledger.library.mentioning(ids[0], 1))
    return known(sentence(count + joined(names)), sources)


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
    text = joined(forms) if question.has("nickname ") else forms[0]
    first = ledger.library.heard([profile.since[0]]).values()
    return known(sentence(text), [said for heard in first for said in ledger.shelf.of(heard)])
