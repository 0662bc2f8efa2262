"""Claims as the user reads them: their wording, and the messages that made or ended them."""

from dataclasses import dataclass
from datetime import datetime

from memory import Claim, EntityMemory
from memory.lang.sentences import sentences
from memory.ledger.claims import Ledger
from memory.ledger.slots import key_of, slot_of
from memory.runtime.engine import engine_of
from memory.schema.claims import StoredClaim
from memory.schema.log import MESSAGE

LEARNED, RETIRED, DROPPED = "learned", "no longer", "dropped"


@dataclass(frozen=True, slots=True)
class Source:
    """One entry's word on a claim."""

    message_id: str
    at: datetime
    stance: str
    author: str
    confidence: float
    text: str  # the sentence; empty for a decision
    model: str = ""  # its name, where the author is a language model


def topic(claim: Claim) -> str:
    """Such as "your sister" or "Imogen's former home"."""
    owner = f"{_owner(claim)} " + ("" if claim.current else "former ")
    return owner + (claim.label or claim.attribute)


def wording(claim: Claim) -> str:
    return f"{topic(claim)}: {claim.value}"


def changes(memory: EntityMemory, message_id: str) -> dict[str, list[str]]:
    """The claims that a processed message taught, ended, or showed never to have held."""
    found: dict[str, list[str]] = {LEARNED: [], RETIRED: [], DROPPED: []}
    with engine_of(memory).store.read(memory.user) as session:
        entry = session.log.by_id([message_id]).get(message_id)
        if entry is None:
            return {}
        ledger, told = Ledger(session.derived), session.derived.assertions_in([entry.seq])
        for subject_id, slot in dict.fromkeys((each.subject_id, slot_of(each)) for each in told):
            stated = {claim.id: claim for claim in ledger.claims(subject_id, history=True)}
            for stored in session.derived.claims_in(subject_id, slot):
                if stored.id in stated and any(each.id == stored.id for each in told):
                    found[LEARNED].append(wording(stated[stored.id]))
                elif _was_ended_by(stored, entry.seq):
                    claim = ledger.as_claim(stored)
                    words = f"{_owner(claim)} {claim.label or claim.attribute}: {claim.value}"
                    found[RETIRED if stored.held else DROPPED].append(words)
    return {kind: claims for kind, claims in found.items() if claims}


def sources(memory: EntityMemory, claim: Claim) -> list[Source]:
    """Each entry that told of the claim, and the one that ended it, in the order of the log."""
    with engine_of(memory).store.read(memory.user) as session:
        stored = session.derived.claim(claim.id)
        if stored is None:
            return []
        found = []
        for each in session.derived.assertions_of(stored.subject_id, slot_of(stored)):
            is_end = (each.seq, each.start, each.end) == tuple(stored.ended_by)
            is_same = key_of(each) == key_of(stored) or each.id == stored.id
            if is_same or is_end:
                entry = session.log.by_seq([each.seq])[each.seq]
                around = (entry.text[a:b] for a, b in sentences(entry.text) if each.start < b)
                text = next(around, "") if entry.kind == MESSAGE else ""
                stance = "ends" if is_end else each.stance
                told = (stance, each.author, each.confidence, text, each.model)
                found.append(Source(entry.id, entry.at, *told))
    return found


def _was_ended_by(claim: StoredClaim, seq: int) -> bool:
    """What is only denied or supposed has no end, as it never stood."""
    return claim.until is not None and tuple(claim.ended_by[:1]) == (seq,) and claim.seq != seq


def _owner(claim: Claim) -> str:
    if claim.subject_id is None:
        return "your"
    first, _, rest = claim.subject.partition(" ")
    return f"your {rest}'s" if rest and first.lower() in ("my", "our") else f"{claim.subject}'s"
