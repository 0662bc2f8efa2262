"""Decide from the surrounding words whether a phrase that could be a date is one."""

from collections.abc import Callable

from memory.extract.dates.lexer import lexicon
from memory.extract.dates.periods import When
from memory.extract.dates.site import Site, listed
from memory.extract.dates.tense import Lean, lean_of
from memory.extract.dates.usage import LIST_WORDS, is_date_word, is_named, is_other_use

NOUN_TAGS = ("NN", "NNS", "JJ")
CHAT_ENDS = ("", "x", "xx", "so", "but", "then", "lol", "tho", "?")
SMALL_ORDINALS = ("first", "second", "third")
# As a whole message, a phrase with one of these doubts is a date.
CLEAR_ALONE = {
    "alone",
    "dashed",
    "decade",
    "earlier",
    "later",
    "season",
    "shortly",
    "the period",
    "weekend",
}


def is_date(when: When, site: Site) -> bool:
    alone = site.stands_alone and when.doubt in CLEAR_ALONE
    return (alone or not when.doubt or CHECKS[when.doubt](site)) and not is_other_use(when, site)


def month(site: Site) -> bool:
    word, cue = site.words[0], site.before()
    if word not in listed("homonyms"):
        return True
    if site.is_possessive:
        return False
    if cue in ("in", "since", "during") or site.stands_alone:
        return cue == "in" or not is_subject(site)
    for joiner, other in ((cue, site.before(2)), (site.after(), site.after(2))):
        if joiner in ("and", "or", ",", "/") and "MONTH" in lexicon().get(other, {}):
            return other not in listed("homonyms") or are_months(site, joiner)
    if is_named(site):
        return False
    if is_subject(site) or site.next_tag == "MD":
        return site.text.startswith("March", site.start) or bool(
            listed("said_of_months") & set(site.words_after(4))
        )
    if word in ("march", "dec", "sep") and site.tag(site.first) == "NNP":
        return cue != "with"
    if word == "august" and cue in listed("before_month") and site.after() != ",":
        return True
    return (
        is_about_time(site) if cue in listed("before_name_too") else cue in listed("before_month")
    )


def are_months(site: Site, joiner: str) -> bool:
    """ "In April and May" and "April or May?", but not "lunch with April and May"."""
    before = site.words_before(3)
    if {"in", "during", "until", "since"} & set(before):
        return True
    near = listed("timely") & {*before, *site.words_after(6)}
    return "with" not in before and (joiner == "or" or bool(near))


def is_about_time(site: Site) -> bool:
    """ "Booked for June" and "all of June", but not "a present for June"."""
    earlier = site.words_before(6)
    if earlier[0] in ("by", "before", "after", "around", "from") and site.next_tag != "VBD":
        verb = site.tag(site.first - 2)
        passive = earlier[0] == "by" and verb == "VBN" and site.before(2) not in listed("timely")
        return not passive and (earlier[0] != "from" or bool(listed("timely") & set(earlier)))
    return bool((listed("timely") | listed("moving")) & set(earlier))


def is_subject(site: Site) -> bool:
    token = site.parsed(site.first)
    return token is not None and token.dep_.startswith("nsubj") and site.next_tag.startswith("V")


def weekday(site: Site) -> bool:
    word, cue = site.words[0], site.before()
    if is_named(site) and (cue in ("the", "a") or word in listed("homonyms")):
        return False
    if word not in listed("homonyms"):
        return cue != "a"
    if cue in listed("before_weekday") or site.stands_alone:
        return word != "sun" or site.next_tag not in ("NN", "NNS")
    if site.after() in listed("after_weekday") and cue not in ("the", "a"):
        return word != "sun" or site.after() not in ("is", "was")
    if cue in listed("before_last_weekday") and (site.ends_clause or site.after() in CHAT_ENDS):
        return True
    if is_date_word(site.before(2)) and cue in LIST_WORDS:
        return True
    ends = site.ends_clause or site.after() in CHAT_ENDS
    if word == "sat" and ends and site.tag(site.first - 1) in ("NN", "NNS", "VBG"):
        return True
    if site.after() in ("or", "and", "/") and is_date_word(site.after(2)):
        return True
    capital = site.text[site.start].isupper() and site.words_before(1) != []
    return word == "mon" or (capital and cue != "the" and word != "sun")


