"""Place a date by the one beside it: "out on 2 August, back on the 16th"."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from memory.extract.dates.chart import parse
from memory.extract.dates.lexer import Token
from memory.extract.dates.periods import Days, Now, When
from memory.extract.dates.site import SENTENCE_ENDS, Site, listed
from memory.extract.dates.tense import Lean, choose
from memory.models.priority import giving_way

JOINERS = ("and", "or", ",")
FILLERS = (*JOINERS, "the", "on", "of", "/")
NEAR = 16  # tokens
# These count from another day, which is today only if the text names none.
COUNTED = ("narrative", "later", "earlier")


@dataclass
class Found:
    when: When
    site: Site
    lean: Lean
    days: Days
    placed: str = ""  # says which neighbour placed it


def is_day(token: Token) -> bool:
    return token.symbols.get("NUMBER", token.symbols.get("ORD")) in range(1, 32)


def leads_to_month(tokens: list[Token]) -> bool:
    """The tokens are more days of a list, and then its month."""
    rest = [token for token in tokens if token.word not in FILLERS]
    end = next((place for place, token in enumerate(rest) if not is_day(token)), 0)
    return end > 0 and "MONTH" in rest[end].symbols


def is_listed_day(site: Site) -> bool:
    """The 3 of "3 and 9 June", or the 9 of "June 3 and 9"."""
    if site.after() in JOINERS and leads_to_month(site.tokens[site.stop : site.stop + NEAR]):
        return site.before() in listed("before_ordinal") or site.before() in ("", *JOINERS)
    ends = site.ends_clause or site.after() in JOINERS
    earlier = site.tokens[max(site.first - NEAR, 0) : site.first][::-1]
    # "June 3, 12" alone is as likely a year or an hour.
    in_list = site.before() in ("and", "or") or (site.before() == "," and site.after() in JOINERS)
    return ends and in_list and leads_to_month(earlier)


def words_between(left: Site, right: Site) -> list[str] | None:
    """None if they are too far apart to bear on each other."""
    if right.first - left.stop > NEAR:
        return None
    return [token.word for token in left.tokens[left.stop : right.first]]


def counts_from(previous: Found | None, when: When, site: Site) -> bool:
    """As in "surgery is on 5 May, and the check-up two days later"."""
    if previous is None or when.doubt not in COUNTED or site.after() == "of":
        return False
    if previous.days.first != previous.days.last or {"last", "past"} & set(site.words):
        return False
    if site.words[-1] in ("back", "out") or site.words[0] in ("after", "next", "this"):
        return False
    complete = site.ends_clause or site.words[-1] not in ("before", "after", "prior", "ahead")
    return complete and words_between(previous.site, site) is not None


def place_together(found: list[Found], now: Now) -> None:
    pairs = [(a, b, words_between(a.site, b.site)) for a, b in giving_way(pairwise(found))]
    for left, right, between in reversed(pairs):
        in_list = between and set(between) <= set(FILLERS) and shares_ending(left, right)
        if in_list and (days := left.when.before(right.days.first)):
            left.days, left.placed = days, ", placed by the date after it"
    for left, right, between in giving_way(pairs):
        if between is not None and not right.placed and (days := follow(left, right, between, now)):
            right.days, right.placed = days, ", placed by the date before it"


def shares_ending(left: Found, right: Found) -> bool:
    """ "Tuesday or Friday next week", "the 3rd and 9th of June", "May and June 2019"."""
    cycle = left.when.cycle
    if not cycle or left.when.grain != right.when.grain:
        return False
    if cycle == right.when.cycle:
        return bool(right.placed)
    words = right.site.words
    opening = right.site.tokens[right.site.first + (words[0] == "the")]
    if cycle == "week":
        return "WEEKDAY" in opening.symbols and words[-1] == "week"
    if cycle == "month":
        return is_day(opening) and not {"days", "weeks", "months", "years"} & set(words)
    return words[-1] == "year" or "YEAR" in right.site.tokens[right.site.stop - 1].symbols


def follow(left: Found, right: Found, between: list[str], now: Now) -> Days | None:
    anchor = left.days.first
    if counts_from(left, right.when, right.site):
        then = now._replace(moment=datetime.combine(anchor, now.moment.time()), today=anchor)
        tokens = right.site.tokens[right.site.first : right.site.stop]
        again: When | None = parse(tokens, then)[0].get("DATE", {}).get(len(tokens))
        return again and again.at(anchor)
    if right.when.cycle not in ("week", "month") or right.when.doubt == "this":
        return None
    if left.days.first <= now.today <= left.days.last or not agrees(right.lean, left.days, now):
        return None
    if right.when.cycle == "month":
        return follow_by_number(left, right, between)
    if left.when.grain == "week":
        return right.when.at(anchor) if not listed("limits") & set(between) else None
    returns = is_return(left, right, between) and not SENTENCE_ENDS & set(between)
    alternative = between == ["or"] and left.when.cycle != "week"
    fits = left.when.grain == "day" and anchor > now.today and (returns or alternative)
    return right.when.after(anchor) if fits else None


def agrees(lean: Lean, days: Days, now: Now) -> bool:
    return lean is Lean.NONE or lean.is_past == (days.last < now.today)


def follow_by_number(left: Found, right: Found, between: list[str]) -> Days | None:
    """A bare day of the month is near the month that was just named."""
    tokens = left.site.tokens[left.site.first : left.site.stop]
    names_month = left.placed or any("MONTH" in token.symbols for token in tokens)
    if not names_month or listed("limits") & set(between) or len(SENTENCE_ENDS & set(between)) > 1:
        return None
    own = right.when.at(left.days.first)
    if left.when.grain == "month":
        return own
    if is_return(left, right, between):
        return right.when.onward(left.days.first)
    if own and own.first >= left.days.first and listed("leaving").isdisjoint(between):
        return own
    return choose(right.when, left.days.first, Lean.EITHER)


def is_return(left: Found, right: Found, between: list[str]) -> bool:
    """The second date ends what the first began, so it can't come before it."""
    if not listed("leaving").isdisjoint(between) and listed("returning").isdisjoint(between):
        return not listed("arriving").isdisjoint(left.site.clause_before(6))
    words = (left.site.parsed(place) for place in range(left.site.stop, right.site.first))
    is_another = any(x is not None and x.dep_ == "nsubj" and x.pos_ == "PROPN" for x in words)
    return not is_another and not listed("returning").isdisjoint(between)
