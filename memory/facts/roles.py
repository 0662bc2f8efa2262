"""What the role words mean for facts: which are jobs, which add up, which cover others."""

from functools import cache, lru_cache
from typing import Any

from memory.lang import roles as lexicon
from memory.lang import wordlists

_GROUPS = (lexicon.KIN, lexicon.SOCIAL, lexicon.JOB, lexicon.PET)
_PLURALS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ren", ""),
    ("ves", "fe"),
    ("s-in-law", "-in-law"),
)


def _own(key: str) -> Any:
    return wordlists.load("fact_roles")[key]


def _listed(key: str) -> frozenset[str]:
    return wordlists.words("fact_roles", key)


def _singular(words: str) -> str | None:
    # An ending such as "-ician" makes a job of one word only.
    role = lexicon.lexicon().get(words) if " " in words else lexicon.role_of(words)
    if role and role.group in _GROUPS:
        return role.word.strip()
    return words if words in _listed("more_jobs") or words in _own("inverse") else None


@lru_cache(maxsize=20_000)
def role_of(words: str) -> tuple[str, bool] | None:
    """The role that these words name, and whether they are plural."""
    if role := _singular(words):
        return role, False
    for ending, singular in _PLURALS:
        if words.endswith(ending) and (role := _singular(words.removesuffix(ending) + singular)):
            return role, True
    return None


def when_owned(words: str) -> str:
    """After a possessive, "little girl" is a daughter."""
    return str(_own("when_owned").get(words, words))


def _group(role: str) -> str:
    found = lexicon.role_of(role)
    return found.group if found else ""


def is_kin(role: str) -> bool:
    return _group(role) == lexicon.KIN


def is_pet(role: str) -> bool:
    return _group(role) == lexicon.PET


def is_job(role: str) -> bool:
    return _group(role) == lexicon.JOB or role in _listed("more_jobs")


def is_single(role: str) -> bool:
    """Whether "my ..." most often has one holder, though a second is no contradiction."""
    return is_job(role) or (role in lexicon.listed("single") and not is_kin(role))


def is_occupation(role: str) -> bool:
    return (is_job(role) and role != "boss") or role in _listed("occupations")


def is_officer(role: str) -> bool:
    return role in _listed("officers")


def can_be_a_firm(role: str) -> bool:
    return role in _listed("firms_too")


def gender_of(role: str) -> str:
    found = lexicon.role_of(role)
    return found.gender if found else ""


@cache
def _families() -> dict[str, str]:
    lines = [line.split() for line in _own("one_at_a_time")]
    return {role: line[0] for line in lines for role in line}


def family_of(role: str) -> str:
    """One word for all the roles that take each other's place."""
    return _families().get(role, role)


def is_exclusive(role: str) -> bool:
    return role in _families()


def covered_by(role: str) -> list[str]:
    """The roles that answer to this word, itself first: a daughter is a child."""
    narrower = _own("broader") | lexicon.table("broader")
    return [role, *(word.replace("_", " ") for word in narrower.get(role, "").split())]


def inverse_of(role: str) -> str | None:
    kinds = (back for kind, back in _own("inverse").items() if role in covered_by(kind))
    return next(kinds, None)


def paths_of(role: str) -> list[list[str]]:
    """The pairs of roles that it comes to: a niece is a sibling's daughter."""
    return [path.split(">") for path in lexicon.table("paths").get(role, "").split()]