def measures(site: Site) -> bool:
    return (not site.ends_clause and site.after() in listed("measures")) or site.after() == "%"


def count(site: Site) -> bool:
    """The number at its end may count what follows: "in May 20 people came"."""
    return not measures(site) and not (site.next_tag == "NNS" and site.before() in ("in", "since"))


def year(site: Site) -> bool:
    if site.stands_alone or site.text[site.start] in "'’‘":
        return not site.text.startswith(("'", "’"), site.end)
    if measures(site) or site.after() in ("-", "+"):
        return False
    cue = site.before()
    if cue in ("in", "since", "during", "circa"):
        return site.next_tag != "NNS" or is_recent(site)
    if not is_recent(site) or site.next_tag == "NNS" or is_named(site):
        return False
    if cue == "(" and site.tag(site.first - 2) == "NNP":  # a citation
        return False
    is_round = site.words[0] in ("1900", "2000", "two")
    if cue in listed("before_year"):
        return not is_round or cue in ("until", "before", "after")
    if cue in ("and", "or", ","):
        return site.before(2)[:2] in ("19", "20") and len(site.before(2)) == 4
    # As the object of a verb it is a title or a sum.
    follows = site.tag(site.first - 1)
    is_object = follows.startswith("VB") and cue not in listed("before_year_too")
    return not is_round and not is_object and cue not in listed("numbered") and follows != "NNP"


def is_recent(site: Site) -> bool:
    return site.words[0][:2] in ("19", "20") or not site.words[0].isdigit()


def years(site: Site) -> bool:
    numbers = [word for word in site.words if word.isdigit()]
    amounts = all(number.endswith(("00", "50")) for number in numbers)
    recent = all(len(number) == 2 or number[:2] in ("18", "19", "20") for number in numbers)
    return not measures(site) and not amounts and (recent or site.before() in ("from", "in"))


def tail(site: Site) -> bool:
    """An ordinal at its end isn't followed by what it counts: "the 3rd floor"."""
    last = site.tokens[site.stop - 1]
    if "ORD" not in last.symbols or site.ends_clause:
        return True
    return site.next_tag not in (*NOUN_TAGS, "NNP", "CD", "JJS", "RBS") and site.after() not in (
        "of",
        "-",
        "one",
    )


def ordinal(site: Site) -> bool:
    if not tail(site):
        return False
    in_digits, cue = site.words[-1][0].isdigit(), site.before()
    if site.stands_alone:
        return in_digits or site.words[0] == "the" or site.words[0] not in SMALL_ORDINALS
    if site.words[0] != "the":
        is_street = site.after() == "and" and site.tag(site.stop + 1) == "NNP"
        return in_digits and cue in ("on", "by", "until", "due") and not is_street
    if in_digits:
        ranks = cue in ("in", "at") or site.after() in ("to", "in", "who", "that")
        return cue in listed("before_ordinal") or not ranks
    small = site.words[1] in SMALL_ORDINALS
    return cue in ("on", "by", "until") or (cue in listed("before_ordinal") and not small)


def fraction(site: Site) -> bool:
    """ "On 3/4" is a date; "3/4 of a mile", "24/7" and "rated 8/10" are not."""
    if measures(site) or (site.words[0] == "24/7" and site.before() != "on"):
        return False
    cue = site.before()
    if cue in ("on", "by", "until", "since", "due", "before", "after") or site.stands_alone:
        return site.next_tag not in ("NN", "NNS") or len(site.words[0]) > 3
    if listed("scoring") & set(site.words_before(5)):
        return False
    left, _, right = site.words[0].partition("/")
    if not right.isdigit() or len(site.words) > 1:
        return True
    like_share = right in ("2", "3", "4", "5", "8", "10") and int(left) <= int(right)
    if like_share and left[0] != "0":
        return cue in listed("before_number_date") and cue not in ("is", "was", "of", "to")
    return True


def number(site: Site) -> bool:
    cued = site.before() in listed("before_number_date") or site.stands_alone
    return cued and not measures(site) and not listed("numbered") & set(site.words_before(3))


