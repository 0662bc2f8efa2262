"""Compare the names of organizations, places and custom types."""

from collections.abc import Sequence
from functools import lru_cache

from memory.resolve.names import places
from memory.resolve.names.levels import Level, Verdict, Veto, spelling, strongest, weakest
from memory.resolve.names.words import Form, distinct_forms, form_of, is_code, listed, synonyms
from memory.schema.spans import PLACE

_SHORTER = (Level.SHORTENING, Level.ACRONYM, Level.INNER, Level.FRAGMENT)
LONGEST_ABBREVIATED = 12  # words


@lru_cache(maxsize=4096)
def main_forms(texts: tuple[str, ...], type: str) -> tuple[Form, ...]:
    """The forms that are not just a shortening or the acronym of another."""
    forms = distinct_forms(texts, type)
    return tuple(
        a
        for a in forms
        if not any(len(b.key) > len(a.key) and _compare(a, b, type) in _SHORTER for b in forms)
    )


@lru_cache(maxsize=8192)
def compare_things(new: Form, texts: tuple[str, ...], type: str) -> Verdict:
    main = main_forms(texts, type)
    if any(form.key == new.key for form in main):
        return Level.SAME
    if any(form_of(text, type).key == new.key for text in texts):
        return Level.USED_BEFORE
    return strongest([_compare(new, old, type) for old in main])


def content(form: Form) -> list[str]:
    return [word for word in form.words if word not in listed("small_words")] or list(form.words)


def distinctive(form: Form) -> list[str]:
    return [word for word in content(form) if not is_generic(word)]


def letters(form: Form) -> str:
    """The name as an acronym: "hf" for "H&F"."""
    words = content(form)
    return "".join(words) if all(len(word) == 1 for word in words) else form.key


def _is_blend(word: str, words: Sequence[str]) -> bool:
    """ "WashU" and "Stanchart": the starts of two words, run together."""
    if len(words) != 2 or len(word) < 5 or words[0].startswith(word) or is_code(word):
        return False
    if words[0] == "university" and word[0] == "u":
        return words[1].startswith(word[1:])
    cuts = range(3, min(len(word), len(words[0]) + 1))
    return any(
        words[0].startswith(word[:n]) and words[1].startswith(word[n:]) and (n > 3 or len(word) > 6)
        for n in cuts
    )


def acronyms(form: Form) -> list[str]:
    spellings = (content(form), form.words, [*content(form), form.suffix])
    found = {"".join(word[:1] for word in words) for words in spellings}
    found.add("".join(word if word == "of" else word[0] for word in form.words))  # BofA
    return sorted(short for short in found if len(short) > 1) if len(form.words) > 1 else []


def is_generic(word: str) -> bool:
    return word in listed("generic") or word in listed("directions")


def _numerals(form: Form) -> list[str]:
    roman = synonyms("numerals")
    digits = {numeral: str(n) for n, numeral in enumerate(dict.fromkeys(roman.values()), 1)}
    words = [digits[roman[word]] if word in roman else word for word in form.words[1:]]
    return [
        w for w in (form.words[0], *words) if is_code(w) or (len(w) == 1 and w == words[-1:][0])
    ]


def _compare(new: Form, old: Form, type: str) -> Verdict:
    verdict = _compare_words(new, old)
    if type == PLACE:
        return _compare_places(new, old, verdict)
    area = places.region_of(new.key) if verdict in (Level.SHORTENING, Level.INNER) else None
    return None if area and area.kind == places.COUNTRY else verdict  # a country is not its army


