"""Which claims bear on one another. Those of one subject in one slot are worked out together."""

import re
from functools import lru_cache

from memory.lang import kinship, roles
from memory.schema.claims import JOB, NAME, PHONE, ROLE, Assertion, StoredClaim

# A role that one of these covers shares its slot, so that "my kid Theo" is "my son Theo".
FAMILIES = ("partner", "child", "sibling", "parent", "grandchild", "friend", "boss")
# One holder at a time, so that a second needs no word of change.
EXCLUSIVE = ("partner", "boss", "landlord")


@lru_cache(maxsize=4096)
def read_label(label: str) -> roles.Phrase:
    return roles.read_phrase(f"my {label}")


def is_ex(label: str) -> bool:
    return kinship.covers("ex", read_label(label).role.word)


def family_of(label: str) -> str:
    phrase = read_label(label)
    word = "partner" if is_ex(label) else phrase.role.word
    family = next((family for family in FAMILIES if kinship.covers(family, word)), word)
    # A running partner is no partner.
    return " ".join([*phrase.which, word]) if phrase.which and word == "partner" else family


def slot_of(claim: Assertion | StoredClaim) -> str:
    return role_slot(claim.label) if claim.attribute == ROLE else claim.attribute


def role_slot(label: str) -> str:
    return f"{ROLE}:{family_of(label)}"[:100]


def key_of(claim: Assertion | StoredClaim) -> str:
    """Equal for claims of one slot that say the same."""
    if claim.value_id:
        return claim.value_id + " ex" * (claim.attribute == ROLE and is_ex(claim.label))
    words = re.findall(r"\d" if claim.attribute == PHONE else r"\w+", claim.value.casefold())
    return " ".join(word.removesuffix("s") for word in words) or claim.value


def is_part(part: Assertion | StoredClaim, whole: Assertion | StoredClaim) -> bool:
    """As "nurse" is of "dental nurse", and "Dana" of "Dana Ruiz"."""
    is_worded = part.attribute in (NAME, JOB)
    return is_worded and set(key_of(part).split()) <= set(key_of(whole).split())


def is_same_role(later: str, earlier: str) -> bool:
    """Within a slot: a new maths teacher is no piano teacher, and an ex is no partner."""
    new, old = read_label(later), read_label(earlier)
    if is_ex(later) != is_ex(earlier) or (new.which and new.which != old.which):
        return False
    words = new.role.word, old.role.word
    return (
        family_of(later) in EXCLUSIVE or words[0] == words[1] or words[0] in kinship.akin(words[1])
    )
