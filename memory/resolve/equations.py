"""Find the mentions that grammar says are one: "the plumber, Des", "he goes by Kris".

Pairing a role phrase with its name only links the two mentions. Who holds a role, and since
when, is the reader's to say.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memory.lang import roles
from memory.resolve.names.given import is_given_name
from memory.resolve.names.things import is_generic
from memory.resolve.names.words import listed
from memory.resolve.wording import REACH, Wording
from memory.schema.spans import DESCRIPTOR, NAME, NAMED_TYPES, ORGANIZATION, PERSON, PRONOUN, Span

SURE_FIRM = 0.8  # from here a firm stays one although it starts with a given name
_ADVERBS = f"(?:(?:{'|'.join(sorted(listed('adverbs')))}) )*"
_IS = rf"(?: is| was|['’]s| has been| will be| ?=|s) {_ADVERBS}"
_AT = (  # "my boss at the bank is ..."
    r"(?: (?:at|from|in|of|on|for|here|there|downstairs|upstairs|next|too|today|now)\b"
    r"[^,.;:!?()]{0,32}?)?"
)
_CALLED = r"(?:(?:an? [\w -]{1,25} )?(?:called|named|by the name of) )"
_MARK = r"(?:, ?|: | ?\(| [-–—] |[–—])"

# Between a role and the name that follows it.
_ROLE_IS = re.compile(
    rf"{_AT},?(?: who| whose name|['’]?s (?:full |first )?name)?{_IS}{_CALLED}?|{_AT},? {_CALLED}"
    rf"|['’]s name[.:,]? ?{_ADVERBS}(?:it['’]?s |it is )?"
)
_RESTATES = re.compile(rf"(?: now)?{_AT}(?:{_IS}|{_MARK})")
_HEDGES = ("would", "'d", "could", "might", "may", "should", "if", "nearly", "almost")
_ROLE_MARK = re.compile(rf"{_AT}{_MARK}")
# Between a name or a pronoun and the role that follows it.
_IS_ROLE = re.compile(rf"{_AT},?(?: who| that)?{_IS}")
_CLOSES = re.compile(
    r"$|\s*[^\w\s'’]|\s(?:who|at|from|in|of|on|for|since|btw|and (?:s?he|his|her))\b"
)
_REPORTS = re.compile(r"\b(?:told|tell|tells|telling|asked|gave|sent|showed|promised|remind\w*) $")

_GOES_BY = (
    rf"{_ADVERBS}(?:go(?:es)? by|going by|went by|answers to|prefers(?: to be called)?|née|"
    r"(?:is |['’]s )?(?:(?:also |better )?known (?:to \w+ )?as|short for)|stands for|a\.?k\.?a\.?|"
    r"(?:has |have |was |got )?(?:been )?(?:renamed|rebranded)(?: itself)?(?: to| as)?|formerly|"
    r"(?:is |['’]s |are )?now called|(?:has )?changed \w+ name to|trading as|nicknamed|"
    r"(?:\w+ (?:all |just )?|\w+ (?:me|us) to (?:just )?)calls? (?:him|her|them|it))"
)
_NAME = r"(?:(?:real|full|proper|first|maiden|legal|nick) ?name|surname)"
_NAME_IS = rf"{_NAME}(?:{_IS}| turn(?:s|ed) out to be |: )"
_ALIAS = re.compile(
    rf"(?:,? |,? ?\()(?:(?:who|which|but|though|or) )?(?:s?he |they )?{_GOES_BY} [\"“'‘]?"
    rf"|['’]s {_GOES_BY} | ?= ?|(?:['’]s|,? \(?whose|,? \(?(?:his|her)) {_NAME_IS}"
    rf"|,? \(?{_NAME} |,? \(?or just "
)
_FOR_SHORT = re.compile(r"[\"”'’]? (?:for short|to (?:his|her|their|my|the|us|every\w+|all)\b)")
_PRONOUN_NAMES = re.compile(rf" (?:first )?name{_IS}|{_IS}(?:called|named) |s? (?:called|names) ")
_PRONOUN_ALIAS = re.compile(rf" {_NAME_IS}|{_IS}(?=$)")
_CALLS = re.compile(r"\b(?:calls?|calling|(?:always|all) called|knows?) $")


@dataclass
class Equations:
    holders: dict[Span, Span] = field(default_factory=dict)  # a role's name or pronoun
    aliases: dict[Span, Span] = field(default_factory=dict)  # what a name is another name for
    restated: dict[Span, Span] = field(default_factory=dict)  # "a Jo, Jo Quill": the fuller name
    namings: dict[Span, Span] = field(default_factory=dict)  # the pronoun of "her name is Lena"


def find_equations(wording: Wording, spans: Sequence[Span]) -> Equations:
    found, restated = Equations(), []
    for left, right in _neighbours(spans):
        gap = wording.lower[left.end : right.start]
        if right.title and len(gap) > len(right.title):
            gap = gap.rstrip().removesuffix(right.title.lower()).removesuffix("the ")
        if right.kind == NAME and right not in found.aliases:
            _read_name(found, wording, left, gap, right)
        if right.kind == left.kind == DESCRIPTOR:
            restated += [(left, right)] if _is_restated(gap, right) else []
        elif _is_free(found, right) and _is_role_of(wording, left, gap, right):
            _hold(found, wording, right, left, gap)
    for left, right in restated:  # "my tutor is a student called Lena"
        if right in found.holders:
            found.holders.setdefault(left, found.holders[right])
    return found


def _is_free(found: Equations, span: Span) -> bool:
    return span.kind == DESCRIPTOR and span not in found.holders


def _is_restated(gap: str, role: Span) -> bool:
    return roles.is_indefinite(role.text) and bool(_RESTATES.fullmatch(gap))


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
        found.restated[left] = name
    elif _is_free(found, left) and _is_name_of(wording, left, gap, name):
        _hold(found, wording, left, name, gap)


def _hold(found: Equations, wording: Wording, role: Span, holder: Span, gap: str) -> None:
    first = min(role, holder, key=lambda span: span.start)
    is_stated = bool(re.search(r"\b(?:is|was|be)\b", gap))
    if is_stated and (wording.is_supposed(first) or wording.after(role).endswith("?")):
        return
    found.holders[role] = holder


def _is_copula(wording: Wording, subject: Span, predicate: Span) -> bool:
    """Whether the parse says "this is that", whatever stands between them."""
    left, right = wording.head(subject), wording.head(predicate)
    verb = right.head
    if right.dep_ != "attr" or verb.lemma_ != "be" or verb.tag_ in ("VBD", "VBG"):
        return False
    is_hedged = any(c.dep_ == "neg" or c.lower_ in _HEDGES for c in verb.children)
    if verb.dep_ == "conj" and not any(child.dep_ == "nsubj" for child in verb.lefts):
        verb = verb.head
    return not is_hedged and left.dep_ == "nsubj" and left.head == verb


def _fits(role: Span, holder: Span) -> bool:
    if holder.kind == PRONOUN:
        kind = roles.pronouns().get(holder.text.lower())
        is_subject = holder.text.lower() in ("he", "she", "hes", "shes")
        return role.type == PERSON and kind in ("female", "male") and is_subject
    is_firm = is_firm_as(roles.read_phrase(role.text).role.word, holder)
    if role.type == holder.type or holder.type not in NAMED_TYPES or is_firm:
        return True
    first, *rest = holder.text.lower().split()
    return (
        role.type == PERSON and len(rest) == 1 and is_given_name(first) and not is_generic(rest[0])
    )


def is_firm_as(word: str, name: Span) -> bool:
    """Whether this is a firm with a role that firms have too: "our supplier, Halvex"."""
    first, *rest = name.text.lower().split()
    may_be_a_person = is_given_name(first) and (not rest or name.confidence < SURE_FIRM)
    return name.type == ORGANIZATION and not may_be_a_person and word in roles.listed("firms")


def _is_mistyped(role: Span, gap: str, name: Span) -> bool:
    """Whatever the extractor took it for, a name that "is my tenant" is a person's."""
    return role.type == PERSON and name.kind == NAME and bool(re.fullmatch(_IS, gap))


