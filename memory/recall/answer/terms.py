"""Turn a question's words into terms, with each role looked up."""

from memory.facts import roles
from memory.facts.ledger import Ledger
from memory.facts.role_phrases import RolePhrase, role_phrases
from memory.facts.said import Said
from memory.facts.shape import NAMES, Phrase, Word, pattern
from memory.lang.stems import stem, stems_of
from memory.recall.answer import vocabulary
from memory.recall.answer.kinship import Holder, Kinship
from memory.recall.answer.question import (
    AMOUNT,
    COUNT,
    LIGHT,
    NAME,
    OTHER,
    THING,
    VERB,
    Question,
    Term,
)
from memory.recall.answer.vocabulary import stems, table
from memory.recall.answer.wording import name_of
from memory.schema.links import SELF, Link
from memory.schema.spans import DESCRIPTOR, PERSON, PRONOUN


class TermReader:
    def __init__(self, question: Question, phrase: Phrase, ledger: Ledger) -> None:
        self._question, self._phrase, self._kinship = question, phrase, Kinship(ledger)
        self._library = ledger.library
        self._roles = {role.head: role for role in role_phrases(phrase)}
        self._used: set[int | None] = set()

    def terms(self, focus: int | None) -> list[Term]:
        self._used.add(focus)
        self._roles.pop(focus if focus is not None else -1, None)
        for idiom in pattern(table("idle")).finditer(self._phrase.shape):
            self._used.add(self._phrase.ends(idiom)[1])
        terms = []
        for role in self._outermost():
            terms.append(term := self._role_term(role))
            if self._question.asked is None and self._is_asked(role):
                self._question.asked = term
                self._question.many |= self._phrase.words[role.head].plural
        for at, word in enumerate(self._phrase.words):
            if at not in self._used and (plain := self._word_term(word, self._phrase.before(at))):
                if at + 1 == focus and word.token.pos_ == "ADJ":  # "which medical condition"
                    plain.weight = min(plain.weight, 2 * LIGHT)
                terms.append(plain)
        if vocabulary.says(self._phrase, "interests") and self._question.wants == THING:
            terms.append(Term("hobby", (stem("hobby"), stem("enjoy")), weight=OTHER))
        return terms

    def _outermost(self) -> list[RolePhrase]:
        found = self._roles.values()
        owners = {role.owner for role in found}
        return [role for role in found if role.head not in owners]

    def _is_asked(self, role: RolePhrase) -> bool:
        if self._phrase is not self._question.phrase or self._question.wants not in (
            PERSON,
            NAME,
            COUNT,
        ):
            return False
        return bool(
            pattern(table("before_asked_role")).fullmatch(self._phrase.before(self._start(role)))
        )

    def _start(self, role: RolePhrase) -> int:
        inner = self._roles.get(role.first) if role.first != role.head else None
        return self._start(inner) if inner else role.first

    def _role_term(self, role: RolePhrase) -> Term:
        question, words = self._question, self._phrase.words
        word = words[role.head]
        owners, sources = self._owners(role)
        holders = self._holders(role, owners)
        self._used.add(role.head)
        if holders:
            holders = self._narrowed(role, holders)
            holders = [x for x in holders if name_of(x.entity_id, self._library)] or holders
            is_of = self._phrase.after(role.head).startswith("of ") and role.last == role.head
            self._used |= {
                *range(role.first, role.head),
                role.owner,
                role.head + 2 if is_of else None,
            }
        is_one = not (word.plural or question.many or roles.is_kin(role.role))
        if is_one and question.wants not in (PERSON, NAME, COUNT):
            holders = holders[-1:]
        return Term(
            question.query.text[words[role.first].start : words[role.last].end],
            (stem(role.role), *stems_of(question.query.text[word.start : word.end])[-1:]),
            entities=tuple(holder.entity_id for holder in holders),
            is_name=True,
            type=PERSON,
            role=role.role,
            detail=role.detail,
            owners=owners,
            sources=(*sources, *(said for holder in holders for said in holder.sources)),
        )

    def _narrowed(self, role: RolePhrase, holders: list[Holder]) -> list[Holder]:
        """By adjectives: "my younger sister". An external examiner is no internal one."""
        for word in self._phrase.words[role.first : role.head]:
            key = stem(word.shape)
            told = {x: frozenset().union(*(said.stems for said in x.sources)) for x in holders}
            holders = [x for x in holders if told[x].isdisjoint(vocabulary.opposites(key))]
            if word.token.pos_ == "ADJ":
                holders = [x for x in holders if key in told[x]] or holders
        return holders

    def _holders(self, role: RolePhrase, owners: tuple[str, ...]) -> list[Holder]:
        word, kinship = self._phrase.words[role.head], self._kinship
        is_former = bool(pattern("<former>").search(self._phrase.between(role.first, role.head)))
        is_then = (
            self._question.past and self._question.wants in (PERSON, NAME) and self._is_asked(role)
        )
        past = is_then or (is_former and role.role != "friend")
        holders = [
            x for owner in owners for x in kinship.holders(owner, role.role, role.detail, past)
        ]
        if not holders and role.owner is None and role.determiner not in ("a", "an"):
            holders = kinship.holders(None, role.role, role.detail, past)
        if pattern("<another>").search(self._phrase.between(role.first, role.head)):
            holders = [x for owner in owners for x in kinship.further(owner, role.role)] or holders
        link = word.link
        if (
            holders
            or word.plural
            or link is None
            or link.span.kind != DESCRIPTOR
            or not link.entity_id
        ):
            return holders
        profile = self._library.profile(link.entity_id)
        narrowing = {stem(x) for held in (profile.roles if profile else ()) for x in held[2]}
        if narrowing and not narrowing.issuperset(role.detail.split()):
            return []
        # The resolver also knows roles that were never named, or named in passing.
        return (
            [Holder(link.entity_id, ())]
            if kinship.has_left(link.entity_id, role.role) == past
            else []
        )

    def _owners(self, role: RolePhrase) -> tuple[tuple[str, ...], tuple[Said, ...]]:
        if role.owner is None or self._phrase.words[role.owner].shape in ("my", "our"):
            return (SELF,), ()
        if inner := self._roles.pop(role.owner, None):
            term = self._role_term(inner)
            self._roles[role.owner] = inner
            return term.entities, term.sources
        link = self._phrase.words[role.owner].link
        return ((link.entity_id,) if link.entity_id else link.candidates) if link else (), ()

    def _word_term(self, word: Word, before: str) -> Term | None:
        text, link = self._question.query.text[word.start : word.end], word.link
        if link and word.shape == "D":
            return Term(text, tuple(stems_of(text)), days=link.span.days)
        if link and link.span.kind == PRONOUN and pattern("(who|which|whose|P|R) ").search(before):
            return None  # it stands for somebody in the question itself
        if link and (word.shape in NAMES or link.span.kind == PRONOUN):
            return _name_term(text, link)
        own = tuple(stems_of(word.role or word.shape))
        own = tuple(key for key in own[:-1] if key not in stems("empty")) + own[-1:]
        is_title = stem(word.shape) in stems("titles") and not word.is_verb
        if (
            not own
            or is_title
            or (own[-1] in stems("empty") and not (before and text.isupper() and text != "I"))
        ):
            return None
        if before and text.istitle() and word.token.pos_ == "PROPN" and not word.role:
            return Term(text, own, is_name=True)  # the tagger missed it
        if own[-1] in stems("any_sum") and self._question.wants == AMOUNT:
            return Term(text, own, 2 * LIGHT)
        is_a_thing = word.is_noun and before.endswith(("the ", "'s ", "my ", "our ", "O "))
        if own[-1] in stems("light") and not is_a_thing:
            return Term(text, own, LIGHT)
        is_kind = word.is_noun or vocabulary.members(own[-1])
        return Term(
            text, own, 1.0 if is_kind and not word.is_verb else VERB if word.is_verb else OTHER
        )


def _name_term(text: str, link: Link) -> Term | None:
    ids = (link.entity_id,) if link.entity_id else link.candidates
    own = tuple(stems_of(link.span.text)) if link.span.kind != PRONOUN else ()
    is_common = own and set(own) <= stems("empty") and not link.span.text.istitle()
    if link.entity_id == SELF or not (ids or own) or is_common:
        return None
    return Term(text, own, entities=ids, is_name=True, type=link.span.type)
