"""Compare people's names."""

from collections.abc import Sequence
from functools import lru_cache

from memory.resolve.names.given import (
    FEMALE,
    MALE,
    compare_given,
    differ_in_gender,
    is_given_name,
    is_short_for,
    share_a_formal_name,
    stems,
)
from memory.resolve.names.levels import Level, Verdict, Veto, spelling, strongest, weakest
from memory.resolve.names.words import (
    Form,
    distinct_forms,
    form_of,
    is_code,
    listed,
    plain,
    synonyms,
)
from memory.schema.spans import PERSON


def title_of(typed: str) -> str:
    word = plain(typed).rstrip(". ")
    kinds = ("female_titles", "male_titles", "academic_titles")
    return next((synonyms(kind)[word] for kind in kinds if word in synonyms(kind)), word)


def title_gender(title: str) -> str:
    if title in synonyms("female_titles"):
        return FEMALE
    return MALE if title in synonyms("male_titles") else ""


def given_name(form: Form) -> str:
    """The word that hints at the gender, or "" where the surname may stand first."""
    return "" if form.words[1:] and form.words[0] in listed("first_surnames") else form.words[0]


def marks_a_surname(titles: Sequence[str]) -> bool:
    return not listed("surname_titles").isdisjoint(titles)


@lru_cache(maxsize=4096)
def main_forms(texts: tuple[str, ...]) -> tuple[Form, ...]:
    """The forms that are not just a part, or a pet form, of another."""
    forms = distinct_forms(texts, PERSON)
    main = [a for a in forms if not any(_covers(b, a) and not _covers(a, b) for b in forms)]
    return tuple(main or forms)


def _covers(full: Form, part: Form) -> bool:
    return part.suffix in ("", full.suffix) and all(
        word in full.words or is_short_for(word, full.words[0]) for word in part.words
    )


@lru_cache(maxsize=8192)
def compare_people(
    new: Form, texts: tuple[str, ...], title: str = "", titles: tuple[str, ...] = ()
) -> Verdict:
    """A name with its title, against the names and titles of a known person."""
    main = main_forms(texts)
    generations = {form.suffix for form in main} - {""}
    if any(form.key == new.key for form in main):
        return Level.SAME
    if any(form_of(text, PERSON).key == new.key for text in texts):
        return Level.USED_BEFORE
    if len(new.words) > 1 and any(form.words[0] == new.key for form in main):
        return Level.GIVEN_NAME  # "Mary Kate" of "Mary-Kate Quill"
    full = [form for form in main if len(form.words) > 1]
    lone = [form.words[0] for form in main if len(form.words) == 1]
    if len(new.words) == 1:
        verdicts = [_part_of(new.words[0], old, title) for old in full]
        if not is_given_name(new.key) and any(new.key in form.initials for form in main):
            verdicts.append(Level.INITIALS)
        verdicts += [_lone(new.words[0], old, (title, *titles)) for old in lone]
    elif full:
        verdicts = [_full(new, old) for old in full]
        verdicts += [_full(new, Form((word, *old.words[1:]))) for old in full for word in lone]
    else:
        verdicts = [_completes(new, old, titles) for old in lone]
    verdict = strongest(verdicts)
    if isinstance(verdict, Level) and new.suffix and new.suffix not in generations:
        return Veto.GENERATIONS if generations else Level.NUMBERED
    return Level.SHORTENING if verdict is Level.SAME else verdict


def _surnames(form: Form) -> list[str]:
    return [word for word in form.words[1:] if len(word) > 1 and word not in listed("particles")]


def _compare_surnames(a: str, b: str) -> Level | None:
    level = spelling(a, b)
    return None if level is not Level.SAME and differ_in_gender(a, b) else level


def _lone(new: str, old: str, titles: Sequence[str]) -> Level | None:
    return _compare_surnames(new, old) if marks_a_surname(titles) else compare_given(new, old)


def _part_of(word: str, old: Form, title: str) -> Verdict:
    """One word against a full name."""
    found: list[Verdict] = []
    if level := _lone(word, old.words[0], [title]):
        # "Mr Wei" may be a name that starts with the surname.
        is_doubtful = marks_a_surname([title]) and word not in listed("first_surnames")
        found.append(weakest(level, Level.FRAGMENT if is_doubtful else Level.GIVEN_NAME))
    for surname in _surnames(old):
        level = _compare_surnames(word, surname)
        if level is Level.SAME or (level and not is_given_name(word)):
            is_middle = surname != old.words[-1] and is_given_name(word) and not title
            found.append(weakest(level, Level.FRAGMENT if is_middle else Level.SURNAME))
    surname = old.words[-1]
    is_clipped = len(word) > 3 and (surname in stems(word) or (title and surname.startswith(word)))
    if is_clipped and not is_given_name(word) and not differ_in_gender(word, surname):
        found.append(Level.NICKNAME)  # "Jonesy", "Dr Stam"
    if word in ("".join(old.words[1:]), "".join(old.words[:2])):
        found.append(Level.SHORTENING)
    if title and word == old.words[-1][0]:
        found.append(Level.INITIALS)
    return strongest(found)


def _completes(new: Form, old: str, titles: Sequence[str]) -> Verdict:
    """A full name against the one word by which somebody is known."""
    level = _part_of(old, new, titles[0] if titles else "")
    if level is Level.SURNAME and is_given_name(old) and not titles:
        return Level.FRAGMENT
    return weakest(level, Level.FULLER) if isinstance(level, Level) else None


def _full(new: Form, old: Form) -> Verdict:
    if sorted(new.words) == sorted(old.words):
        return Level.SAME if new.words == old.words else Level.REORDERED
    if _is_within(new.words, old.words):
        return Level.SHORTENING
    if _is_within(old.words, new.words):
        return Level.FULLER
    given = _initial(new.words[0], old.words[0]) or compare_given(new.words[0], old.words[0])
    surname = _family(new, old)
    if not surname:
        has_code = is_code(new.words[-1] + old.words[-1])
        return (Veto.NUMERALS if has_code else Veto.SURNAMES) if given else None
    if given is Level.SIMILAR and surname is Level.SAME:
        given = Level.TYPO
    if not given and share_a_formal_name(new.words[0], old.words[0]):
        given = Level.SIMILAR
    if not given or _middle_names_differ(new, old):
        return Veto.GIVEN_NAMES
    is_casual = given is Level.NICKNAME and surname is Level.INITIALS  # "Liz W"
    if given is not Level.SAME and surname in (Level.INITIALS, Level.TYPO) and not is_casual:
        return Level.SIMILAR
    return weakest(given, surname, Level.FULLER)


def _is_within(part: Sequence[str], whole: Sequence[str]) -> bool:
    rest = iter(whole)
    return all(word in rest for word in part)


def _initial(a: str, b: str) -> Level | None:
    is_initial = a != b and a[0] == b[0] and min(len(a), len(b)) == 1 and not is_code(a + b)
    return Level.INITIALS if is_initial and (a + b).isascii() else None


def _family(new: Form, old: Form) -> Level | None:
    a, b = new.words[-1], old.words[-1]
    if level := _initial(a, b) or _compare_surnames(a, b):
        return level
    return Level.FULLER if a in _surnames(old) or b in _surnames(new) else None


def _middle_names_differ(new: Form, old: Form) -> bool:
    if len(new.words) < 3 or len(new.words) != len(old.words):
        return False
    a, b = new.words[1], old.words[1]
    return not (_initial(a, b) or compare_given(a, b))
