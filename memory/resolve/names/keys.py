"""The index keys that an entity is stored under, and those that a name looks under.

Every look-up returns a bounded number of entities, so the keys of a long name are pairs,
which stay selective in a large memory.
"""

from memory.lang.roles import key_of
from memory.resolve.names import places
from memory.resolve.names.given import relatives, stems
from memory.resolve.names.things import acronyms, content, distinctive, letters
from memory.resolve.names.words import Form, is_code, listed, sound
from memory.schema.spans import PERSON, PLACE

MOST_WORDS = 4  # of one name that are indexed


def name_key(form: Form) -> str:
    return "n:" + form.key


def role_keys(role: str, owner: str | None) -> list[str]:
    return [key_of(role), f"{key_of(role)}:{owner or ''}"]


def hint_key(role: str) -> str:
    return "h:" + role


def stored_keys(form: Form, type: str) -> set[str]:
    words = _words(form, type)
    keys = {name_key(form), *("w:" + word for word in words)}
    for word in words[:1] + words[-1:]:
        keys.update(_spelling_keys(word))
    if type == PERSON:
        keys.update(_pairs(form.words[0], words[1:]))
        keys.update(("s:" + words[0][:2], "e:" + words[0][-4:]))
        keys.update("w:" + initials for initials in form.initials)
        if len(form.words) > 1:
            keys.add("w:" + "".join(form.words[1:]))
    else:
        keys.update(_pairs(content(form)[0], content(form)[1:MOST_WORDS]))
        keys.add("w:" + "".join(form.words[:2]))
        keys.update("w:" + short for short in acronyms(form))
    return keys | set(_place_keys(form, type))


def near_keys(form: Form, type: str) -> list[str]:
    """Where the same name, its parts and its fuller forms are."""
    words = _words(form, type)
    keys = [name_key(form), "w:" + letters(form), *_place_keys(form, type)]
    if len(form.words) == 1:
        return keys
    keys += ["n:" + word for word in words]
    if type == PERSON:
        given = [form.words[0], *relatives(form.words[0])]
        keys += _pairs(form.words[0], words[1:])
        keys += [f"p:{name}:{words[-1]}" for name in given if len(words[-1]) == 1]  # "Liz W"
        return keys + [f"p:{words[-1]}:{name[0]}" for name in given] + ["w:" + words[-1]]
    keys += ["n:" + short for short in acronyms(form)]
    keys += _pairs(content(form)[0], content(form)[1:MOST_WORDS])
    return [*keys, "n:" + "".join(form.words[:2]), "w:" + words[0], "w:" + words[-1]]


def far_keys(form: Form, type: str) -> list[str]:
    """Where its nicknames and misspellings are."""
    word = _words(form, type)[0]
    is_lone = len(form.words) == 1
    if type != PERSON and is_lone and word.startswith("u"):  # "UMich"
        return [*_spelling_keys(word), "s:" + word[1:4]]
    if type != PERSON:
        return _spelling_keys(word) if is_lone else _spelling_keys(word)[:1]
    clipped = [word[:n] for n in range(2, min(len(word), 8))] + stems(word) + [word[-4:]]
    if not is_lone:
        return ["n:" + name for name in relatives(word) + clipped] + _spelling_keys(word)[:1]
    keys = ["w:" + name for name in relatives(word) + clipped]
    return [*keys, *_spelling_keys(word), "s:" + word[:3], "e:" + word[-4:]]


def short_place_keys(form: Form) -> list[str]:
    """Where the place is that an abbreviation such as "NYC" stands for."""
    usual = places.aliases().get(form.key)
    return ["g:" + usual] if usual else []


def _words(form: Form, type: str) -> list[str]:
    if type == PERSON:
        words = [w for w in form.words[1:] if w not in listed("particles")]
        return [form.words[0], *words[1 - MOST_WORDS :]]
    return (distinctive(form) or content(form))[:MOST_WORDS]


def _pairs(first: str, others: list[str]) -> list[str]:
    return [key for word in others for key in (f"p:{first}:{word[0]}", f"p:{word}:{first[0]}")]


def _spelling_keys(word: str) -> list[str]:
    """One slip seldom changes all three: the consonants, the start and the end."""
    if len(word) < 3 or is_code(word):
        return []
    heard = sound(word)
    consonants = "".join(sorted(set(heard[1:]) - set("aeiou")))
    return [f"c:{heard[:1]}{consonants}", "s:" + word[:3], f"z:{word[0]}{word[-3:]}"]


def _place_keys(form: Form, type: str) -> list[str]:
    place = places.look_up(form) if type == PLACE else None
    return ["g:" + place.key] if place else []
