"""How role words relate: which cover others, which go together, and which are two steps."""

from collections import defaultdict
from functools import cache

from memory.lang import roles
from memory.lang.roles import JOB, KIN, PET, SOCIAL


@cache
def narrower(word: str) -> tuple[str, ...]:
    return tuple(w.replace("_", " ") for w in roles.table("broader").get(word, "").split())


@cache
def broader(word: str) -> tuple[str, ...]:
    return tuple(other for other in roles.table("broader") if word in narrower(other))


@cache
def akin(word: str) -> tuple[str, ...]:
    """The other words that may be used of a holder of this role."""
    related = (*narrower(word), *(() if word in roles.listed("loose") else broader(word)))
    return tuple(dict.fromkeys(related))


def group(word: str) -> str:
    role = roles.role_of(word)
    return role.group if role else JOB


def is_family(word: str) -> bool:
    return group(word) in (KIN, PET)


def is_single(word: str) -> bool:
    return word in roles.listed("single") or group(word) not in (KIN, SOCIAL, PET)


@cache
def _circles() -> list[frozenset[str]]:
    return [frozenset(circle.split("/")) for circle in sorted(roles.listed("circles"))]


def can_be_both(a: str, b: str) -> bool:
    related = a == b or a in akin(b) or b in akin(a)
    return related or any(a in circle and b in circle for circle in _circles())


def covers(broad: str, word: str) -> bool:
    return word == broad or word in narrower(broad)


def are_converse(a: str, b: str) -> bool:
    """Whether whoever is my `a` has me as their `b`."""
    pairs = (entry.split("/") for entry in roles.listed("converses"))
    return any(
        (covers(pair[0], a) and covers(pair[-1], b)) or (covers(pair[0], b) and covers(pair[-1], a))
        for pair in pairs
    )


@cache
def paths() -> dict[str, list[tuple[str, str]]]:
    """The pairs of steps that lead to each role: a niece is a sibling's daughter."""
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for table in ("paths", "household"):
        for word, own in roles.table(table).items():
            found[word] += [(path.split(">")[0], path.split(">")[1]) for path in own.split()]
    return dict(found)
