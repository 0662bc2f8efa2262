"""Find the mentions that a message itself says are one: "my boss, Lena", "he goes by Kris"."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memory.extract import roles
from memory.extract.spans import DESCRIPTOR, NAME, NAMED_TYPES, PERSON, PRONOUN, Span
from memory.resolve.wording import REACH, Wording

_ADVERBS = r"(?:(?:now|also|still|actually|really|just|only|always|usually|mostly|officially) )*"
_IS = rf"(?: is| was|['’]s| has been| will be| ?=|s) {_ADVERBS}"
_AT = r"(?: (?:at|from|in|of|on|for|here|there|downstairs|upstairs|next|too)\b[^,.;:!?()]{0,32}?)?"
_CALLED = r"(?:(?:an? [\w -]{1,25} )?(?:called|named) )"
_MARK = r"(?:, ?|: | ?\(| [-–—] |[–—])"

# Between a role and the name that follows it.
_ROLE_IS = re.compile(
    rf"{_AT},?(?: who| whose name|['’]?s (?:full |first )?name)?{_IS}{_CALLED}?|{_AT},? {_CALLED}"
    rf"|['’]s name[.:,]? ?{_ADVERBS}(?:it['’]?s |it is )?"
)
_ROLE_MARK = re.compile(rf"{_AT}{_MARK}")
# Between a name or a pronoun and the role that follows it.
_IS_ROLE = re.compile(
    rf"{_AT},?(?: who)?(?:{_IS}| {_ADVERBS}(?:has |is |['’]s )?(?:became|become|"
    r"(?:\w+ over|start\w+|join\w+(?: us)?|stepp\w+ in) as|going to be|gonna be|replac\w+ \w+ as) )"
)
_CLOSES = re.compile(
    r"$|\s*[^\w\s'’]|\s(?:who|at|from|in|of|on|for|since|btw|and (?:s?he|his|her))\b"
)
_REPORTS = re.compile(r"\b(?:told|tell|tells|telling|asked|gave|sent|showed|promised|remind\w*) $")
_SUPPOSES = re.compile(r"\b(?:if|whether|wish|pretend|imagine|suppose|dream[te]d?)\b[^,;]*$")

_GOES_BY = (
    rf"{_ADVERBS}(?:go(?:es)? by|going by|went by|answers to|prefers(?: to be called)?|a\.?k\.?a\.?|"
    r"(?:is |['’]s )?(?:also |better )?known (?:to \w+ )?as|(?:is |['’]s )?short for|stands for|née|"
    r"(?:is |['’]s |are )?now called|(?:has |have |was |got )?(?:been )?(?:renamed|rebranded)(?: itself)?"
    r"(?: to| as)?|formerly|(?:has )?changed \w+ name to|trading as|nicknamed|"
    r"\w+ (?:all |just )?calls? (?:him|her|them|it))"
)
_ALIAS = re.compile(
    rf"(?:,? |,? ?\()(?:(?:who|which|but|though|or) )?(?:s?he |they )?{_GOES_BY} [\"“'‘]?"
    rf"|['’]s {_GOES_BY} | ?= ?|['’]s (?:(?:real|full|proper|nick) ?name) is |,? \(?or just "
)
_FOR_SHORT = re.compile(r"[\"”'’]? (?:for short|to (?:his|her|their|my|the|us|every\w+|all)\b)")
_PRONOUN_NAMES = re.compile(rf" (?:first )?name{_IS}|{_IS}(?:called|named) ")
_PRONOUN_ALIAS = re.compile(rf" (?:(?:real|full|proper|nick) ?name){_IS}|{_IS}(?=$)")
_CALLS = re.compile(r"\b(?:calls?|calling|(?:always|all) called|knows?) $")
_SEVERAL = re.compile(
    r"(?:^|\b(?:my|our|(?:i|we)(?: have|['’]ve)(?: got)?) )(?:\w+ ){0,2}?([a-z]+)"
    r"(?: are| are called| called)?(?:[,:]? | \(| [-–—] )$"
)
_NEXT = re.compile(
    r"(?: \([^)]{1,20}\)|,? (?:who is |who's |is |aged )?\d+)?(?:,? (?:and|&|n) |, )"
)
_VERB_ROLES = (
    (re.compile(r"\bi(?:['’]m| am|['’]ll| will| be| now)* report(?:ing)? (?:in)?to $"), "boss"),
    (re.compile(r"\bi(?:['’]m| am| got)? married (?:to )?$"), "spouse"),
    (
        re.compile(r"\bi(?:['’]m| am|['’]ve| have| been| started)* (?:dating|engaged to) $"),
        "partner",
    ),
)


@dataclass
class Equations:
    holders: dict[Span, Span] = field(default_factory=dict)  # a role's name or pronoun
    aliases: dict[Span, Span] = field(default_factory=dict)  # what a name is another name for
    namings: dict[Span, Span] = field(default_factory=dict)  # the pronoun of "her name is Lena"
    implied: dict[Span, str] = field(default_factory=dict)  # the role in "I report to Lena"
    listed: set[Span] = field(default_factory=set)  # the names in "my sisters, Jo and Lena"
    former: set[Span] = field(default_factory=set)  # the role of "Lena was my boss"


def find_equations(wording: Wording, spans: Sequence[Span]) -> Equations:
    found = Equations()
    for left, right in _neighbours(spans):
        gap = wording.lower[left.end : right.start]
        if right.title and len(gap) > len(right.title):
            gap = gap.rstrip().removesuffix(right.title.lower())
        if right.kind == NAME and right not in found.aliases:
            _read_name(found, wording, left, gap, right)
        is_free = right.kind == DESCRIPTOR and right not in found.holders
        if is_free and left.kind != DESCRIPTOR and _is_role_of(wording, left, gap, right):
            _hold(found, wording, right, left, gap)
    people = [span for span in spans if span.kind == NAME and span.type == PERSON]
    for last, span in zip([None, *people], people, strict=False):
        before = wording.before(span)
        role = next((role for pattern, role in _VERB_ROLES if pattern.search(before)), "")
        if role and not _SUPPOSES.search(before):
            found.implied[span] = role
        elif role := _plural_role(before):
            found.implied[span] = role
            found.listed.add(span)
        elif (
            last and last in found.listed and _NEXT.fullmatch(wording.lower[last.end : span.start])
        ):
            found.implied[span] = found.implied[last]
            found.listed.add(span)
    return found


def _plural_role(before: str) -> str:
    """ "sister" for the names after "my two sisters,"."""
    match = _SEVERAL.search(before)
    if not match:
        return ""
    irregular = dict(pair.split("/") for pair in roles.listed("plurals"))
    word = match[1]
    role = roles.role_of(irregular.get(word) or (word[:-1] if word.endswith("s") else ""))
    return role.word if role and role.type == PERSON else ""


def _neighbours(spans: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Each span with those that soon follow it, the closest pairs first."""
    ordered = sorted(spans, key=lambda span: (span.start, -span.end))
    starts = [span.start for span in ordered]
    pairs = []
    for left in ordered:
        first = bisect_left(starts, left.end)
        pairs += [(left, r) for r in ordered[first : first + 5] if r.start - left.end <= REACH]
    yield from sorted(pairs, key=lambda pair: pair[1].start - pair[0].end)


