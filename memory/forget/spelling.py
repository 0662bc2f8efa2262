"""Recognise an entity by its spelling, in text where no link points at it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from memory.extract.dictionary import is_dictionary_word
from memory.extract.known_names import name_keys
from memory.extract.tidy import fold
from memory.forget.namesakes import FullerNames
from memory.forget.ordinary_words import is_name
from memory.forget.variants import HANDLE, LETTERS, Variants, is_common_word
from memory.lang import wordlists
from memory.ledger.claims import Ledger
from memory.schema.links import Known, Link
from memory.schema.profile import Profile
from memory.schema.spans import DESCRIPTOR, GIVEN, NAME, PERSON, SPEAKER

NO_LETTER_BEFORE, NO_LETTER_AFTER = r"(?<![^\W\d_])", r"s?(?![^\W\d_])"
EVERY = 2**31 - 1
MOST_SLIPS = 2  # a spelling that is used more often is somebody else's name
_LABEL = re.compile(r"\s*(?:[(\[|,@/]| [-–] ).*")  # "Ann (work)", "Ann - plumber"
_POSSESSIVE = re.compile(r"'s?$", re.IGNORECASE)


@cache
def _plain_letter(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return "'" if letter == "’" else base if base.isascii() else letter


def plain(text: str) -> str:
    """Without accents, and as long as before."""
    return text if text.isascii() else "".join(map(_plain_letter, text))


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    def pattern(phrase: str) -> str:
        words = r"\s+".join(map(re.escape, plain(phrase).split()))
        is_set_apart = any(c.isupper() or c.islower() or c.isdigit() for c in phrase)
        # In scripts without letter case, particles and other words join on to a name.
        return f"{NO_LETTER_BEFORE}{words}{NO_LETTER_AFTER}" if is_set_apart else words

    longest_first = sorted({p for p in phrases if p.strip()}, key=lambda p: (-len(p), p))
    return re.compile("|".join(map(pattern, longest_first)) or "(?!)", re.IGNORECASE)


class Found(NamedTuple):
    start: int
    end: int
    is_joined: bool = False  # the full name as one word, whatever it was read as
    is_full: bool = False  # of several words


class Spelling:
    """With `loose`, it also accepts what is only likely to be the entity."""

    def __init__(
        self, profile: Profile, links: Sequence[Link], known: Known, pipeline: str, loose: bool
    ) -> None:
        self._profile, self._known, self._pipeline, self._loose = profile, known, pipeline, loose
        if profile.days:  # "tomorrow" is another day each time
            forms, keys = set(profile.days[:1]), set[str]()
        else:
            forms = {x.span.text for x in links if x.span.kind in (NAME, GIVEN, SPEAKER)}
            bare = (_unlabelled(form) if profile.type == PERSON else form for form in forms)
            keys = name_keys(Profile("", profile.type, profile.name, tuple(bare)))
            keys |= {"=" + fold(form) for form in forms}
            forms |= {key[1:] for key in keys}
        self._names = any_of(forms)
        split = _words if profile.type == PERSON else _all_words
        spelt = {split(form) for form in forms if not re.search(r"\d", form)} - {()}
        self._words = {word for words in spelt for word in words}
        self._variants = Variants(spelt, profile.type == PERSON, pipeline)
        self._apart = known.kept_apart(profile.id)
        self._verdicts: dict[str, bool] = {}

        found = (p for own in known.candidates(keys, EVERY).values() for p in own)
        others = {p.id: p for p in found if p.id != profile.id and not p.dismissed}.values()
        # The parts of its name that somebody else goes by too.
        self._shared = {
            word
            for other in others
            if other.type == profile.type and (other.roles or not self._spells(other))
            for form in other.forms
            for word in _words(form)
        } & self._words
        self.has_twin = any(
            len(_words(f)) > 1 and _words(f) in spelt for p in others for f in p.forms
        )
        fuller = {form for p in others if not self.is_same(p) for form in p.forms}
        fuller.add(Ledger(known).user_name())
        self._fuller = FullerNames(map(plain, fuller), own=map(plain, forms))
        roles = {link.span.text.lower() for link in links if link.span.kind == DESCRIPTOR}
        roles |= {re.sub(r"^(my|our)\b", "your", role) for role in roles}
        self.roles = any_of(roles)
        self.pronouns = any_of(_pronouns(profile, links))

    def may_be_in(self, text: str) -> bool:
        return bool(self._names.search(plain(text))) or any(self._variants_in(plain(text), False))

    def names_in(self, text: str, is_label: bool = False) -> Iterator[Found]:
        """Not as part of a namesake's fuller name, nor as an ordinary word.

        A label is the name of a thread or of a speaker.
        """
        bare = plain(text)
        for found in self._variants_in(bare, is_label):
            if not self._fuller.cover(bare, found[:2]):
                yield found
        for match in self._names.finditer(bare):
            if not self._loose and match[0].lower() in self._shared:
                continue
            if not self._fuller.cover(bare, match.span()) and self._is_name(text, match, is_label):
                yield Found(*match.span(), is_full=len(match[0].split()) > 1)

    def _is_name(self, text: str, match: re.Match[str], is_label: bool) -> bool:
        word = match[0].lower()
        is_plural = word not in self._words and word.endswith("s")
        if is_label and is_dictionary_word(word, self._pipeline):
            return not is_plural and (match[0][0].isupper() or self._loose)
        return is_name(text, match, is_plural, self._pipeline, self._loose)

    def _variants_in(self, text: str, is_label: bool) -> Iterator[Found]:
        yield from (Found(*place, is_joined=True) for place in self._variants.joined(text))
        if self._loose:
            yield from (Found(*place) for place in self._variants.in_handles(text, is_label))
            yield from (Found(*place) for place in self._variants.misspelt(text))

    def is_same(self, other: Profile) -> bool:
        """Whether another entity is likely this one, misread, misspelt or labelled."""
        if other.id not in self._verdicts:
            self._verdicts[other.id] = other.dismissed or (self._loose and self._is_same(other))
        return self._verdicts[other.id]

    def _is_same(self, other: Profile) -> bool:
        if other.roles or other.place_kind or other.days or other.id in self._apart:
            return False
        if other.forms and all(map(self._is_handle, other.forms)):
            return True  # an address or a file name is nobody else
        if not self._spells(other):
            return False
        words = {word for form in other.forms for word in _words(form)}
        if any(map(self._variants.is_misspelling, words)):
            return other.mentions <= MOST_SLIPS or len(words) > 1
        if words <= self._shared:
            return False
        if other.type != self._profile.type:
            is_plain = all(is_common_word(word, self._pipeline) for word in words)
            is_owned = any(_POSSESSIVE.search(plain(form)) for form in other.forms)
            return (is_owned or not is_plain) and not self._known.claims(other.id)
        if other.speaker and other.speaker != _unlabelled(other.speaker):
            # "Ann (gym)" and "Ann (school)" are labelled to tell them apart.
            own, label = self._profile.speaker, set(LETTERS.findall(other.speaker.lower())) - words
            return own == _unlabelled(own) or label <= _labels()
        return not other.is_listed or any(len(word) == 1 for word in words)

    def _is_handle(self, form: str) -> bool:
        return " " not in form and bool(
            HANDLE.search(form) or any(self._variants.in_handles(form, True))
        )

    def _spells(self, other: Profile) -> bool:
        """Whether its names have no word but this entity's, misspelt or cut to an initial."""
        initials = {word[0] for word in self._words}
        words = {word for form in other.forms for word in _words(form)} - initials
        return bool(words) and all(map(self._variants.is_misspelling, words - self._words))


def _labels() -> frozenset[str]:
    return wordlists.words("forgetting", "contact_labels")


def _unlabelled(name: str) -> str:
    words = _LABEL.sub("", name).split()
    while len(words) > 1 and (words[-1].lower() in _labels() or not re.search(r"\w", words[-1])):
        words.pop()
    return " ".join(words)


def _all_words(name: str) -> tuple[str, ...]:
    return tuple(LETTERS.findall(_POSSESSIVE.sub("", plain(name)).lower()))


def _words(name: str) -> tuple[str, ...]:
    return _all_words(_unlabelled(name))


def _pronouns(profile: Profile, links: Sequence[Link]) -> set[str]:
    if profile.type != PERSON:
        return set() if profile.days else {"it", "they", "them", "their"}
    she, he = {"she", "her", "herself"}, {"he", "him", "his", "himself"}
    used = {link.span.text.lower() for link in links}
    own = set[str]().union(
        *(group for group in (she, he, {"they", "them", "their"}) if group & used)
    )
    return own or she | he
