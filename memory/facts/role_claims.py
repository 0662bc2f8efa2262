"""Read who is whose sister, boss or dentist."""

from collections.abc import Iterator

from memory.facts.claims import rules, settle
from memory.facts.clauses import Clause
from memory.facts.role_phrases import RolePhrase, role_phrases
from memory.facts.roles import is_job, is_kin, is_officer
from memory.facts.shape import Phrase, cue, pattern
from memory.facts.subjects import referent, subjects_of
from memory.schema import statements as p
from memory.schema.links import CREATED
from memory.schema.spans import DESCRIPTOR
from memory.schema.statements import Claim, Ref

_APPOSED = ("", ", ", "( ")


def role_claims(clause: Clause) -> Iterator[Claim]:
    phrase = Phrase([*clause.lead, *clause.phrase.words])
    for role in role_phrases(phrase):
        holders, is_asserted = _holders(phrase, role)
        change = _change(clause, phrase, role, is_asserted) if holders else None
        if not holders and _is_introduced(clause, phrase, role):
            holders, change = [role.head], p.LOOSE
        owner = _owner(clause, phrase, role) if change is not None else None
        if change is None or owner is None:
            continue
        for holder in holders:
            value = referent(phrase.words[holder])
            if value is not None and value != owner:
                yield Claim(p.ROLE, owner, value, role.role, change, role.detail)
    if "P " in clause.phrase.shape:
        yield from _told_by_verbs(clause)
        yield from _successors(clause)


def _is_introduced(clause: Clause, phrase: Phrase, role: RolePhrase) -> bool:
    """Whether a relative comes up here for the first time. The name may follow later."""
    link = phrase.words[role.head].link
    is_new = link is not None and (link.span.kind, link.action) == (DESCRIPTOR, CREATED)
    is_plain = not cue("former").search(phrase.between(role.first, role.head))
    return (
        is_new
        and is_plain
        and is_kin(role.role)
        and role.owner is not None
        and clause.mood == p.FACT
    )


def named_afterwards(clause: Clause, before: Clause) -> Iterator[Claim]:
    """Read "Ann has a boyfriend! Bob." and "I found a plumber. His name is Bob."."""
    if before.mood != p.FACT or not clause.phrase.has("bare_name"):
        return
    phrase = Phrase([*before.lead, *before.phrase.words])
    name = next(word for word in clause.phrase.words if word.shape == "P")
    for role in list(role_phrases(phrase))[-1:]:
        owner, change = _owner(before, phrase, role), _change(before, phrase, role, False)
        if owner is not None and change is not None and not _holders(phrase, role)[0]:
            yield Claim(p.ROLE, owner, name.ref, role.role, change)


def _holders(phrase: Phrase, role: RolePhrase) -> tuple[list[int], bool]:
    """The words that name who holds the role, and whether a verb says so."""
    kinds = "P" if is_kin(role.role) else "[PO]"
    after = pattern(rf"(there |here |now |too |D )?<naming>(?P<holder>{kinds}) (?!'s )").match(
        phrase.shape, phrase.offset(role.last + 1)
    )
    before = pattern(rf"(?P<holder>{kinds}|he|she|i) (?P<tie><holding>)$").search(
        phrase.before(role.first)
    )
    if phrase.after(role.head).startswith("'s ") and not phrase.after(role.head).startswith(
        "'s name "
    ):
        return [], False  # "Jo is my vet's daughter"
    if appointed := cue("appointed").search(phrase.before(role.first)):
        return [phrase.ends(appointed)[1]], True
    if before and (before["tie"] or role.determiner == "the"):
        is_listed = before["tie"] == ", " and phrase.after(role.last).startswith(("and ", "P "))
        if not is_listed and not (after and (after[0] == "P " or before["holder"] == "O")):
            return [phrase.index(before.start())], before["tie"] not in _APPOSED
    if after and not (role.last > role.head and after[0] in ("P ", "O ")):
        holders = _listed_from(phrase, role, phrase.index(after.start("holder")))
        return holders, any(word.is_verb for word in phrase.words[role.last + 1 : holders[0]])
    link = phrase.words[role.head].link
    is_equated = link and link.span.kind == DESCRIPTOR and link.traits.get("stated")
    return [role.head] if is_equated else [], True


