"""What is known about given names: their usual gender, and their pet forms."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from memory.lang import wordlists
from memory.resolve.names.levels import Level, spelling
from memory.resolve.names.words import listed, sound, synonyms

FEMALE, MALE = "female", "male"
_PET_VOWEL = re.compile("(?:ie|y|i)$")


def _names(key: str) -> frozenset[str]:
    return wordlists.words("given_names", key)


@lru_cache(maxsize=4096)
def usual_gender(word: str) -> str:
    """Empty for an unknown name, and for one such as Sam that is short for names of both."""
    if word in _names("either"):
        return ""
    own = _listed_gender(word) or next((sex for sex in (FEMALE, MALE) if _is_rare(word, sex)), "")
    formal = set() if word in listed("whole_names") else _formal_names(word)
    if own:
        formal = {name for name in formal if name.startswith(word[:3])}
    found = {own, *map(_listed_gender, formal)} - {""}
    return found.pop() if len(found) == 1 else ""


def _is_rare(word: str, sex: str) -> bool:
    # Searching the text takes microseconds; a set of these names would take megabytes.
    return f" {word} " in _rare_names(sex)


@cache
def _rare_names(sex: str) -> str:
    return " " + str(wordlists.load("given_names")["rare_" + sex]).replace("\n", " ")


def _listed_gender(word: str) -> str:
    return FEMALE if word in _names(FEMALE) else MALE if word in _names(MALE) else ""


def is_given_name(word: str) -> bool:
    return bool(_listed_gender(word)) or word in _names("either")


@cache
def _nicknames() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The pet forms of each formal name, and the formal names of each pet form."""
    from nicknames import NickNamer

    pets = defaultdict(set, {name: set(own) for name, own in NickNamer().nickname_lookup.items()})
    for group in listed("nicknames"):
        name, *more = group.split("/")
        pets[name].update(more)
    formal = defaultdict(set)
    for name, own in pets.items():
        for pet in own:
            formal[pet].add(name)
    return dict(pets), dict(formal)


def _formal_names(word: str) -> set[str]:
    """Izzie, Izzy and Izzi are one pet name."""
    stem = _PET_VOWEL.sub("", word)
    is_pet = stem != word and len(stem) > 2 and word not in listed("whole_names")
    spellings = [stem + ending for ending in ("ie", "y", "i")] if is_pet else []
    own = _nicknames()[1].get(word)
    return own or set().union(*(_nicknames()[1].get(other, ()) for other in spellings))


def _romanized(word: str) -> str:
    return synonyms("romanizations").get(word, word)


def relatives(word: str) -> list[str]:
    """The listed names that this one may stand for, or that may stand for it."""
    name = _romanized(word)
    found = _nicknames()[0].get(name, set()) | _formal_names(word) | {name}
    found |= {other for other, first in synonyms("romanizations").items() if first in found}
    return sorted(found - {word})


def stems(word: str) -> list[str]:
    """What is left of a pet name without its ending: "ben" of "benny"."""
    cut = {word.removesuffix(ending) for ending in listed("pet_endings")} - {word}
    cut |= {stem[:-1] for stem in cut if stem[-1:] == stem[-2:-1]}
    return sorted(stem for stem in cut if len(stem) > 2)


def compare_given(a: str, b: str) -> Level | None:
    if _romanized(a) == _romanized(b):
        return Level.SAME if a == b else Level.TRANSLITERATION
    by_letters = spelling(a, b)
    if by_letters is Level.TRANSLITERATION:
        return by_letters
    if is_short_for(a, b) or is_short_for(b, a):
        return Level.NICKNAME
    if by_letters and is_given_name(a) and is_given_name(b):
        return _compare_listed(a, b)
    if by_letters and differ_in_gender(a, b):
        return None
    return by_letters


def _compare_listed(a: str, b: str) -> Level | None:
    """Daniel and Daniela are two names, Oskar and Oscar may be, and Jenifer is Jennifer."""
    if differ_in_gender(a, b) or _are_of_two_genders(a, b):
        return None
    is_homophone = sound(a) == sound(b)
    is_long = max(len(a), len(b)) > 5
    if sorted(a) == sorted(b) or (is_homophone and is_long and a[0] == b[0]):
        return Level.TYPO
    return Level.SIMILAR if is_homophone else None


def differ_in_gender(a: str, b: str) -> bool:
    """Whether the endings are those of a pair such as Ivanov and Ivanova, or Mario and Maria."""
    short, long = sorted((a, b), key=len)
    return long == short + "a" or (a[:-1] == b[:-1] and {a[-1], b[-1]} == {"a", "o"})


def share_a_formal_name(a: str, b: str) -> bool:
    return not _formal_names(a).isdisjoint(_formal_names(b))


def is_short_for(short: str, long: str) -> bool:
    if len(short) > len(long) + 1 or not (short + long).isascii() or differ_in_gender(short, long):
        return False
    if short in listed("whole_names"):
        return False
    if _romanized(long) in _formal_names(short):
        return _is_a_true_pet_name(short, long)
    if long in stems(short) or short in stems(long):  # Ben and Benny
        return len(short) < len(long) and not _are_of_two_genders(short, long)
    # A name in its own right, such as Paul, is not taken for the start of another.
    stands_alone = is_given_name(short) and not _formal_names(short) and len(short) > 3
    spare = len(long) - len(short)
    if len(short) > 3 and spare < 4 and {usual_gender(short), usual_gender(long)} == {FEMALE, MALE}:
        return False
    if long.startswith(short):
        is_respelled = long == short + short[-1] + "e"  # Chantel and Chantelle
        return len(short) > 1 and (is_respelled or spare >= (3 if stands_alone else 2))
    if long.endswith(short):
        return len(short) > 3 and spare >= (4 if stands_alone and is_given_name(long) else 3)
    least = 4 if stands_alone and not short.endswith("ie") else 1 if len(short) > 3 else 2
    return any(
        long.startswith(stem) and spare >= (1 if len(stem) > 3 else least) for stem in stems(short)
    )


def _is_a_true_pet_name(short: str, long: str) -> bool:
    """The package also pairs names that are merely akin, such as Joan and Joanna."""
    is_clipped = long.startswith(short) and len(long) - len(short) > 1
    is_formal = len(_nicknames()[0].get(short, ())) > 2 and not stems(short)
    return is_clipped or not (is_formal and len(short) > 3 and len(long) - len(short) < 3)


def _are_of_two_genders(a: str, b: str) -> bool:
    return {_listed_gender(a), _listed_gender(b)} == {FEMALE, MALE}
