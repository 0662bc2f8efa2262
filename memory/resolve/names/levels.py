"""The ways in which two names can match, and the reasons why they can't."""

from enum import Enum

from rapidfuzz.distance import OSA

from memory.resolve.names.words import is_code, sound, without_digraphs


class Level(Enum):
    """A score and its reason. With the default thresholds, those under 0.90 go to review."""

    DECLARED = 1.0, "an alias in the settings"
    SAME = 1.0, "the same name"
    OTHER_NAME = 0.98, "another name of the same place"
    TRANSLITERATION = 0.98, "the same name in another spelling"
    REORDERED = 0.96, "the same words in another order"
    USED_BEFORE = 0.95, "a short form used before"
    GIVEN_NAME = 0.95, "the given name alone"
    SURNAME = 0.95, "the surname alone"
    SHORTENING = 0.95, "a shortening of the name"
    ACRONYM = 0.94, "an acronym"
    FULLER = 0.94, "a fuller form of the name"
    INITIALS = 0.93, "the name with initials"
    NICKNAME = 0.92, "a nickname or short form"
    TYPO = 0.91, "a likely typo"
    INNER = 0.91, "a distinctive part of the name"
    CORRECTED = 0.91, "a correction of the name"
    LONGER = 0.88, "a longer name that adds a distinguishing word"
    FRAGMENT = 0.87, "a part of the name"
    SIMILAR = 0.86, "a similar name"
    NUMBERED = 0.85, "the name with a numeral or generation added"
    AMBIGUOUS = 0.85, "an alias that the settings declare for two names"

    def __init__(self, score: float, reason: str) -> None:
        self.score, self.reason = score, reason


class Veto(Enum):
    GIVEN_NAMES = "conflicting given names"
    SURNAMES = "conflicting surnames"
    TITLES = "conflicting titles"
    GENERATIONS = "conflicting generations"
    NUMERALS = "conflicting numerals"
    GENDER = "conflicting gender"
    ROLES = "conflicting roles"
    PLACES = "a different place"
    DECLARED = "the settings declare it as another"
    TWO = "the message tells them apart"


Verdict = Level | Veto | None

EXACT = frozenset({Level.DECLARED, Level.SAME, Level.USED_BEFORE})
SPELLING = frozenset({Level.TRANSLITERATION, Level.REORDERED, Level.TYPO, Level.SIMILAR})


def weakest(*levels: Level) -> Level:
    return min(levels, key=lambda level: level.score)


def strongest(verdicts: list[Verdict]) -> Verdict:
    levels = [verdict for verdict in verdicts if isinstance(verdict, Level)]
    if levels:
        return max(levels, key=lambda level: level.score)
    return next(filter(None, verdicts), None)


def spelling(a: str, b: str) -> Level | None:
    """How two words compare by their letters alone."""
    if a == b:
        return Level.SAME
    short, long = sorted((len(a), len(b)))
    if long < 4 or (a.isascii() and b.isascii() and long - short > 2) or is_code(a + b):
        return None
    if not (a.isascii() and b.isascii()):
        # In other scripts one sign often makes another name, so only a romanization matches.
        is_romanized = a.isascii() != b.isascii() and sound(a) == sound(b)
        return Level.TRANSLITERATION if is_romanized else None
    if short > 3 and a[:-1] != b and b[:-1] != a and without_digraphs(a) == without_digraphs(b):
        return Level.TRANSLITERATION
    return Level.TYPO if short > 3 and sound(a) == sound(b) else _slip(a, b, long)


def _slip(a: str, b: str, length: int) -> Level | None:
    edits = OSA.distance(a, b, score_cutoff=2)
    if a[0] != b[0] or edits > 2:
        return None
    if edits == 2:
        is_shuffled = length >= 7 and set(a) == set(b)
        return Level.TYPO if is_shuffled else Level.SIMILAR if min(len(a), len(b)) > 8 else None
    if sorted(a) == sorted(b):
        return Level.TYPO
    # A wrong letter makes another real name more often than a missing or swapped one does.
    needed = 6 if len(a) == len(b) else 5
    return Level.TYPO if length >= needed else Level.SIMILAR if length == 5 else None