def season(site: Site) -> bool:
    cued = site.before() in listed("before_season") and site.next_tag not in ("NN", "NNS", "NNP")
    if site.words == ["the", "fall"] and site.before() not in ("in", "until", "by", "for"):
        return False
    is_name = site.text[site.start].isupper() and site.before() != "in"
    if not cued or is_name or site.after() == "of":
        return False
    # In the simple present it is any summer: "it gets busy in the summer".
    planned = any(site.tag(site.first - back) == "VBG" for back in range(1, 7))
    limit = site.before() in ("until", "by")
    return planned or limit or lean_of(site) not in (Lean.NONE, Lean.PRESENT)


def decade(site: Site) -> bool:
    if len(site.words[-1]) >= 5 and site.words[-1][0].isdigit():
        return site.after() != "of"
    return site.words[0] == "the" and not listed("scoring") & set(site.words_before(5))


def shift(site: Site) -> bool:
    """Not "her last week at work", nor "the last Friday of term"."""
    if site.before() in listed("owners") and site.words[0] != "this":
        token = site.parsed(site.first - 1)
        # "Saw her last week" is a date.
        is_object = site.before() == "her" and site.tag(site.first - 2)[:2] in ("VB", "IN", "TO")
        is_copula = site.before(2) in ("is", "was", "it", "on", "in", "for", "during")
        return token is not None and is_object and not is_copula
    the = "the" in (site.before(), site.words[0])
    return not (the and site.after() == "of") and site.before() not in listed("repeats")


def offset(site: Site) -> bool:
    """ "Ran it in two hours" and "the first time in years" tell how long, not when."""
    earlier = site.words_before(5)
    if listed("frequencies") & set(earlier) or site.after() in ("of", "flat"):
        return False
    return not lean_of(site).is_past


def narrative(site: Site) -> bool:
    """In a story about the past, "the next day" counts from the story's day, which isn't known."""
    return shift(site) and site.after() != "of" and not lean_of(site).is_past


def later(site: Site) -> bool:
    return site.ends_clause and site.words[-1] != "after" and narrative(site)


def earlier(site: Site) -> bool:
    is_back = site.words[-1] == "back"
    return is_back and (site.ends_clause or site.next_tag not in ("IN", "RB", "TO"))


def ahead(site: Site) -> bool:
    """ "A week on Monday", but not "away for a week on Monday" or "it's been a week today"."""
    if site.before() == "for":
        return site.before(2) in ("booked", "set", "scheduled", "planned", "due", "fixed")
    return site.before() not in ("been", "around") and not lean_of(site).is_past


def is_range(site: Site) -> bool:
    """ "Moved from Tuesday to Friday" names two days."""
    moves = listed("moving") & set(site.words_before(7)) and "to" in site.words
    return not moves and count(site) and tail(site)


def is_tight(site: Site) -> bool:
    return " " not in site.text[site.start : site.end] and not measures(site)


CHECKS: dict[str, Callable[[Site], bool]] = {
    "ahead": ahead,
    "alone": lambda site: False,
    "apart": lambda site: site.before() != "for" and tail(site),
    "code": lambda site: not listed("numbered") & set(site.words_before(3)),
    "count": count,
    "dashed": lambda site: site.before() == "on" and site.ends_clause,
    "decade": decade,
    "earlier": earlier,
    "fraction": fraction,
    "fragment": lambda site: False,
    "label": lambda site: is_tight(site) and site.tag(site.first - 1) != "NNP",
    "later": later,
    "month": month,
    "narrative": narrative,
    "number": number,
    "offset": offset,
    "ordinal": ordinal,
    "plural": lambda site: site.words[-1].endswith("s") and shift(site),
    "range": is_range,
    "season": season,
    "shift": shift,
    "short year": lambda site: site.next_tag not in (*NOUN_TAGS, "CD") and not measures(site),
    "shortly": lambda site: site.words[0] in ("in", "within") and lean_of(site) is Lean.FUTURE,
    "stretch": shift,
    "tail": tail,
    "the period": lambda site: False,
    "this": lambda site: True,
    "this year": lambda site: site.after() != "of" and site.before() not in ("a", "per", "this"),
    "tight": is_tight,
    "weekday": weekday,
    "weekend": lambda site: (
        site.before() in listed("before_season") | {"at", "on", "away", "gone", "off"}
    ),
    "year": year,
    "years": years,
}
