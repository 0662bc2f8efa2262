"""Uses of date words that name no date: codes, habits, names, labels and verbs."""

import re

from memory.extract.dates.lexer import lexicon
from memory.extract.dates.periods import When
from memory.extract.dates.site import Site, listed
from memory.extract.dates.tense import Lean, lean_of

# Part of a longer code, amount, path or address.
JOINED_BEFORE = re.compile(r"(?:[A-Za-z0-9_$€£¥#@]|\d[.,:/]|\w[/\\=]|[A-Z]-|[a-z]['’]|[$€£¥] )\Z")
JOINED_AFTER = re.compile(r"[A-Za-z0-9_%$€£°@]|[.,:/]\d|\.[a-z]{2,4}\b(?! )")
LIST_WORDS = ("and", "or", ",", "/", "-", "to", "through", "other", "single", "second", "the")


def is_other_use(when: When, site: Site) -> bool:
    if is_joined(site) or is_vague(site):
        return True
    return not site.stands_alone and (
        (when.doubt != "weekday" and misreads_verb(site))
        or is_name(when, site)
        or is_label(when, site)
    )


def is_joined(site: Site) -> bool:
    before = JOINED_BEFORE.search(site.text, max(site.start - 2, 0), site.start)
    if before and not (before[0].endswith("/") and is_date_word(site.before(2))):
        return True
    return bool(JOINED_AFTER.match(site.text, site.end))


def is_date_word(word: str) -> bool:
    return bool(lexicon().get(word, {}).keys() & {"WEEKDAY", "MONTH", "NAMED_DAY"})


def is_in_list(word: str) -> bool:
    return word in LIST_WORDS or is_date_word(word)


def is_habit(when: When, site: Site) -> bool:
    """ "Every Monday and Friday", "Monday nights", "the 1st of each month"."""
    if site.words[-3:] == ["of", "the", "month"] and when.reason == "nth weekday of period":
        return not site.stands_alone and site.before() != "on" and lean_of(site) is Lean.PRESENT
    if not when.cycle:
        return False
    if site.after() in listed("repeated_parts"):
        return True
    if site.after() == "of" and site.after(2) in listed("repeats"):
        return True
    later = [word for word in site.words_after(8) if not is_in_list(word)]
    if later[:2] in (["every", when.cycle], ["each", when.cycle]):
        return listed("yearly").isdisjoint(site.words_before(5))
    if when.doubt != "this" and is_routine(when, site):
        return True
    for word in site.words_before(8):
        if not is_in_list(word):
            return word in listed("repeats") or (word == "a" and is_any_weekday(when, site))
    return False


def is_any_weekday(when: When, site: Site) -> bool:
    """ "On a Monday morning", unlike "a Monday flight"."""
    return when.cycle == "week" and (site.before(2) == "on" or site.next_tag[:2] != "NN")


def is_routine(when: When, site: Site) -> bool:
    """ "We usually go on Sunday", "he works Monday to Friday"."""
    clause = set(site.clause_before(7))
    if listed("habitual") & clause:
        return not {"since", "until"} & clause
    hours = when.cycle == "week" and when.grain == "range" and listed("opening") & clause
    return bool(hours) and lean_of(site) is Lean.PRESENT


def misreads_verb(site: Site) -> bool:
    """ "This may take a while", "the first march", "5 sat down"."""
    last, word = site.stop - 1, site.words[-1]
    if site.words[:2] in (["sat", "next"], ["sat", "last"], ["wed", "last"], ["wed", "next"]):
        return site.tag(site.first).startswith("VB") or site.after() == "to"
    if word not in ("may", "march", "sat", "sun", "wed", "mar") or site.ends_clause:
        return False
    if site.text[site.tokens[last].start].isupper() or site.before() in ("in", "on"):
        return False
    if word == "may":
        return site.next_tag in ("VB", "RB") or site.after() in ("be", "have", "not")
    cued = site.before() in listed("before_weekday") or site.after() in listed("after_weekday")
    return site.tag(last).startswith("VB") and not cued and site.words[0] not in ("this", "next")


def is_named(site: Site) -> bool:
    """A name goes on after it: "June Okafor", "Sunday Times"."""
    if site.next_tag != "NNP" or is_date_word(site.after()):
        return False
    following = site.tokens[site.stop]
    return site.text[following.start : following.end].istitle() and following.start == site.end + 1


def is_name(when: When, site: Site) -> bool:
    """ "Taco Tuesday is sacred", "the Today programme", "my cat Tuesday"."""
    token = site.parsed(site.first)
    if token is None or not token.is_title or not is_date_word(site.words[0]):
        return False
    if when.reason == "named day":
        return site.before() in ("the", "usa")
    if when.reason != "weekday" or site.before() in listed("before_weekday"):
        return False
    if site.before() in ("called", "named"):
        return site.before(2) in listed("pets") | {"is"}
    if is_named(site):
        return token.dep_ == "compound" and site.tag(site.stop + 1) != "VBD"
    # Between the first noun of a clause and its verb, it ends that noun's name.
    is_noun = site.tag(site.first - 1) in ("NN", "NNP") and site.before() not in listed("events")
    opens = is_noun and len(site.clause_before(2)) == 1 and site.after() == "is"
    return opens or (site.before() in listed("pets") and site.next_tag in ("VBZ", "VBD"))


def is_label(when: When, site: Site) -> bool:
    """It says what kind: "Christmas cards", "the Q3 report", "the Sunday visits"."""
    if when.reason == "holiday" and site.before() in ("merry", "happy", "father"):
        return True
    if when.reason == "quarter" and site.before() in listed("owners") | {"the"}:
        return not site.ends_clause
    if when.reason == "quarter" and site.next_tag in ("JJ", "VBN", "VBD"):
        # "Q4 estimated taxes", but not "Q4 ended badly".
        return site.before() not in listed("before_month") and site.tag(site.stop + 1)[:2] == "NN"
    if (
        site.next_tag not in ("NN", "NNS", "NNP")
        or site.is_possessive
        or is_date_word(site.after())
    ):
        return False
    token = site.parsed(site.stop - 1)
    modifies = token is not None and token.dep_ in ("compound", "nmod", "amod", "nummod")
    if when.reason in ("holiday", "quarter"):
        cued = site.before() in ("at", "on", "in", "by", "until", "since", "during")
        return (modifies or not cued) and site.after() not in listed("meals")
    if not modifies:
        return False
    if when.reason != "weekday" or site.before() in listed("before_weekday"):
        return False
    if site.before() in ("a", "an"):
        return True
    usual = site.next_tag == "NNS" or site.after() in listed("weekly_things")
    return usual and lean_of(site) in (Lean.PRESENT, Lean.NONE)


def is_vague(site: Site) -> bool:
    """ "A few weeks ago" and "the coming months" name no particular days."""
    words = site.words
    rest = [word for word in words if word != "the" and "SHIFT" not in lexicon().get(word, {})]
    uncounted = rest in (["days"], ["weeks"], ["months"], ["years"])
    return uncounted or (not site.stands_alone and ("few" in words or "several" in words))
