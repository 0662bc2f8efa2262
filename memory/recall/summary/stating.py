"""Put a claim into a short sentence."""

from memory.recall.summary.marking import safe_name
from memory.records import Claim
from memory.schema.claims import AGE, ALLERGY, HOME, ROLE
from memory.schema.library import Library
from memory.schema.spans import ORGANIZATION


def sentence(claim: Claim, library: Library) -> str:
    subject, value = _subject(claim), safe_name(claim.value)
    if claim.attribute == ALLERGY:
        return f"{subject} is {'' if claim.current else 'no longer '}allergic to {value}."
    label = safe_name(claim.label if claim.attribute == ROLE else claim.attribute).replace("_", " ")
    profile = library.profile(claim.subject_id) if claim.subject_id else None
    if claim.attribute == HOME and profile and profile.type == ORGANIZATION:
        label = "location"
    told = f", as told on {claim.since.date()}" if claim.attribute == AGE and claim.since else ""
    return f"{subject}'s {'' if claim.current else 'former '}{label} is {value}{told}."


def _subject(claim: Claim) -> str:
    if claim.subject_id is None:
        return "The user"
    owner, _, rest = claim.subject.partition(" ")
    is_users = owner.lower() in ("my", "our") and rest
    return f"The user's {safe_name(rest)}" if is_users else safe_name(claim.subject)