def _compare_words(new: Form, old: Form) -> Verdict:
    a, b = content(new), content(old)
    if letters(new) in acronyms(old) or letters(old) in acronyms(new):
        return Level.ACRONYM
    if (len(a) == 1 and _is_blend(a[0], b)) or (len(b) == 1 and _is_blend(b[0], a)):
        return Level.ACRONYM
    numerals = [_numerals(form) if len(form.words) > 1 else [] for form in (new, old)]
    if all(numerals) and a[:-1] == b[:-1]:
        return Level.TRANSLITERATION if numerals[0] == numerals[1] else Veto.NUMERALS
    if sorted(a) == sorted(b):
        is_joined = len(new.words) + len(old.words) > 2 * len(a)
        return Level.REORDERED if is_joined else Level.SIMILAR
    if level := _word_for_word(a, b) or _abbreviated(a, b) or _abbreviated(b, a):
        return level
    if level := _shortening(a, b):
        return level
    if any(new.key == "".join(old.words[:n]) for n in range(1, len(old.words))):
        return Level.SHORTENING  # "Bright Path" of "BrightPath Learning"
    if _shortening(b, a) is Level.SHORTENING:
        return Level.NUMBERED if numerals[0] != numerals[1] else Level.LONGER
    return None


def _word_for_word(a: Sequence[str], b: Sequence[str]) -> Level | None:
    if len(a) != len(b):
        return None
    differing = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
    if len(a) > 1 and all(x + "s" == y or y + "s" == x for x, y in differing):
        return Level.TYPO  # a possessive that came or went
    if len(differing) != 1 or all(map(is_generic, differing[0])):
        return None
    return spelling(*differing[0])


def _abbreviated(short: Sequence[str], long: Sequence[str]) -> Level | None:
    """ "UT Austin" and "Mass General": some words are whole, the others cut or initials."""
    if not 1 < len(short) <= len(long) <= LONGEST_ABBREVIATED or set(short) <= set(long):
        return None
    rest, is_whole = list(long), False
    for word in short:
        if not rest or is_code(word):
            return None
        if word == rest[0] or (
            len(word) > 2 and rest[0].startswith(word) and rest[0][len(word) + 2 :]
        ):
            is_whole |= word == rest.pop(0)
        elif len(word) > 1 and word == "".join(part[0] for part in rest[: len(word)]):
            del rest[: len(word)]
        else:
            return None
    return Level.ACRONYM if is_whole and all(map(is_generic, rest)) else None


def _shortening(short: Sequence[str], long: Sequence[str]) -> Level | None:
    if len(short) >= len(long):
        return None
    if len(short) == 1 and is_generic(short[0]):
        return Level.FRAGMENT if short[0] in long else None
    rest = iter(long)
    if not all(word in rest for word in short):
        slips = [spelling(word, other) for word, other in zip(short, long, strict=False)]
        levels = [level for level in slips if level]
        return weakest(*levels, Level.SHORTENING) if len(levels) == len(short) else None
    skipped = long[: long.index(short[0])]
    if not listed("directions").isdisjoint(skipped):
        return None
    if all(map(is_generic, skipped)):
        return Level.SHORTENING
    return Level.FRAGMENT if all(map(is_generic, short)) else Level.INNER


def _compare_places(new: Form, old: Form, verdict: Verdict) -> Verdict:
    a, b = places.look_up(new), places.look_up(old)
    if a and b and a.key == b.key:
        return Level.OTHER_NAME
    short, long = sorted((new.words, old.words), key=len)
    if len(short) < len(long) and set(short) < set(long):
        if long[: len(short)] == short and long[len(short)] in listed("place_links"):
            return Level.SHORTENING  # Newcastle upon Tyne
        added = [word for word in long if word not in short and word not in listed("small_words")]
        if long[: len(short)] == short and places.region_of(" ".join(added)):
            return Level.SHORTENING  # Portland Oregon
        if not (a and b) and listed("place_words").issuperset(added):
            return Level.SHORTENING
        is_unknown = not (a if short == new.words else b)
        if is_unknown and a != b and long[0] == short[0] and len(short[-1]) > 4:
            return Level.SHORTENING if len(new.words) < len(old.words) else Level.LONGER  # Merthyr
        if a or b or not listed("directions").isdisjoint(added):
            return Veto.PLACES
    if b and not a and len(new.key) > 3 and old.words[0].startswith(new.key):
        return verdict or Level.NICKNAME  # "Aber" for Aberystwyth
    if a and b and verdict is not Level.TRANSLITERATION:
        return Veto.PLACES if verdict else None
    return Level.FRAGMENT if verdict is Level.INNER else verdict