def _listed_from(phrase: Phrase, role: RolePhrase, first: int) -> list[int]:
    holders = [first]
    more = pattern(r"(\( ~3 \) |, \d+ )?(, and |, |and |& )[PO] ")
    while phrase.words[role.head].plural and (
        match := more.match(phrase.shape, phrase.offset(holders[-1] + 1))
    ):
        holders.append(phrase.index(match.end() - 1))
    return holders


def _owner(clause: Clause, phrase: Phrase, role: RolePhrase) -> Ref | None:
    if role.owner is not None:
        return referent(phrase.words[role.owner])
    is_the_officer = is_officer(role.role) and role.determiner == "the"
    if phrase.after(role.head).startswith("there ") or is_the_officer:
        earlier = [*clause.earlier, *phrase.words[: role.first]]
        return next((word.ref for word in reversed(earlier) if word.shape == "O"), p.UNSAID)
    before = phrase.before(role.first)
    if has := pattern(r"(P|he|she|i|we) ~1 (has|have|got|hired|found) (got )?(\w+ )?$").search(
        before
    ):
        return referent(phrase.words[phrase.index(has.start())])
    if pattern("^(just )?(got|have|hired|found) $").search(before):  # chat drops the "I"
        return ()
    if opening := pattern("^(at|over at) O (, )?$").search(before):
        return phrase.words[before[: opening.end()].split().index("O")].ref
    if pattern("(hired|booked|chosen|chose|picked|got|using|with) P as $").search(before):
        return p.UNSAID
    # "Ann, a vet" tells her trade and no more.
    is_trade = is_job(role.role) and pattern("(P|he|she|i) ~1 (, )?$").search(before)
    return None if is_trade and role.determiner in ("a", "an", ",") else p.UNSAID


def _change(clause: Clause, phrase: Phrase, role: RolePhrase, is_asserted: bool) -> str | None:
    before, own = phrase.before(role.first), phrase.between(role.first, role.head)
    if is_asserted and (clause.mood != p.FACT or clause.negated):
        is_denied = clause.mood in (p.FACT, p.DENIAL) and before.endswith(("not ", "longer "))
        return p.END if is_denied else None
    was_held = pattern("(was|used to be) $").search(before) or pattern("(was P|used to be) ").match(
        phrase.after(role.last)
    )
    if was_held or (cue("former").search(own) and role.role != "friend"):
        return p.PAST
    if cue("another").search(own) or phrase.words[role.head].plural:
        return p.ALSO
    if "new " in own or phrase.has("taking_over") or cue("appointed").search(before):
        return p.NEW
    if is_asserted and phrase.has("also"):
        return p.ALSO
    return p.NEW if is_asserted and phrase.has("now") else p.STATED


def _told_by_verbs(clause: Clause) -> Iterator[Claim]:
    phrase = clause.phrase
    for role, change, source in rules("roles"):
        if match := pattern(source).search(phrase.shape):
            first, last = phrase.ends(match)
            if (settled := settle(clause, first, last, change)) is not None:
                for owner in subjects_of(clause, first):
                    yield Claim(p.ROLE, owner, phrase.words[last].ref, role, settled)


def _successors(clause: Clause) -> Iterator[Claim]:
    """Read "Ann took over from Bob", and "Bob has retired. I'm with Ann now."."""
    phrase = clause.phrase
    if match := pattern(rules("replaces")).search(phrase.shape):
        first, last = phrase.ends(match)
        if last < clause.firm:
            for subject in filter(None, subjects_of(clause, first)):
                yield Claim(p.REPLACES, subject, phrase.words[last].ref)
    elif clause.mood == p.FACT and (match := pattern(rules("replaced")).search(phrase.shape)):
        first, last = phrase.ends(match)
        yield Claim(p.REPLACES, phrase.words[last].ref, phrase.words[first].ref)
    elif clause.mood == p.FACT and (match := pattern(rules("successor")).search(phrase.shape)):
        earlier = Phrase(clause.earlier)
        if leaver := pattern(rules("leaver")).search(earlier.shape):
            old, new = earlier.words[earlier.ends(leaver)[0]], phrase.words[phrase.ends(match)[1]]
            yield Claim(p.REPLACES, new.ref, old.ref)