def _read_name(found: Equations, wording: Wording, left: Span, gap: str, name: Span) -> None:
    after = wording.after(name)
    if after.startswith(("'s ", "’s ")) and gap != " ":
        return  # "my sister is Tom's boss"
    if left.kind == PRONOUN and _PRONOUN_NAMES.fullmatch(gap):
        found.namings[name] = left
    elif _is_alias(wording, left, gap, name):
        found.aliases[name] = left
    elif left.kind == NAME and left.type == name.type and _restates(left, gap, name):
        found.aliases[left] = name
    elif left.kind == DESCRIPTOR and left not in found.holders:
        if _is_name_of(wording, left, gap, name):
            _hold(found, wording, left, name, gap)


def _hold(found: Equations, wording: Wording, role: Span, holder: Span, gap: str) -> None:
    first = min(role, holder, key=lambda span: span.start)
    is_stated = bool(re.search(r"\b(?:is|was|be)\b", gap))
    if is_stated and (_SUPPOSES.search(wording.before(first)) or wording.after(role).endswith("?")):
        return
    found.holders[role] = holder
    if " was " in gap and "called" not in gap and "name" not in gap:
        found.former.add(role)


def _fits(role: Span, holder: Span) -> bool:
    if holder.kind == PRONOUN:
        kind = roles.pronouns().get(holder.text.lower())
        is_subject = holder.text.lower() in ("he", "she", "hes", "shes")
        return role.type == PERSON and kind in ("female", "male") and is_subject
    return role.type == holder.type or holder.type not in NAMED_TYPES


