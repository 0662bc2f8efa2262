"""Read a question: which words ask, and what kind of answer they want."""

from collections.abc import Sequence

from memory.facts.ledger import Ledger
from memory.facts.reader import sentence_words
from memory.facts.roles import is_pet
from memory.facts.shape import NAMES, Phrase, Word, pattern
from memory.lang.asking import asks
from memory.lang.stems import listed, stem, stems_of, words_of
from memory.recall.answer.question import (
    AMOUNT,
    COUNT,
    DATE,
    LIGHT,
    NAME,
    PLACE_KINDS,
    THING,
    YES_NO,
    Question,
    Term,
)
from memory.recall.answer.terms import TermReader
from memory.recall.answer.vocabulary import endings, says, stems, table
from memory.schema.library import Query
from memory.schema.spans import ORGANIZATION, PERSON, PLACE

LONGEST = 60  # words
_KINDS = (*PLACE_KINDS, PLACE, ORGANIZATION, DATE, AMOUNT, PERSON)


def read_question(query: Query, ledger: Ledger) -> Question:
    main, aside = _main_part(query)
    phrase = Phrase(main)
    question = Question(query, phrase, _wanted(phrase))
    question.many, question.past = says(phrase, "many"), says(phrase, "past")
    focus = _set_focus(question)
    question.terms = TermReader(question, phrase, ledger).terms(focus)
    if question.wants == NAME and any(_is_no_name(term) for term in question.content()):
        question.wants = THING
    is_bare = not question.focus and all(term.weight <= LIGHT for term in question.terms)
    for term in TermReader(question, Phrase(aside), ledger).terms(None):
        term.is_optional = not is_bare
        term.weight /= 1 if term.is_name else 2
        question.terms.append(term)
    return question


def _is_no_name(term: Term) -> bool:
    """What pills are called is a common noun."""
    return bool(endings(term.stems[0]))


def _main_part(query: Query) -> tuple[list[Word], list[Word]]:
    """The words that ask, and the others: "I'm locked out. | Who has a key?"."""
    sentences = list(sentence_words(query.doc, query.text, query.links))
    asking = [row for row in sentences if asks(query.text[row[0] : row[1]])] or sentences
    if not asking:
        return [], []
    chosen = max(asking, key=lambda row: says(Phrase(row[2]), "interrogative"))
    main = [plain for word in chosen[2][-LONGEST:] for plain in _as_plain_words(word)]
    aside = [word for row in sentences if row is not chosen for word in row[2]]
    phrase = Phrase(main)
    first = pattern(table("interrogative")).search(phrase.shape)
    turn = pattern(r"[,:;–—-] (\w+ )?$").search(phrase.shape[: first.start()]) if first else None
    if turn and len(main) - (cut := phrase.ends(turn)[0]) > 3:
        aside, main = aside + main[:cut], main[cut + 1 :]
    phrase = Phrase(main)
    courtesy = pattern(table("courtesy")).match(phrase.shape)
    return main[phrase.index(courtesy.end()) if courtesy else 0 :], aside[:LONGEST]


def _as_plain_words(word: Word) -> list[Word]:
    """Undo a tagger's taking "wen", "Remind" or "city" for a name that the memory lacks."""
    if word.shape not in NAMES or word.link is None or word.link.entity_id or word.link.candidates:
        return [word]
    text = word.link.span.text
    plain = [Word(shape, word.start, word.end, word.token) for shape in words_of(text)]
    is_unmarked = text.islower() or word.token.is_sent_start
    is_common = all(stem(x.shape) in stems("empty") or _kind_of(x) for x in plain)
    return plain if is_unmarked and is_common else [word]


def _wanted(phrase: Phrase) -> str:
    if pattern(table("yes_no")).match(phrase.shape) and not says(phrase, "a_choice"):
        return YES_NO
    opening = pattern("(what|which) ").search(phrase.shape)
    found = [
        (match.start(), rank, kind)
        for rank, (kind, source) in enumerate(table("wants"))
        if (match := pattern(source).search(phrase.shape))
        if kind == NAME or not opening or match.start() <= opening.start()
    ]
    return str(min(found)[2]) if found else THING


def _kind_of(word: Word) -> str:
    return next((kind for kind in _KINDS if stem(word.role or word.shape) in stems(kind)), "")


def _set_focus(question: Question) -> int | None:
    """Find the noun that says what the answer is, and narrow the wanted kind by it."""
    phrase = question.phrase
    direct = pattern(table("before_focus")).search(phrase.shape)
    at = _last_noun(phrase.words, phrase.index(direct.end())) if direct else None
    if not direct and question.wants in (THING, NAME):
        at = _head_of_request(phrase)
    if at is None:
        return None
    word = phrase.words[at]
    key, kind = stem(word.role or word.shape), _kind_of(word)
    is_plural = word.plural or word.token.tag_ == "NNS" or word.shape == "people"
    question.many |= is_plural and word.shape != "days"
    if word.shape in NAMES or (
        word.shape == "R" and (direct or not question.has("^(what|about) "))
    ):
        kind = {"O": ORGANIZATION, "L": PLACE}.get(
            word.shape, NAME if is_pet(word.role) else PERSON
        )
    if kind in PLACE_KINDS:
        question.place_kind, kind = kind, PLACE
    if kind and question.wants != COUNT and (question.wants, kind) != (NAME, PERSON):
        question.wants = kind
    is_general = key in stems("general") | stems("general_organization") or (
        kind in (PLACE, PERSON) and word.shape.islower()
    )
    is_compound = at > 0 and word.shape in ("day", "time") and phrase.words[at - 1].is_noun
    if not direct and (not is_general or is_compound):
        return None
    text = question.query.text[word.start : word.end]
    own = tuple(stems_of(word.link.span.text)) if word.link and word.shape in NAMES else (key,)
    question.focus = Term(
        text, own, is_name=word.shape in NAMES, is_optional=is_general, type=kind, role=word.role
    )
    return at


def _last_noun(words: Sequence[Word], start: int) -> int | None:
    """Of the noun phrase that starts here."""
    last = None
    for at in range(start, min(start + 4, len(words))):
        word = words[at]
        is_known = bool(_kind_of(word)) or word.shape == "R"
        is_followed = at + 1 < len(words) and words[at + 1].is_noun
        if word.shape in NAMES and last is None and not is_followed:
            return at
        if word.is_noun or (is_known and last is None):
            last = at
            if is_known or word.token.tag_ == "NNS":
                break
        elif last is not None or not (word.token.pos_ == "ADJ" or word.shape in NAMES):
            break
    return last


def _head_of_request(phrase: Phrase) -> int | None:
    """The head noun of "what is the price of ...", "list my cities" or "licence renewal date"."""
    opening = pattern(table("before_request")).match(phrase.shape)
    head = None
    for at in range(phrase.index(opening.end()) if opening else 0, len(phrase.words)):
        word = phrase.words[at]
        if head is not None and word.shape in ("name", "names", "the", "i"):
            break
        if word.is_noun or _kind_of(word) in (DATE, AMOUNT):
            is_measure = head is not None and _kind_of(phrase.words[head]) == AMOUNT
            head = head if is_measure and not _kind_of(word) else at
        elif word.shape not in (
            "'s",
            "the",
            *NAMES,
            *listed("possessives"),
        ) and word.token.pos_ not in ("ADJ", "NUM"):
            break
    return head
