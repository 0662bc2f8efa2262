"""Keep a model's findings from outliving the words that they rest on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from memory.forget.plan import Plan, Range
from memory.schema.findings import Findings, FoundClaim, Words, finding_id
from memory.schema.log import Entry
from memory.store.session import Session

T = TypeVar("T")
# Where words of a message, by its id, stand now; None if they are gone.
Move = Callable[[str, int, int], Range | None]


def cut_findings(session: Session, plan: Plan) -> set[int]:
    """Returns the messages whose findings lost something."""
    cuts = {entry.id: plan.cuts_in(entry) for entry in plan.entries.values()}
    left = {entry.id: plan.remainder(entry) for entry in plan.entries.values()}

    def move(id: str, start: int, end: int) -> Range | None:
        is_cut = any(a < end and start < b for a, b in cuts.get(id, ()))
        return None if is_cut else (start, end)

    def move_stretch(id: str, start: int, end: int) -> Range | None:
        """What is left of somebody else's words is still theirs."""
        return (start, end) if id not in left or left[id][start:end].strip() else None

    return _rewrite(session, move, move_stretch) if cuts else set()


def edit_findings(session: Session, old: Entry, moved: Callable[[int, int], Range | None]) -> None:
    """The message waits to be refined again. Findings on others follow the words they cite."""

    def move(id: str, start: int, end: int) -> Range | None:
        return moved(start, end) if id == old.id else (start, end)

    for own in session.log.by_id([finding_id(old.id)]).values():
        session.log.remove(own.seq)
        session.refining.reopen(old.seq)
    _rewrite(session, move, move)


def _rewrite(session: Session, move: Move, move_stretch: Move) -> set[int]:
    changed = []
    for entry in session.refining.findings():
        old = Findings.model_validate(entry.data)
        id = old.message
        new = old.model_copy(
            update={
                "claims": [x for claim in old.claims if (x := _claim(claim, id, move))],
                "drops": list(_rows(old.drops, id, move_stretch)),
                "voices": list(_rows(old.voices, id, move_stretch)),
                "names": list(_rows(old.names, id, move)),
                "links": list(_rows(old.links, id, move)),
            }
        )
        if (data := new.as_data()) != entry.data:
            changed.append(replace(entry, data=data))
    session.log.rewrite(changed)
    return {entry.seq for entry in session.log.by_id([e.data["message"] for e in changed]).values()}


def _rows(rows: Sequence[tuple[int, int, T]], id: str, move: Move) -> Iterator[tuple[int, int, T]]:
    return ((*at, what) for start, end, what in rows if (at := move(id, start, end)))


def _claim(claim: FoundClaim, id: str, move: Move) -> FoundClaim | None:
    moved: dict[str, Words] = {}
    for part, words in (("value", claim.value), ("subject", claim.subject), ("label", claim.label)):
        if words:
            if (at := move(*words)) is None:
                return None
            moved[part] = (words[0], *at)
    return claim.model_copy(update=moved) if move(id, *claim.quote) else None
