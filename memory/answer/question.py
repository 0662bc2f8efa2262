"""Read a question: what kind of answer it wants, and about whom and what."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from memory.answer import vocabulary
from memory.answer.kinship import Holder, Kinship
from memory.answer.vocabulary import says, stems, table
from memory.extract.spans import DESCRIPTOR, ORGANIZATION, PERSON, PLACE, PRONOUN
from memory.facts import roles
from memory.facts.asking import asks
from memory.facts.ledger import Ledger
from memory.facts.reader import sentence_words
from memory.facts.role_claims import RolePhrase, role_phrases
from memory.facts.said import Said
from memory.facts.shape import NAMES, Phrase, Word, pattern
from memory.facts.stems import listed, stem, stems_of
from memory.library import Query
from memory.resolve.protocol import SELF

DATE, AMOUNT, COUNT, NAME, THING, YES_NO = "date", "amount", "count", "name", "thing", "yes or no"
PLACE_KINDS = ("city", "region", "country")
LONGEST = 60  # words
LIGHT, VERB, OTHER = 0.25, 0.7, 0.6  # weights beside a noun's 1


@dataclass(slots=True)
class Term:
    """Something that the answering statement should hold."""

    text: str
    stems: tuple[str, ...] = ()  # any of these will do
    weight: float = 1.0
    entities: tuple[str, ...] = ()
    days: tuple[date, date] | None = None
    is_name: bool = False  # a name or a role, known or not
    is_verb: bool = False
    is_optional: bool = False
    sources: tuple[Said, ...] = ()  # what tells who holds the role
    role: str = ""
    type: str = ""


@dataclass(slots=True)
class Question:
    query: Query
    phrase: Phrase
    wants: str
    terms: list[Term] = field(default_factory=list)
    focus: Term | None = None  # "town" in "which town"
    place_kind: str | None = None
    asked: Term | None = None  # "my boss" in "who is my boss?"
    many: bool = False
    past: bool = False

    @property
    def today(self) -> date:
        return self.query.at.date()

    @property
    def required(self) -> list[Term]:
        return [term for term in self.terms if not term.is_optional]

    @property
    def names(self) -> list[Term]:
        return [term for term in self.required if term.is_name]

    @property
    def entities(self) -> list[str]:
        return [id for term in self.terms for id in term.entities]

    @property
    def days(self) -> tuple[date, date] | None:
        return next((term.days for term in self.required if term.days), None)

    def content(self, *but: str) -> list[Term]:
        """The required terms that are no name or date, and in none of these word lists."""
        return [
            term
            for term in self.required
            if not term.is_name and not term.days
            if not any(term.stems[0] in stems(key) for key in but)
        ]

    def has(self, source: str) -> bool:
        return pattern(source).search(self.phrase.shape) is not None


def read_question(query: Query, ledger: Ledger) -> Question:
    main, aside = _main_part(query)
    phrase = Phrase(main)
    question = Question(
        query, phrase, _wanted(phrase), many=says(phrase, "many"), past=says(phrase, "past")
    )
    focus = _focus(question)
    question.terms = _terms(question, phrase, ledger, focus)
    is_bare = not question.focus and all(term.weight <= LIGHT for term in question.terms)
    for term in _terms(question, Phrase(aside), ledger, None):
        term.is_optional = not (is_bare and (term.is_name or not question.names))
        question.terms.append(term)
    return question


def _main_part(query: Query) -> tuple[list[Word], list[Word]]:
    """The words that ask, and the others: "I'm locked out. | Who has a key?"."""
    sentences = list(sentence_words(query.doc, query.text, query.links))
    asking = [row for row in sentences if asks(query.text[row[0] : row[1]])] or sentences
    if not asking:
        return [], []
    main = max(asking, key=lambda row: says(Phrase(row[2]), "interrogative"))[2][-LONGEST:]
    aside = [
        word
        for _, _, words in sentences
        for word in words
        if word.start < main[0].start or word.start > main[-1].start
    ]
    phrase = Phrase(main)
    turn = pattern(rf"[,:;–—-] (\w+ )?{table('interrogative')}").search(phrase.shape)
    if (
        turn
        and not pattern(table("interrogative")).search(phrase.shape[: turn.start()])
        and len(main) - phrase.index(turn.start()) > 3
    ):
        cut = phrase.index(turn.start())
        aside, main = aside + main[:cut], main[cut + 1 :]
    phrase = Phrase(main)
    courtesy = pattern(table("courtesy")).match(phrase.shape)
    return main[phrase.index(courtesy.end()) if courtesy else 0 :], aside[:LONGEST]


def _wanted(phrase: Phrase) -> str:
    is_open = says(phrase, "interrogative")
    if pattern(table("yes_no")).match(phrase.shape) and not is_open:
        return YES_NO
    found = [
        (m.start(), rank, kind)
        for rank, (kind, source) in enumerate(table("wants"))
        if (m := pattern(source).search(phrase.shape))
    ]
    opening = pattern("(what|which) ").search(phrase.shape)
    found = [row for row in found if row[2] == NAME or not opening or row[0] < opening.start()]
    return min(found)[2] if found else THING


def _focus(question: Question) -> int | None:
    """Find the noun that says what the answer is, and narrow the wanted kind by it."""
    phrase, words = question.phrase, question.phrase.words
    direct = pattern(
        r"(what|which|how many) ((one |kind |sort |type )?of (the |my |our )?)?(?!<be>|do |does |did |was |were |has |have |will |can |should |would )"
    ).search(phrase.shape)
    if direct:
        run = _noun_run(words, phrase.index(direct.end()))
    elif question.wants in (THING, NAME):
        run = _head_of_request(phrase)
    else:
        run = []
    if not run:
        return None
    at = run[-1]
    word = words[at]
    key = stem(word.role or word.shape)
    kind = next(
        (k for k in (*PLACE_KINDS, PLACE, ORGANIZATION, DATE, AMOUNT, PERSON) if key in stems(k)),
        None,
    )
    question.many |= (
        word.plural or word.token.tag_ == "NNS" and word.shape != "days" or word.shape == "people"
    )
    if word.shape in ("R", "P") and (direct or not question.has("^(what|about) ")):
        kind = PERSON
    if kind in PLACE_KINDS:
        question.place_kind, kind = kind, PLACE
    if kind and question.wants != COUNT and (question.wants != NAME or kind != PERSON):
        question.wants = kind
    is_general = (
        key in stems("general") | stems("general_organization")
        or kind in (PLACE, PERSON)
        and word.shape != "R"
    )
    if not (direct or is_general):
        return None
    text = question.query.text[word.start : word.end]
    question.focus = Term(
        text,
        tuple(stems_of(text)) if word.shape == "P" else (key,),
        role=word.role,
        type=kind or "",
        is_name=word.shape == "P",
        is_optional=is_general,
    )
    return at


def _noun_run(words: Sequence[Word], start: int) -> list[int]:
    run: list[int] = []
    for at in range(start, min(start + 4, len(words))):
        word = words[at]
        is_known = any(
            stem(word.shape) in stems(key)
            for key in (*PLACE_KINDS, PLACE, ORGANIZATION, DATE, PERSON)
        )
        if word.is_noun or (not run and (is_known or word.shape == "P")):
            run.append(at)
            if is_known or word.shape in ("R", "P") or word.token.tag_ == "NNS":
                break
        elif run or not (word.token.pos_ == "ADJ" or word.shape in NAMES):
            break
    return run


def _head_of_request(phrase: Phrase) -> list[int]:
    """The head noun of "what is the price of ...", "list my cities" or "licence renewal date"."""
    opening = pattern(
        r"(what (is|are|was|were) |list |name (?!of ))?(all |every |of )*((the )?(\w+ )?names? of )?"
    ).match(phrase.shape)
    start = phrase.index(opening.end()) if opening else 0
    head = []
    for at in range(start, len(phrase.words)):
        word = phrase.words[at]
        if word.shape in ("name", "names") and head:
            break
        if word.is_noun or stem(word.shape) in stems(DATE) | stems(AMOUNT):
            head = [at]
        elif word.shape not in (
            "'s",
            "the",
            *NAMES,
            *listed("possessives"),
        ) and word.token.pos_ not in ("ADJ", "NUM"):
            break
        elif head and word.shape == "the":
            break
    return head


def _terms(question: Question, phrase: Phrase, ledger: Ledger, focus: int | None) -> list[Term]:
    used = {focus}
    terms = []
    found = [role for role in role_phrases(phrase) if role.head != focus]
    owners = {role.owner for role in found}
    for role in found:
        if role.head in owners or any(other.head < role.head <= other.last for other in found):
            continue
        term, parts = _role_term(question, phrase, role, found, ledger)
        terms.append(term)
        used |= parts
        if phrase is question.phrase and question.asked is None and _is_asked(question, role):
            question.asked = term
            question.many |= phrase.words[role.head].plural
    for at, word in enumerate(phrase.words):
        if at not in used and (term := _word_term(question, word, phrase.before(at))):
            terms.append(term)
    return terms


def _is_asked(question: Question, role: RolePhrase) -> bool:
    if question.wants not in (PERSON, NAME, COUNT):
        return False
    before = question.phrase.shape[: question.phrase.offset(role.head)]
    return not pattern("(?<!name )(?<!names )(do|does|did|with|to|for|at|from|about) ").search(
        before
    ) and not any(
        word.token.pos_ == "VERB" and word.shape not in ("name", "list")
        for word in question.phrase.words[: role.first]
    )


def _role_term(
    question: Question, phrase: Phrase, role: RolePhrase, others: list[RolePhrase], ledger: Ledger
) -> tuple[Term, set[int]]:
    """The term for a role, and the words that it accounts for."""
    word = phrase.words[role.head]
    owners, sources, parts = _owners(question, phrase, role, others, ledger)
    past = question.past and (
        question.wants in (PERSON, NAME) or bool(pattern("<former>R ").search(phrase.shape))
    )
    kinship = Kinship(ledger)
    holders = [x for owner in owners for x in kinship.holders(owner, word.role, role.detail, past)]
    if not holders and role.owner is None:
        holders = kinship.holders(None, word.role, role.detail, past)
    link = word.link
    if (
        not holders
        and link
        and link.entity_id
        and link.span.kind == DESCRIPTOR
        and not past
        and not word.plural
    ):
        holders = [Holder(link.entity_id, ())]
    if (
        role.owner is not None
        and phrase.words[role.owner].shape not in ("my", "our")
        and not holders
    ):
        parts = set()
    if holders:
        parts |= set(range(role.first, role.head)) - ({role.owner} - parts)
    if (
        not word.plural
        and not roles.is_kin(word.role)
        and not question.many
        and question.wants != COUNT
    ):
        holders = holders[-1:] if question.wants not in (PERSON, NAME) else holders
    own = (stem(word.role), *stems_of(question.query.text[word.start : word.end])[-1:])
    term = Term(
        question.query.text[phrase.words[role.first].start : phrase.words[role.last].end],
        own,
        entities=tuple(holder.entity_id for holder in holders),
        is_name=True,
        sources=(*sources, *(said for holder in holders for said in holder.sources)),
        role=word.role,
        type=PERSON,
    )
    return term, parts | {role.head}


def _owners(
    question: Question, phrase: Phrase, role: RolePhrase, others: list[RolePhrase], ledger: Ledger
) -> tuple[tuple[str, ...], tuple[Said, ...], set[int]]:
    if role.owner is None or phrase.words[role.owner].shape in ("my", "our"):
        return (SELF,), (), set()
    at = role.owner
    # In "the wife of my son's coach", the owner is the coach.
    while at > role.head and (
        outer := next((x for x in others if x.owner == at and x.head > at), None)
    ):
        at = outer.head
    inner = next((other for other in others if other.head == at), None)
    if inner:
        term, parts = _role_term(
            question, phrase, inner, [x for x in others if x is not role], ledger
        )
        return term.entities, term.sources, parts
    link = phrase.words[at].link
    return (
        ((link.entity_id,) if link and link.entity_id else link.candidates if link else ()),
        (),
        {at},
    )


def _word_term(question: Question, word: Word, before: str) -> Term | None:
    text = question.query.text[word.start : word.end]
    link = word.link
    if link and word.shape == "D":
        return Term(text, weight=1.0, days=link.span.days)
    if link and (word.shape in NAMES or link.span.kind == PRONOUN):
        if link.entity_id == SELF or (link.span.kind == PRONOUN and not link.entity_id):
            return None
        ids = (link.entity_id,) if link.entity_id else link.candidates
        own = tuple(stems_of(link.span.text)) if word.shape in NAMES else ()
        return Term(text, own, entities=ids, is_name=True, type=link.span.type)
    own = tuple(stems_of(word.role or word.shape))
    if not own or own[-1] in stems("empty") or (own[-1] == "day" and before.endswith("these ")):
        return None
    weight = 1.0 if word.is_noun else VERB if word.is_verb else OTHER
    if own[-1] in stems("light") and not (
        word.is_noun and before.endswith(("the ", "'s ", "my ", "O "))
    ):
        weight = LIGHT
    if vocabulary.members(own[-1]):
        weight = 1.0
    return Term(text, own, weight, is_verb=word.is_verb)
