"""Tell from a sentence's verbs which occurrence of a recurring date it means."""

from datetime import date
from enum import Enum
from itertools import islice
from typing import TYPE_CHECKING

from memory.extract.dates.periods import Days, When
from memory.extract.dates.site import Site, listed

if TYPE_CHECKING:
    from spacy.tokens import Token

WINDOW = 12  # how far to look along the sentence or up its tree


class Lean(Enum):
    """The value is how many times further off a past occurrence may be, and still win."""

    PAST = 1000.0
    LIKELY_PAST = 2.0
    EITHER = 1.0
    NONE = 0.2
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
    if when.cycle == "week" and lean is not Lean.EITHER:
        return past if lean.is_past else coming
    return past if (today - past.last).days < lean.value * (coming.first - today).days else coming


def lean_of(site: Site) -> Lean:
    token = site.parsed(site.stop - 1)
    cue = next((word for word in site.words_before(3) if word not in ("the", "this")), "")
    if token is None:
        return Lean.NONE
    if lean := lean_of_cue(site, cue):
        return lean
    verb, direct = governing_verb(token, site)
    # A "sat" that was parsed as a verb spoils the whole tree.
    if verb is None or (site.tag(site.first) == "VBD" and not direct):
        return lean_of_fragment(site)
    lean = tense_of(verb)
    if not lean.is_past:
        return lean
    if looks_ahead(site, cue, verb, token):
        return Lean.PRESENT
    if verb.lower_ == "meant" or (site.before() == "said" and site.after() != "that"):
        return Lean.NONE  # the date is quoted
    if cue == "from" or is_reported_date(site, verb):
        return Lean.EITHER
    # "Was away until Friday" looks back, but a limit can lie ahead of its verb.
    is_loose = not direct or cue in listed("forward_prepositions") or site.before() in (":", "-")
    return Lean.LIKELY_PAST if is_loose or verb.lower_ in listed("same_in_the_past") else lean


def lean_of_cue(site: Site, cue: str) -> Lean | None:
    """Some words settle it, whatever the verb."""
    clause = site.clause_before(6)
    if cue == "since":
        return Lean.PAST
    if site.stands_alone:
        return Lean.PRESENT
    if cue in ("is", "it") and {"it", "today"} & set(clause[:2]) and site.before(3) != "when":
        return Lean.NONE  # "it's Friday"
    is_after_is = site.text.endswith(("'s ", "’s "), 0, site.start) and site.ends_clause
    if "ahead" in clause or (is_after_is and cue != "that"):  # "the flight's 28 July"
        return Lean.PRESENT
    if cue == "around" and site.is_possessive:
        return Lean.EITHER
    if "due" in clause[:3]:
        return Lean.EITHER if {"was", "were"} & set(clause) else Lean.PRESENT
    if cue in ("from", "after") and listed("aftermath") & set(clause[:3]):
        return Lean.LIKELY_PAST
    regards = {"on": {"thanks", "thank"}, "around": {"sorry"}}.get(cue, set())
    return Lean.LIKELY_PAST if regards & set(clause) else None


def lean_of_fragment(site: Site) -> Lean:
    """Chat drops its subjects, and the parser then misses the verb: "Ran 10k on Sunday"."""
    clause = site.clause_before(WINDOW)
    if listed("past_forms") & set(clause):
        return Lean.LIKELY_PAST
    judged = clause and clause[-1] in listed("verdicts") and not {"luck", "news"} & set(clause)
    return Lean.LIKELY_PAST if judged else Lean.NONE


def is_reported_date(site: Site, verb: "Token") -> bool:
    """In "I thought it was Friday", the past is that of the thought."""
    reported = verb.dep_ == "ccomp" and verb.head.lemma_ in ("say", "think", "tell", "assume")
    return reported and "was" in (site.before(), site.before(2)) and site.before() in ("was", "on")


def looks_ahead(site: Site, cue: str, verb: "Token", token: "Token") -> bool:
    """The verb is past, but the date is one that it set: "moved it to Friday"."""
    lemma = verb.lemma_.lower()
    if cue in listed("starting"):
        return lemma != "be"
    if cue in ("for", "to") or (cue == "from" and site.after() == "to"):
        return site.before(2) != "from" or cue == "to"
    if cue in listed("forward_prepositions") and lemma in ("give", "get", "say", "tell"):
        return True
    if lemma in listed("acquiring"):
        return bool(listed("events") & set(site.clause_before(3)))
    if lemma not in listed("planning") and not (lemma == "move" and token.i < verb.i):
        return False
    if token.i < verb.i:  # "Monday's call was postponed", but not "On Monday I booked it"
        return token.dep_ in ("poss", "compound") or token.head.head.pos_ == "NOUN"
    return cue not in ("on", "in") or is_plan(verb, token)


