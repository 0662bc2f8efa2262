"""Roles that a sentence gives without a role phrase: "I report to Lena", "Lena is a vet"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from memory.lang import roles, wordlists
from memory.resolve.wording import Wording
from memory.schema.spans import DESCRIPTOR, NAME, PERSON, PRONOUN, Span

# In a pattern's text each person is one private-use character, so a cue needs no parse.
FIRST_MARK, MOST_MARKS = 0xE000, 64
LONGEST_SENTENCE = 600  # characters; a longer run is no sentence of chat
_MARK = "[\ue000-\ue03f]"
_ASIDE = r"(?: \([^)]{1,20}\)|,? (?:who is |who's |is |aged )?\d+)?"
_SLOTS = {
    "holder": f"(?P<holders>{_MARK})(?!['’]s (?!\\w+ing |an? |been |on |\\d))",
    "holders": f"(?P<holders>{_MARK}(?:{_ASIDE}(?:,? (?:and|&|n) |, ){_MARK})*)(?!['’]s)",
    "owner": f"(?P<owner>{_MARK})",
    "role": r"(?P<role>[\w-]+)",
    "roles": r"(?P<roles>[\w-]+(?:s|ren))",
}
_AGE = re.compile(r"(?: \(|, |,? (?:who )?is |,? aged )(1[0-7]|[1-9])(?=[),.;!]| and |$)")
_OWN_CHILDREN = re.compile(
    r"(?:^|\b(?:my|our|have|got) )(?:(?:two|three|four|five|\d) )?(?:kids|children|twins)\b"
)


@dataclass(frozen=True, slots=True)
class Cue:
    holder: Span
    word: str
    owner: Span | None  # None is the writer
    is_stated: bool


@cache
def _patterns() -> list[tuple[re.Pattern[str], str, bool]]:
    table = wordlists.load("role_cues")
    pieces = table["pieces"] | _SLOTS
    return [
        (re.compile(re.sub(r"\{([a-z]+)}", lambda m: pieces[m[1]], pattern)), word, is_stated)
        for is_stated, group in ((True, table["stated"]), (False, table["hinted"]))
        for word, patterns in group.items()
        for pattern in patterns
    ]


def find_cues(wording: Wording, spans: Sequence[Span]) -> Iterator[Cue]:
    people = sorted(filter(_is_person, spans), key=lambda span: (span.start, -span.end))
    for sentence, own in groupby(people, lambda span: wording.sentence(span.start)):
        start, end = wording.sentences[sentence]
        if end - start <= LONGEST_SENTENCE and not wording.lower[start:end].rstrip().endswith("?"):
            yield from _cues_in(wording, *_masked(wording, start, end, list(own)))
    aged = [(int(age[1]), s) for s in people if (age := _AGE.match(wording.after(s)))]
    if len(aged) > 1:
        aged.sort(key=lambda pair: pair[0])
        yield from (
            Cue(aged[0][1], "youngest", None, False),
            Cue(aged[-1][1], "eldest", None, False),
        )
    if _OWN_CHILDREN.search(wording.lower):
        subjects = (s for s in people if s.kind == NAME and wording.part(s) == "subject")
        yield from (Cue(span, "child", None, False) for span in subjects if not span.title)


def _is_person(span: Span) -> bool:
    if span.kind == PRONOUN:
        return roles.pronouns().get(span.text.lower()) in ("female", "male")
    return span.type == PERSON and not (span.kind == DESCRIPTOR and roles.is_indefinite(span.text))


def _masked(wording: Wording, start: int, end: int, spans: list[Span]) -> tuple[str, list[Span]]:
    text, done = "", start
    marked: list[Span] = []
    for span in spans[:MOST_MARKS]:
        gap = wording.lower[done : span.start]
        if span.start < done:
            continue
        if marked and marked[-1].kind == DESCRIPTOR and span.kind == NAME and gap == " ":
            marked[-1] = span  # "my sister Jo" is one person
        else:
            text += gap.rstrip().removesuffix(span.title.lower()) if span.title else gap
            text += chr(FIRST_MARK + len(marked))
            marked.append(span)
        done = span.end
    return text + wording.lower[done:end], marked


def _cues_in(wording: Wording, text: str, marked: list[Span]) -> Iterator[Cue]:
    by_mark = {chr(FIRST_MARK + at): span for at, span in enumerate(marked)}
    for pattern, word, is_stated in _patterns():
        for match in pattern.finditer(text):
            slots = match.groupdict()
            role = roles.role_of(
                slots.get("role") or roles.singular(slots.get("roles") or "") or word
            )
            if role is None or role.type != PERSON or role.group == roles.NOUN:
                continue
            for holder in filter(None, map(by_mark.get, slots["holders"])):
                if not wording.is_supposed(holder):
                    yield Cue(holder, role.word, by_mark.get(slots.get("owner", "")), is_stated)
