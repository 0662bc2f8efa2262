"""What the role words mean for facts: which are jobs, which add up, which cover others."""

from functools import cache
from typing import Any

from memory import wordlists

KIN_LISTS = ("female", "male", "kin")


def _own() -> dict[str, Any]:
    return wordlists.load(__package__, "roles")


def _groups(*keys: str) -> list[list[str]]:
    table = wordlists.load("memory.extract", "roles")
    return [
        [form.replace("_", " ").strip() for form in group.split("/")]
        for key in keys
        for group in table[key].split()
    ]


@cache
def _canonical() -> dict[str, str]:
    table = {job: job for job in _own()["more_jobs"].split()}
    for group in _groups("jobs", "social", *KIN_LISTS):
        table |= dict.fromkeys(group, group[0])
    # As roles, these need more than the word to go on.
    for word in ("date", "ma", "pa", "pm", "ta", "pi", "dr"):
        table.pop(word, None)
    return table | {"grandparent": "grandparent"}


@cache
def _members(*keys: str) -> frozenset[str]:
    return frozenset(group[0] for group in _groups(*keys))


def role_of(words: str) -> tuple[str, bool] | None:
    """The role that these words name, and whether they are plural."""
    table = _canonical()
    if words in table:
        return table[words], False
    for ending, singular in (("s", ""), ("es", ""), ("ies", "y"), ("ren", ""), ("ves", "fe")):
        if words.endswith(ending) and (one := words.removesuffix(ending) + singular) in table:
            return table[one], True
    return None


def is_kin(role: str) -> bool:
    return role in _members(*KIN_LISTS)


def is_job(role: str) -> bool:
    return role in _members("jobs") or role in _own()["more_jobs"].split()


def gender_of(role: str) -> str | None:
    return next((gender for gender in ("female", "male") if role in _members(gender)), None)


@cache
def _families() -> dict[str, str]:
    lines = [line.split() for line in _own()["one_at_a_time"]]
    return {role: line[0] for line in lines for role in line}


def family_of(role: str) -> str:
    """One word for all the roles that take each other's place."""
    return _families().get(role, role)


def is_exclusive(role: str) -> bool:
    return role in _families()


def covered_by(role: str) -> list[str]:
    """The roles that answer to this word: a daughter is a child."""
    return [word.replace("_", " ") for word in _own()["kinds"].get(role, role).split()]


def inverse_of(role: str) -> str | None:
    kinds = (back for kind, back in _own()["inverse"].items() if role in covered_by(kind))
    return next(kinds, None)


def chains_of(role: str) -> list[list[str]]:
    return list(_own()["chains"].get(role, ()))