def _is_alias(wording: Wording, left: Span, gap: str, name: Span) -> bool:
    if left.kind == PRONOUN and roles.pronouns().get(left.text.lower()) == "self":
        return False
    if _ALIAS.fullmatch(gap):
        return left.type == name.type or "prefers" not in gap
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
    words = full.text.lower().split()
    is_edge = len(words) > 1 and short.text.lower() in (words[0], words[-1])
    return is_edge and bool(_ROLE_MARK.fullmatch(gap)) and (len(gap) < 4 or short.type == PERSON)


def _is_name_of(wording: Wording, role: Span, gap: str, name: Span) -> bool:
    before, after = wording.before(role), wording.after(name)
    if gap == " ":
        is_reported = wording.head(name).dep_ in ("nsubj", "poss") and _REPORTS.search(before)
        return not is_reported and (_fits(role, name) or role.type == PERSON)
    if _ROLE_IS.fullmatch(gap):
        return (
            _fits(role, name) or _is_mistyped(role, gap, name) or "name" in gap or "called" in gap
        )
    if _fits(role, name) and _is_copula(wording, role, name):
        return True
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
    is_owner = after.startswith(("'s ", "’s ")) and not after.startswith(" name", 2)
    if is_owner or not (_fits(role, holder) or _is_mistyped(role, gap, holder)):
        return False
    if _IS_ROLE.fullmatch(gap):
        return wording.head(holder).dep_ != "pobj" or "who" in gap or not wording.before(holder)
    is_copula = _is_copula(wording, holder, role)
    if is_copula or holder.kind == PRONOUN:
        return is_copula
    if re.fullmatch(r"[\w ]{0,16} \(", gap) and after.startswith(")"):
        return True
    if gap == " ":
        opens = role.text.lower().startswith(("the ", "my ", "our "))
        is_object = re.search(
            r"\b(?:g[ai]ve|sen[dt]|show\w*|t[eo]l[ld]|owe) $", wording.before(holder)
        )
        is_new_clause = wording.head(role).dep_ == "nsubj" and bool(wording.before(holder))
        return opens and not is_new_clause and not (is_object and after.strip(".!") == "")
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
