"""The lines of a contact card or a signature, which tell of a person without naming them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from memory.forget.plan import Range
from memory.lang import wordlists
from memory.lang.sentences import sentences
from memory.resolve.names.given import is_given_name

LONGEST_LINE = 14  # words
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"(?<![\w-])(?!\d{4}-\d\d-\d\d\b)\d(?:[ ().-]{0,2}\d){6,14}(?!\w)")
_POSTCODE = re.compile(r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]{2} \d{5}|\d{4,5} [A-Z][a-z]+)")
_STREET_WORDS = "|".join(sorted(wordlists.words("forgetting", "streets")))
_STREET = re.compile(rf"\b\d{{1,5}}[a-z]?,? (?:[A-Z][\w'-]+ ){{1,3}}(?i:{_STREET_WORDS})\b")
_LINK = re.compile(r"https?://|www\.|(?<!\w)@\w")
_FIELD = re.compile(r"\W*([A-Za-z][A-Za-z ./-]{0,30}?)\W{0,3}:(?!//)")
_WORD = re.compile(r"[^\W\d_]+")
_VCARD = re.compile(r"BEGIN:VCARD(?:(?!BEGIN:VCARD).)*?END:VCARD", re.DOTALL | re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
PHONE_DIGITS = 9  # the last ones, which a country's code leaves as they are


def details_in(text: str) -> set[str]:
    """Its phone numbers, email addresses and street addresses, in a form that compares."""
    phones = {re.sub(r"\D", "", x)[-PHONE_DIGITS:] for x in _PHONE.findall(text)}
    emails = _EMAIL.findall(text) if "@" in text else []
    return phones | {x.lower() for x in (*emails, *_STREET.findall(text))}


def card_lines(text: str, named: Collection[Range], follows: bool = False) -> set[Range]:
    """The lines that belong with the `named` ones. With `follows`, the name came just before."""
    lines, found = sentences(text), set[Range]()
    for card in _VCARD.finditer(text):
        inside = [line for line in lines if card.start() <= line[0] < card.end()]
        if any(re.match(r"(?i)F?N[;:]", text[slice(*line)]) for line in inside if line in named):
            found.update(inside)
    heads = [at for at, line in enumerate(lines) if line in named and line not in found]
    for at in [-1, *heads] if follows else heads:
        below = list(_below(text, lines, at, named))
        if any(_is_contact(text[slice(*line)]) for line in below):
            found.update(below)
        found.update(_above(text, lines, at, named))
    return found


def _below(
    text: str, lines: Sequence[Range], head: int, named: Collection[Range]
) -> Iterator[Range]:
    # In "Ann 555 0101" over "Plumber 555 0102", each line is somebody's own.
    is_list = head >= 0 and bool(_PHONE.search(text, *lines[head]))
    for at in range(head + 1, len(lines)):
        line, words = text[slice(*lines[at])], _words(text[slice(*lines[at])])
        is_set_off = at > head + 1 and _BLANK_LINE.search(text, lines[at - 1][1], lines[at][0])
        if lines[at] in named:  # it heads its own lines
            yield from [lines[at]] if _is_contact(line) and not is_set_off else []
            return
        if is_set_off or not _is_card_line(line):
            return
        is_labelled = not _is_field(line) and (_FIELD.match(line) or (is_list and words))
        if is_labelled and details_in(line):
            return
        yield lines[at]


def _above(text: str, lines: Sequence[Range], head: int, named: Collection[Range]) -> list[Range]:
    """Fields that come before the name, unless they follow somebody else's."""
    found: list[Range] = []
    if head < 1 or not _is_field(text[slice(*lines[head])], "name_fields"):
        return found
    for at in range(head - 1, -1, -1):
        line = text[slice(*lines[at])]
        if lines[at] in named or _BLANK_LINE.search(text, lines[at][1], lines[at + 1][0]):
            break
        if not (_is_field(line) and _is_card_line(line)):
            return found if line.endswith(":") else []
        found.append(lines[at])
    return found


def _is_card_line(line: str) -> bool:
    words = _words(line)
    if _is_field(line):
        return True
    if len(words) > LONGEST_LINE or _any_listed(words, "prose") or _is_field(line, "name_fields"):
        return False
    is_a_name = bool(words) and line.lstrip("-*• ")[:1].isupper() and is_given_name(words[0])
    if is_a_name and not (_POSTCODE.search(line) or _any_listed(words, "streets")):
        return len(words) == 1 and not details_in(line)  # one word may be a town
    is_label = bool(words) and _listed("card_fields").issuperset(words)  # "Tel."
    return is_label or _is_contact(line) or line[-1] not in ".!?"


def _is_contact(line: str) -> bool:
    return bool(details_in(line) or _POSTCODE.search(line) or _LINK.search(line) or _is_field(line))


def _is_field(line: str, key: str = "card_fields") -> bool:
    field = _FIELD.match(line)
    words = set(_words(field[1])) if field else set()
    return bool(words) and words <= _listed(key)


def _words(line: str) -> list[str]:
    return _WORD.findall(_EMAIL.sub("", line).lower())


def _any_listed(words: Iterable[str], key: str) -> bool:
    return not _listed(key).isdisjoint(words)


def _listed(key: str) -> frozenset[str]:
    return wordlists.words("forgetting", key)
