"""Read who is whose sister, boss or dentist."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.facts import protocol as p
from memory.facts.claims import rules, settle
from memory.facts.clauses import Clause
from memory.facts.protocol import Claim, Ref
from memory.facts.roles import is_job, is_kin
from memory.facts.shape import Phrase, Word, cue, pattern
from memory.facts.stems import listed, stem
from memory.facts.subjects import referent, subjects_of

_OWNER_AFTER = r"(of \w+ )?(of|at|for|to|with|from) (the |my |our )?[POR] "
_HOLDER_BEFORE = (
    r"(?P<holder>[PO]|he|she|i) (?P<link>(, |\( |- |= |, who )?(<be>|was |will be |has been )?(not )?<adverb>?"
    r"|~4 as |(became|has become) )$"
)
MODIFIERS = 3


@dataclass(frozen=True, slots=True)
class RolePhrase:
    """ "My new boss", "the CFO at Acme": word indexes into a phrase."""

    first: int
    head: int
    last: int
    owner: int | None
    determiner: str
    detail: str


def role_phrases(phrase: Phrase) -> Iterator[RolePhrase]:
    words = phrase.words
    for head, word in enumerate(words):
        if word.shape != "R" or phrase.after(head).startswith("R "):
            continue
        first = head
        while first and head - first < MODIFIERS and _is_modifier(words[first - 1]):
            first -= 1
        determiner = words[first - 1].shape if first else ""
        detail = " ".join(stem(w.role or w.shape) for w in words[first:head] if _narrows(w))
        owner, last = None, head
        if determiner == "'s" and first > 1:
            owner = first = first - 2
        elif determiner in listed("possessives"):
            owner = first = first - 1
        elif determiner in ("the", "a", "an"):
            first -= 1
        elif determiner in ("P", "O") and words[first - 1].token.text.endswith("s"):
            owner = first = first - 1  # no apostrophe: "imrans mum"
        if after := pattern(_OWNER_AFTER).match(phrase.shape, phrase.offset(head + 1)):
            last = phrase.index(after.end() - 1)
            owner = last if owner is None else owner
        yield RolePhrase(first, head, last, owner, determiner, detail)


def _narrows(word: Word) -> bool:
    return (word.is_noun or word.shape.endswith("ing")) and word.shape not in listed("no_detail")


def _is_modifier(word: Word) -> bool:
    if not (word.shape.islower() or word.shape == "R") or word.shape in listed("possessives"):
        return False
    if word.shape == "'s":
        return False
    return word.token.pos_ in ("ADJ", "NOUN", "NUM", "PROPN") or word.token.dep_ in (
        "amod",
        "compound",
    )


def role_claims(clause: Clause, earlier: Sequence[Word]) -> Iterator[Claim]:
    """`earlier` is what the message said before this clause."""
    phrase = Phrase([*clause.lead, *clause.phrase.words])
    for role in role_phrases(phrase):
        holders, asserted = _holders(phrase, role)
        change = _change(clause, phrase, role, asserted) if holders else None
        owner = _owner(phrase, role, earlier)
        if change is None or owner is None:
            continue
        if role.owner is None and not owner and change == p.STATED and not _is_had(phrase, role):
            change = p.LOOSE
        for holder in holders:
            value = referent(phrase.words[holder])
            if value is not None and value != owner:
                yield Claim(p.ROLE, owner, value, phrase.words[role.head].role, change, role.detail)
    yield from _told_by_verbs(clause)


def _holders(phrase: Phrase, role: RolePhrase) -> tuple[list[int], bool]:
    """The names given for the role, and whether a verb says so."""
    word = phrase.words[role.head]
    kinds = "P" if is_kin(word.role) else "[PO]"
    start = phrase.offset(role.last + 1)
    after = pattern(rf"(there |here |now |too |D )?<naming>(?P<holder>{kinds}) (?!'s )").match(
        phrase.shape, start
    )
    before = pattern(_HOLDER_BEFORE).search(phrase.before(role.first))
    if (
        before
        and (before["link"] or role.determiner == "the")
        and (kinds != "P" or before["holder"] != "O")
    ):
        is_list = before["link"] == ", " and phrase.after(role.last).startswith(("and ", "P "))
        is_named_after = after and after[0] == "P "
        if not is_list and not is_named_after and not (after and before["holder"] == "O"):
            return [phrase.index(before.start())], before["link"] not in ("", ", ", "( ")
    if not after or (role.last > role.head and after[0] in ("P ", "O ")):
        return [], False
    holders = [phrase.index(after.start("holder"))]
    while word.plural and (
        more := pattern(r"(\( ~3 \) )?(, and |, |and |& )[PO] ").match(
            phrase.shape, phrase.offset(holders[-1] + 1)
        )
    ):
        holders.append(phrase.index(more.end() - 1))
    return holders, any(other.is_verb for other in phrase.words[role.last + 1 : holders[0]])


def _owner(phrase: Phrase, role: RolePhrase, earlier: Sequence[Word]) -> Ref | None:
    if role.owner is not None:
        return referent(phrase.words[role.owner])
    if phrase.after(role.head).startswith("there "):
        before = [*earlier, *phrase.words[: role.first]]
        return next((word.ref for word in reversed(before) if word.shape == "O"), ())
    before = phrase.before(role.first)
    if has := pattern(r"(P|he|she) (also |now )?has (got )?(\w+ )?$").search(before):
        return referent(phrase.words[phrase.index(has.start())])
    # "Annika, a vet" tells her trade, and "a coach called Rizal" whose coach he may be.
    is_trade = is_job(phrase.words[role.head].role) and pattern("(P|he|she|i) ~1 (, )?$").search(
        before
    )
    return None if is_trade and role.determiner != "the" else ()


def _is_had(phrase: Phrase, role: RolePhrase) -> bool:
    """Whether the writer says "we have a daughter" or the like."""
    return bool(pattern("(i|we) ~2 (have|got|hired) ").search(phrase.before(role.first)))


def _change(clause: Clause, phrase: Phrase, role: RolePhrase, asserted: bool) -> str | None:
    own = phrase.shape[phrase.offset(role.first) : phrase.offset(role.head)]
    if clause.mood == p.QUESTION:
        return None
    if (
        asserted
        and role.head - len(clause.lead) >= clause.firm - 1 - (role.last - role.head)
        or (asserted and clause.mood != p.FACT)
    ):
        is_denied = clause.negated and clause.mood in (p.FACT, p.DENIAL)
        return (
            p.END if is_denied and phrase.before(role.first).endswith(("not ", "longer ")) else None
        )
    if cue("former").search(own) or (
        asserted
        and pattern("(was|used to be) $").search(phrase.before(role.first))
        or phrase.after(role.last).startswith(("was P", "used to be "))
    ):
        return p.PAST
    if cue("another").search(own):
        return p.ALSO
    if "new " in own or pattern("(took|taken|takes) over |(became|become) ").search(phrase.shape):
        return p.NEW
    if asserted and phrase.has("also"):
        return p.ALSO
    return p.NEW if asserted and phrase.has("now") else p.STATED


def _told_by_verbs(clause: Clause) -> Iterator[Claim]:
    phrase = clause.phrase
    if "P " not in phrase.shape:
        return
    for role, change, source in rules("roles"):
        if match := pattern(source).search(phrase.shape):
            first, last = phrase.index(match.start()), phrase.index(match.end() - 1)
            if (settled := settle(clause, first, last, change)) is not None:
                for owner in subjects_of(clause, first):
                    yield Claim(p.ROLE, owner, phrase.words[last].ref, role, settled)
    if match := pattern(rules("replaces")).search(phrase.shape):
        first, last = phrase.index(match.start()), phrase.index(match.end() - 1)
        if last < clause.firm:
            for subject in filter(None, subjects_of(clause, first)):
                yield Claim(p.REPLACES, subject, phrase.words[last].ref)
