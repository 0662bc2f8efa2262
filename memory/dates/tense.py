"""Tell from a sentence's verbs which occurrence of a recurring date it means."""

from datetime import date
from enum import Enum
from itertools import islice
from typing import TYPE_CHECKING

from memory.dates.periods import Days, When
from memory.dates.site import Site, listed

if TYPE_CHECKING:
    from spacy.tokens import Token

WINDOW = 12  # how far to look along the sentence or up its tree


class Lean(Enum):
    """The value is how many times further off a past occurrence may be, and still win."""

    PAST = 1000.0
    LIKELY_PAST = 2.0
    NONE = 0.5
    PRESENT = 0.06
    FUTURE = 0.0

    @property
    def is_past(self) -> bool:
        return self.value > 1


def choose(when: When, today: date, lean: Lean) -> Days | None:
    """The occurrence that is meant."""
    if not when.cycle:
        return when.at(today)
    own = when.at(today)
    if own and when.doubt == "this year":
        return own
    past, coming = when.before(today), when.onward(today)
    if coming and coming.first <= today:
        # Said on a Friday, "on Friday" is another one. "In May", said in May, is this one.
        if when.cycle != "week" or when.grain != "day" or when.doubt == "this" or lean is Lean.NONE:
            return coming
        coming = when.after(today)
    if not past or not coming:
        return past or coming
    if when.doubt == "this" and lean is Lean.NONE and own and today.weekday() < 5:
        return own
    if when.cycle == "week":
        return past if lean.is_past else coming
    return past if (today - past.last).days < lean.value * (coming.first - today).days else coming


def lean_of(site: Site) -> Lean:
    before = [word for word in site.words_before(3) if word not in ("the", "this")][:1] or [""]
    if before[0] == "since":
        return Lean.PAST
    token = site.parsed(site.stop - 1)
    if token is None:
        return Lean.NONE
    if before[0] in ("is", "it") and {"it", "today"} & set(site.words_before(2)):
        return Lean.NONE  # "it's Friday"
    verb, direct = governing_verb(token)
    lean = Lean.NONE if verb is None else tense_of(verb)
    if verb is None or not lean.is_past:
        return lean
    if verb.lemma_.lower() in listed("planning") and before[0] not in ("on", "in", ""):
        return Lean.PRESENT
    if before[0] in listed("forward_prepositions"):
        return lean_of_goal(site, verb, before[0])
    if verb.lemma_.lower() in listed("planning") and is_plan(verb, token):
        return Lean.PRESENT
    return lean if direct else Lean.LIKELY_PAST


def lean_of_goal(site: Site, verb: "Token", preposition: str) -> Lean:
    """ "Moved it to Friday" looks ahead; "was away until Friday" looks back."""
    if preposition in ("for", "to", "due") or verb.lemma_ in ("give", "get", "say", "tell"):
        return Lean.PRESENT if site.before(2) != "from" or preposition == "to" else Lean.NONE
    return Lean.LIKELY_PAST


def is_plan(verb: "Token", token: "Token") -> bool:
    """In "booked a table on Friday" the day is the table's; in "booked it on Friday", the call's."""
    between = verb.doc[verb.i + 1 : token.i][:WINDOW]
    return verb.lemma_ == "wish" or any(word.pos_ in ("NOUN", "VERB") for word in between)


def governing_verb(token: "Token") -> tuple["Token | None", bool]:
    """The verb that the date belongs to, and whether the parse says so or it is only the nearest."""
    for head in islice(token.ancestors, WINDOW):
        if head.pos_ in ("VERB", "AUX") and head.dep_ != "amod":
            return head, True
    doc = token.doc
    for step in (-1, 1):
        for place in range(token.i + step, token.i + step * WINDOW, step):
            if not 0 <= place < len(doc) or doc[place].text in (".", "!", "?"):
                break
            if doc[place].pos_ in ("VERB", "AUX"):
                return doc[place], False
    return None, False


def tense_of(verb: "Token") -> Lean:
    for _ in range(WINDOW):
        helpers = [word for word in islice(verb.lefts, WINDOW) if word.dep_ in ("aux", "auxpass")]
        lean = own_tense(verb, helpers)
        if lean is not None:
            return lean
        if verb.head.i == verb.i:
            break
        # An infinitive or a participle takes its time from the verb above it.
        verb = verb.head
        if verb.lemma_.lower() in listed("planning") or verb.lower_ in ("going", "gon"):
            return Lean.PRESENT
        if verb.lemma_ in ("tell", "decide") and any(word.tag_ == "TO" for word in helpers):
            return Lean.PRESENT
    return Lean.PRESENT


def own_tense(verb: "Token", helpers: list["Token"]) -> Lean | None:
    words, tags = {word.lower_ for word in helpers}, {word.tag_ for word in helpers}
    if words & listed("future_auxiliaries"):
        return Lean.FUTURE
    perfect = any(word.lemma_ in ("have", "'ve") or word.lower_ == "been" for word in helpers)
    if "MD" in tags:
        return Lean.LIKELY_PAST if perfect else Lean.PRESENT
    if "VBD" in tags:
        return Lean.PAST
    if tags & {"VBZ", "VBP"}:
        has_got = verb.lower_ == "got"
        return Lean.LIKELY_PAST if perfect and not has_got else Lean.PRESENT
    if verb.tag_ == "VBD":
        return Lean.PAST
    if verb.tag_ == "VBN" and "TO" not in tags:  # chat drops the subject: "Landed on Monday"
        return Lean.LIKELY_PAST if verb.dep_ in ("ROOT", "advcl", "ccomp", "dep") else None
    return Lean.PRESENT if verb.tag_ in ("VBZ", "VBP", "MD") else None