def is_plan(verb: "Token", token: "Token") -> bool:
    """In "booked a table on Friday" the day is the table's, unlike in "booked it on Friday"."""
    between = verb.doc[verb.i + 1 : token.i][:WINDOW]
    return any(word.pos_ in ("NOUN", "VERB") for word in between)


def governing_verb(token: "Token", site: Site) -> tuple["Token | None", bool]:
    """The date's verb, and whether the parse says so or it is only the nearest."""

    def is_verb(word: "Token") -> bool:
        is_day = word.lower_ == "sat" and site.text.startswith(",", word.idx + 3)
        outside = not is_day and not site.start <= word.idx < site.end
        return outside and word.pos_ in ("VERB", "AUX") and word.dep_ != "amod"

    doc = token.doc
    # A finite verb right before the date owns it, wherever the parse hangs it.
    beside = site.parsed(site.first - 1 - (site.before() in ("on", "in")))
    if beside is not None and beside.tag_ in ("VBD", "VBZ"):
        return beside, True
    # In "saw the vet, check-up on Friday" the date has a clause of its own, with no verb.
    clause = site.clause_before(WINDOW)
    has_topic = any(site.tag(site.first - n)[:2] == "NN" for n in range(1, len(clause) + 1))
    opens = site.first - len(clause)
    apart = has_topic and site.before(len(clause) + 1) in (",", "-") and site.tag(opens) != "IN"
    limit = site.tokens[opens].start if apart else 0
    head = next(filter(is_verb, islice(token.ancestors, WINDOW)), None)
    if head is not None and head.idx >= limit:
        return head, True
    for step in (-1, 1):
        for place in range(token.i + step, token.i + step * WINDOW, step):
            if not 0 <= place < len(doc) or doc[place].text in ".!?" or doc[place].idx < limit:
                break
            if is_verb(doc[place]):
                return doc[place], False
    return None, False


def helpers_of(verb: "Token") -> list["Token"]:
    return [word for word in islice(verb.lefts, WINDOW) if word.dep_ in ("aux", "auxpass")]


def tense_of(verb: "Token") -> Lean:
    if verb.dep_ == "ccomp" and verb.head.lemma_ in ("want", "need", "wish"):
        return Lean.PRESENT  # "wants it changed on Monday"
    if verb.dep_ == "ccomp" and verb.head.lemma_ in ("say", "tell") and verb.tag_ == "VBG":
        return Lean.PRESENT  # "said she was coming on Monday"
    if verb.tag_ == "VBG" and verb.i and verb.nbor(-1).text == ",":
        return Lean.PRESENT  # "saw one today, seeing another on Monday"
    for _ in range(WINDOW):
        helpers = helpers_of(verb)
        lean = own_tense(verb, helpers)
        if lean is not None:
            return lean
        if verb.head.i == verb.i:
            break
        if verb.dep_ == "conj" and verb.tag_ == "VB" and verb.head.tag_ == "VBD":
            break  # "passed in May and start in July"
        # An infinitive or a participle takes its time from the verb above it.
        verb = verb.head
        if verb.lemma_.lower() in listed("planning") or verb.lower_ in ("going", "gon"):
            # "Was supposed to come on Monday": the plan is off, and its day is near.
            was = any(word.tag_ == "VBD" for word in helpers_of(verb))
            return Lean.EITHER if was and verb.lemma_ in listed("intending") else Lean.PRESENT
        if verb.lemma_ in ("say", "tell", "decide") and any(word.tag_ == "TO" for word in helpers):
            return Lean.PRESENT
    return Lean.PRESENT


def own_tense(verb: "Token", helpers: list["Token"]) -> Lean | None:
    words, tags = {word.lower_ for word in helpers}, {word.tag_ for word in helpers}
    if words & listed("future_auxiliaries"):
        return Lean.FUTURE
    perfect = any(word.lemma_ in ("have", "'ve") or word.lower_ == "been" for word in helpers)
    if "MD" in tags:
        return Lean.LIKELY_PAST if perfect else Lean.PRESENT
    if verb.lower_ == "got" and verb.doc[verb.i + 1 : verb.i + 2].text.lower() == "ta":
        return Lean.PRESENT  # "gotta"
    if "VBD" in tags:
        return Lean.PAST
    if tags & {"VBZ", "VBP"}:
        has_got = verb.lower_ == "got"
        return Lean.LIKELY_PAST if perfect and not has_got else Lean.PRESENT
    if verb.tag_ == "VBD":
        return Lean.PAST
    if not helpers and verb.lower_ in listed("past_forms"):
        return Lean.LIKELY_PAST if verb.dep_ != "xcomp" else None
    if verb.tag_ == "VBN" and "TO" not in tags:  # chat drops the subject: "Landed on Monday"
        return Lean.LIKELY_PAST if verb.dep_ in ("ROOT", "advcl", "ccomp", "dep") else None
    return Lean.PRESENT if verb.tag_ in ("VBZ", "VBP", "MD") else None
