"""Recognise an entity by its spelling, in text where no link points at it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from memory.extract.dictionary import is_dictionary_word
from memory.extract.known_names import name_keys
from memory.extract.parsing import parse, parser
from memory.extract.tidy import fold
from memory.forget.plan import Range
from memory.schema.links import Known, Link
from memory.schema.profile import Profile
from memory.schema.spans import DESCRIPTOR, GIVEN, NAME, PERSON, SPEAKER

NO_LETTER_BEFORE, NO_LETTER_AFTER = r"(?<![^\W\d_])", r"s?(?![^\W\d_])"
MOST_NAMESAKES = 200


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


class Spelling:
    def __init__(
        self, profile: Profile, links: Sequence[Link], known: Known, pipeline: str
    ) -> None:
        self._pipeline = pipeline
        if profile.days:  # "tomorrow" is another day each time
            forms, keys = set(profile.days[:1]), set[str]()
        else:
            forms = {x.span.text for x in links if x.span.kind in (NAME, GIVEN, SPEAKER)}
            keys = name_keys(Profile("", profile.type, profile.name, tuple(forms)))
            forms |= {key[1:] for key in keys}
        self._names = any_of(forms)
        others = (p for found in known.candidates(keys, MOST_NAMESAKES).values() for p in found)
        fuller = {form for p in others if p.id != profile.id for form in p.forms}
        self._namesakes = any_of(form for form in fuller if "=" + fold(form) not in keys)
        roles = {link.span.text.lower() for link in links if link.span.kind == DESCRIPTOR}
        roles |= {re.sub(r"^(my|our)\b", "your", role) for role in roles}
        self.roles = any_of(roles)
        self.pronouns = any_of(_pronouns(profile, links))

    def may_be_in(self, text: str) -> bool:
        return bool(self._names.search(plain(text)))

    def names_in(self, text: str, by_assistant: bool = False) -> Iterator[Range]:
        """Not as part of a namesake's fuller name, nor as an ordinary word."""
        bare = self._namesakes.sub(lambda match: " " * len(match[0]), plain(text))
        for match in self._names.finditer(bare):
            is_capitalised = match[0][0].isupper() and (by_assistant or match.start() > 0)
            if is_capitalised or not self._is_ordinary_word(text, match):
                yield match.span()

    def _is_ordinary_word(self, text: str, match: re.Match[str]) -> bool:
        """As in "a question mark" or "will you come?"."""
        word = match[0].lower()
        if not is_dictionary_word(word, self._pipeline):
            return False
        if match[0].islower() and word in parser(self._pipeline).Defaults.stop_words:
            return True
        [doc] = parse([text], self._pipeline)
        tokens = doc.char_span(*match.span(), alignment_mode="expand")
        if not tokens:
            return False
        is_modified = any(left.dep_ in ("det", "poss", "amod") for left in tokens[0].lefts)
        return tokens[0].pos_ != "PROPN" and (tokens[0].pos_ != "NOUN" or is_modified)


def _pronouns(profile: Profile, links: Sequence[Link]) -> set[str]:
    if profile.type != PERSON:
        return set() if profile.days else {"it", "they", "them", "their"}
    she, he = {"she", "her", "herself"}, {"he", "him", "his", "himself"}
    used = {link.span.text.lower() for link in links}
    own = set[str]().union(
        *(group for group in (she, he, {"they", "them", "their"}) if group & used)
    )
    return own or she | he
