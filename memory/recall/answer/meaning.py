"""How close statements are to a question by the embedding model, where no word is shared."""

from collections.abc import Sequence

from memory.facts.said import Said
from memory.lang.stems import stem, stems_of, words_of
from memory.recall.answer.evidence import Evidence
from memory.recall.answer.question import LIGHT, Question, Term
from memory.recall.answer.vocabulary import stems
from memory.settings import Settings

MOST_WORDS = 12  # of one statement
UNRELATED, SYNONYM = 0.35, 0.7  # the cosines of two words that count as 0 and as 1


def closeness(
    question: Question,
    pool: Sequence[Evidence],
    values: Sequence[str],
    settings: Settings,
) -> list[dict[str, float]]:
    """For each statement: its likeness as a whole, and that of its words to the missing terms."""
    from memory.models.embedder import load_embedder

    embedder = load_embedder(settings)
    if embedder is None or not pool:
        return [{"meaning": 0.2 + 0.3 * max(one.own, default=0)} for one in pool]
    names = {key for term in question.names if not term.role for key in term.stems}

    def without_names(text: str) -> str:
        return " ".join(word for word in words_of(text) if stem(word) not in names)

    words = question.phrase.words
    asked = without_names(question.query.text[words[0].start : words[-1].end])
    sought = {at: term.text.lower() for at, term in enumerate(question.sought) if _is_sought(term)}
    wholes = [without_names(one.said.text) for one in pool]
    parts = [
        _plain_words(one.said) if any(one.own[at] < 1 for at in sought) else [] for one in pool
    ]
    focus = question.focus
    kind = focus.text.lower() if focus and _is_sought(focus) else ""
    texts = [asked, *sought.values(), *wholes, *(word for row in parts for word in row)]
    texts = list(dict.fromkeys(texts + [value for value in values if kind and value]))
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))

    def gain(term: str, near: float, others: Sequence[str]) -> float:
        cosine = max((float(vectors[term] @ vectors[other]) for other in others), default=0)
        return max(0.0, min(1.0, (cosine - UNRELATED) / (SYNONYM - UNRELATED)) - near)

    return [
        {
            "meaning": float(vectors[whole] @ vectors[asked]),
            # "Which bank?" is better answered by a name that sounds like one.
            "kind_meaning": float(vectors[kind] @ vectors[value]) - UNRELATED
            if kind and value
            else 0.0,
            "word_meaning": sum(gain(term, one.near[at], row) for at, term in sought.items())
            / max(1, len(sought)),
        }
        for one, whole, row, value in zip(pool, wholes, parts, values, strict=True)
    ]


def _is_sought(term: Term) -> bool:
    return (
        not (term.entities or term.days or term.is_optional)
        and term.weight > LIGHT
        and (bool(term.role) or not term.is_name)
    )


def _plain_words(said: Said) -> list[str]:
    named = {
        key
        for link in said.links
        if link.span.kind != "descriptor"
        for key in stems_of(link.span.text)
    }
    skipped = named | stems("empty")
    return [word for word in words_of(said.text) if word.isalpha() and stem(word) not in skipped][
        :MOST_WORDS
    ]