def _is_alias(wording: Wording, left: Span, gap: str, name: Span) -> bool:
    if left.kind == PRONOUN and roles.pronouns().get(left.text.lower()) == "self":
        return False
    if _ALIAS.fullmatch(gap):
        return left.type == name.type or (left.kind != DESCRIPTOR and "prefers" not in gap)
    is_short = bool(_FOR_SHORT.match(wording.after(name)))
    if left.kind == PRONOUN:
        is_called = gap.strip(' "“') in ("", "as", "nana", "auntie") and _CALLS.search(
            wording.before(left)
        )
        is_renamed = _PRONOUN_ALIAS.fullmatch(gap) and (is_short or "name" in gap)
        return bool(is_called or is_renamed) and name.type == PERSON
    is_marked = re.fullmatch(rf"(?:{_MARK}|{_IS})(?:or |but )?[\"“]?", gap)
    is_quoted = re.fullmatch(r",? \(?[\"“]", gap) and wording.after(name).startswith(('"', "”"))
    is_acronym = gap == " (" and name.text.isupper() and name.text[0] == left.text[0].upper()
    is_stated = (is_marked and is_short) or is_quoted or (is_acronym and left.type != PERSON)
    return left.kind == NAME and left.type == name.type and bool(is_stated)


def _restates(short: Span, gap: str, full: Span) -> bool:
    """ "A Michael, Michael Abara": the fuller name says who is meant."""
    return bool(re.fullmatch(_MARK, gap)) and full.text.lower().startswith(short.text.lower() + " ")


def _is_name_of(wording: Wording, role: Span, gap: str, name: Span) -> bool:
    before, after = wording.before(role), wording.after(name)
    if gap == " ":
        is_reported = wording.head(name).dep_ in ("nsubj", "poss") and _REPORTS.search(before)
        return not is_reported and (_fits(role, name) or role.type == PERSON)
    if _ROLE_IS.fullmatch(gap):
        return _fits(role, name) or "called" in gap or "name" in gap
    if not (_fits(role, name) and _ROLE_MARK.fullmatch(gap)):
        return False
    if re.match(r",? (?:and|or|&) (?:i|me|my|\w+[.!]?$)", after) and not after.startswith(
        ", and i "
    ):
        return False  # a list: "my sister, Tom and me"
    is_apposed = wording.head(name).dep_ == "appos"
    return bool(_CLOSES.match(after)) or (len(gap) < 4 and (is_apposed or not before))


def _is_role_of(wording: Wording, holder: Span, gap: str, role: Span) -> bool:
    after = wording.after(role)
    if not _fits(role, holder) or after.startswith(("'s ", "’s ")):
        return False
    if _IS_ROLE.fullmatch(gap):
        return wording.head(holder).dep_ != "pobj" or "who" in gap or not wording.before(holder)
    if holder.kind == PRONOUN:
        return False
    if gap == " ":
        opens = role.text.lower().startswith(("the ", "my ", "our "))
        is_object = re.search(
            r"\b(?:g[ai]ve|sen[dt]|show\w*|t[eo]l[ld]|owe) $", wording.before(holder)
        )
        is_new_clause = wording.head(role).dep_ == "nsubj" and bool(wording.before(holder))
        return opens and not is_new_clause and not (is_object and after.strip(".!") == "")
    if gap == " as ":
        return role.text.lower().startswith(("my ", "our ", "his ", "her "))
    if not re.fullmatch(rf"(?: (?:at|from|of) [^,.;:!?()]{{1,32}}?| btw)?{_MARK}", gap):
        return False
    if re.match(r",? (?:and|or|&) (?:i|me|my)\b", after) or re.match(
        r" [A-Z]", wording.text[role.end : role.end + 2]
    ):
        return False
    return (
        bool(_CLOSES.match(after))
        or wording.head(role).dep_ == "appos"
        or not wording.before(holder)
    )
