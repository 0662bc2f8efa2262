"""Answer "Who is Jo?" and "Tell me about Jo"."""

from memory.facts.ledger import Ledger
from memory.facts.said import Said
from memory.facts.succession import RELATIONS
from memory.recall.answer.question import Question
from memory.recall.answer.vocabulary import says
from memory.recall.answer.wording import known, name_of, told
from memory.records import Answer
from memory.schema import statements as p
from memory.schema.links import SELF
from memory.schema.spans import PERSON

LENGTH = 5  # statements
REACH = 30  # messages
MOST_PORTRAYED = 5


def portrait(question: Question, ledger: Ledger) -> Answer | None:
    names = question.names
    is_narrowed = question.content("talk", "related") or question.days or len(names) > 1
    if is_narrowed or not says(question.phrase, "about"):
        return None
    ids = names[0].entities if names else (SELF,) if question.has("(me|myself|am i) ") else ()
    if names and names[0].role and question.wants == PERSON:
        return None
    parts, sources = [], []
    for id in ids[:MOST_PORTRAYED]:
        if statements := _telling(id, ledger, is_brief=question.has("^(who|how|what is) ")):
            name = name_of(id, ledger.library) if id != SELF else ""
            parts.append(f"{name}. " * bool(name) + told(statements, ledger.library, [id]))
            sources += statements
    return known("\n".join(parts), sources) if parts else None


def _telling(entity_id: str, ledger: Ledger, is_brief: bool) -> list[Said]:
    """The current statements that say most about who somebody is."""
    seqs = ledger.library.mentioning(entity_id, REACH)
    for relation in (p.ROLE, p.TITLE, p.EMPLOYER):
        seqs += [held.said.entry.seq for held in ledger.shelf.claims(relation, entity_id)[-3:]]
    own = [
        said
        for said in ledger.shelf.read(seqs)
        if said.statement.mood == p.FACT and not ledger.changes(said)
        if any(link.entity_id == entity_id for link in said.links)
        or any(x.subject == entity_id and x.claim.relation in RELATIONS for x in said.held)
    ]
    defining = [said for said in own if _defines(said, entity_id)]
    if is_brief:
        chosen = defining[:1] + defining[-1:] or own[:2]
    else:
        chosen = list(dict.fromkeys([*defining[:2], *reversed(own)]))[:LENGTH]
    return sorted(set(chosen), key=lambda said: said.order)


def _defines(said: Said, entity_id: str) -> bool:
    return any(
        (held.claim.relation == p.ROLE and held.value == entity_id)
        or (held.claim.relation in (p.TITLE, p.EMPLOYER) and held.subject == entity_id)
        for held in said.held
    )
