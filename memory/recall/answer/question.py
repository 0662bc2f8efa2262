"""Read a question into its shape: its words, with whoever it speaks of looked up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property

from memory.lang import roles, wordlists
from memory.lang.asking import asks
from memory.lang.sentences import sentences
from memory.lang.stems import spelled_out, stem, stems_of, words_of
from memory.ledger.claims import Ledger
from memory.ledger.slots import read_label
from memory.recall.search.terms import listed
from memory.records import Claim
from memory.schema import claims as c
from memory.schema.library import Query
from memory.schema.links import SELF, Link
from memory.schema.spans import DATE, DESCRIPTOR, NAME, PRONOUN

PARTY, DAYS, OWNS = "P", "D", "'s"
LONGEST_ROLE = 3  # words
# Words for a role that the ledger keeps as an attribute.
ATTRIBUTE_ROLES = {"company": c.EMPLOYER, "school": c.SCHOOL, "university": c.SCHOOL}
ATTRIBUTE_ROLES |= {"hometown": c.ORIGIN}
KINDS = dict.fromkeys((c.HOME, c.ORIGIN, c.EMPLOYER, c.SCHOOL), "place")
KINDS |= {c.NAME: "name", c.ROLE: "name", c.AGE: "number", c.BIRTHDAY: "date"}
KINDS |= {c.JOB: c.JOB, c.PHONE: c.PHONE, c.EMAIL: c.EMAIL}
_WORD = re.compile(r"['’](?:s|ve|re|ll|m)\b|\w+(?:-\w+|['’](?!(?:s|ve|re|ll|m)\b)\w+)*")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    link: Link | None = None


@dataclass(frozen=True, slots=True)
class Party:
    """Somebody or something that a question speaks of: "I", "Noor" or "my boss's wife"."""

    ids: tuple[str, ...]  # empty where the memory doesn't know who it is
    start: int
    end: int
    label: str = ""  # its last role
    owner: "Party | None" = None
    sources: tuple[str, ...] = ()  # the messages that give its roles, the last role's first
    is_vacant: bool = False  # the role was held, and nobody holds it now


@dataclass(frozen=True)
class Question:
    query: Query
    shape: str  # as questions.toml describes it
    parties: tuple[Party, ...]
    days: tuple[date, date] | None
    is_past: bool

    def has(self, cue: str) -> bool:
        return bool(patterns("cues")[cue].search(self.shape))

    def matches(self, table: str) -> Iterator[tuple[str, re.Match[str]]]:
        """The table's entries that match the whole shape."""
        found = ((key, pattern.fullmatch(self.shape)) for key, pattern in patterns(table).items())
        return ((key, match) for key, match in found if match)

    @cached_property
    def attribute(self) -> str:
        """What it asks of the ledger, if anything."""
        key = next((key for key, _ in self.matches("attributes")), "")
        return key or (c.ROLE if self.role else "")

    @cached_property
    def role(self) -> str:
        """The role whose holder it asks for, if any."""
        asked = (key or captured(x) or self.parties[-1].label for key, x in self.matches("roles"))
        return next(filter(None, asked), "")

    @cached_property
    def wants(self) -> str:
        """The kind of value that answers it, if it has one."""
        if self.attribute:
            return KINDS.get(self.attribute, "")
        return next((key for key, cue in patterns("wants").items() if cue.search(self.shape)), "")

    @property
    def subject(self) -> Party | None:
        return self.parties[0] if self.parties else None

    @property
    def doer(self) -> Party | None:
        """Whose deed it asks about: "I" in "What do I hate?", and nobody in "Who does my hair?"."""
        if not (self.subject and self.has("own_deed")):
            return None
        text, start, end = self.query.text.lower(), self.subject.start, self.subject.end
        owns = text[start:end] in vocabulary("owning") or text.startswith(("'s", "’s"), end)
        return None if owns else self.subject

    @property
    def is_about_user(self) -> bool:
        """Whether it starts from the user, as "my boss's wife" does."""
        party = self.subject
        while party and party.owner:
            party = party.owner
        return party is not None and party.ids == (SELF,)


@cache
def patterns(table: str) -> dict[str, re.Pattern[str]]:
    tables = wordlists.load("questions")

    def expanded(pattern: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda m: expanded(tables["parts"][m[1]]), pattern)

    def numbered(pattern: str) -> str:  # a group's name may be used only once in a pattern
        count = iter(range(len(pattern)))
        return re.sub(r"\?P<(\w+)>", lambda m: f"?P<{m[1]}{next(count)}>", pattern)

    own = tables[table].items()
    return {key: re.compile(numbered(expanded(text.replace("\n", "")))) for key, text in own}


def captured(match: re.Match[str]) -> str:
    """The words of a pattern's label or value."""
    return next(filter(None, match.groupdict().values()), "").strip()


def is_worded_as(attribute: str, text: str) -> bool:
    cue = patterns("told").get(attribute)
    return bool(cue and cue.search(" ".join(words_of(text))))


@cache
def vocabulary(key: str) -> frozenset[str]:
    return frozenset(wordlists.load("questions")["words"][key].split())


def read_question(query: Query, ledger: Ledger) -> Question:
    words, cues = _words(query), patterns("cues")
    opening = cues["courtesy"].match("".join(f"{word.text} " for word in words))
    words = words[len(opening[0].split()) if opening else 0 :]
    shape, parties, at = "", list[Party](), 0
    while at < len(words):
        party, after = _party(words, at, ledger, query)
        if party and shape.endswith(f"{PARTY} of ") and _is_bare(parties[-1], query):
            party = replace(follow(party, parties[-1].label, ledger), start=parties.pop().start)
            shape = shape.removesuffix(f"{PARTY} of ")
        parties += [party] if party else []
        shape += f"{PARTY} " if party else "" if words[at].text == OWNS else f"{words[at].text} "
        at = after
    shape = cues["filler"].sub("", shape)
    # "Where is she from originally?" asks for nothing former.
    is_past = bool(cues["past"].search(shape)) and " from " not in shape
    days = next((word.link.span.days for word in words if word.link and word.text == DAYS), None)
    return Question(query, cues["past"].sub("", shape), tuple(parties), days, is_past)


def follow(owner: Party, label: str, ledger: Ledger, former: bool = False) -> Party:
    """Whoever holds the owner's role."""
    label = roles.singular(label)
    phrase = read_label(label)
    former = former or phrase.turn == "former"
    told: list[Claim] = []
    ids: list[str | None] = []
    for id in owner.ids:
        label = _as_told(label, id, ledger)
        if attribute := ATTRIBUTE_ROLES.get(phrase.role.word):
            own = ledger.values(id, attribute, history=True)
            ids += [claim.value_id for claim in own if claim.current != former][-1:]
        else:
            own = ledger.holders(label, id, history=True)
            ids += ledger.holder_ids(label, id, former)
        told += own
    found = tuple(id for id in dict.fromkeys(ids) if id)
    near = [x for id in found for x in ledger.claims(id) if x.attribute == c.ROLE]
    sources = [x.message_id for x in [x for x in told if x.value_id in found][::-1] or near]
    has_ended = any(x.since for x in told) and not (found or former or any(x.current for x in told))
    is_vacant = owner.is_vacant or has_ended
    return Party(found, owner.start, owner.end, label, owner, (*sources, *owner.sources), is_vacant)


def _as_told(label: str, owner_id: str, ledger: Ledger) -> str:
    """The claim's own word for a role that no list has, as "gecko" for "geckos"."""
    told = (claim.label for claim in ledger.values(owner_id, c.ROLE, history=True))
    return next((word for word in told if stems_of(word) == stems_of(label)), label)


def _is_bare(party: Party, query: Query) -> bool:
    """As "the wife" is, in "the wife of my boss"."""
    return bool(party.label) and query.text[party.start :].lower().startswith("the ")


def _words(query: Query) -> list[Word]:
    """The words of the last sentence that asks. A name or a date is one word."""
    text = query.text
    asking = [place for place in sentences(text) if asks(text[slice(*place)])]
    start, end = asking[-1] if asking else (0, len(text))
    links = {x.span.start: x for x in query.links if x.span.kind in (NAME, PRONOUN, DATE)}
    words: list[Word] = []
    for match in _WORD.finditer(text, start, end):
        link, word = links.get(match.start()), spelled_out(match[0])
        if words and match.start() < words[-1].end:
            continue
        if link and link.span.kind != PRONOUN:
            if words and link.span.title.lower().rstrip(".") == words[-1].text:
                words.pop()
            word = DAYS if link.span.days else PARTY
            words.append(Word(word, match.start(), link.span.end, link))
            continue
        if word == OWNS and words and words[-1].text in ("who", "what", "when", "where", "how"):
            word = "is"
        words += [Word(part, *match.span(), link) for part in word.split()]
    return words


def _party(words: list[Word], at: int, ledger: Ledger, query: Query) -> tuple[Party | None, int]:
    """The party that starts at this word, if any, and the position after it."""
    first, after = words[at], at + 1
    id = first.link.entity_id if first.link and first.text != DAYS else None
    # "Mum" and "the dentist" are the user's, unless more is said.
    kin = roles.role_of(first.text)
    is_kin = bool(kin and kin.group == roles.KIN and kin.gender and not first.link)
    is_implied = is_kin or first.text == "the"
    if is_implied or first.text in vocabulary("user"):
        id = SELF
    elif first.text != PARTY and not id:
        return None, after
    party = Party((id,) if id else (), first.start, first.end)
    owns = is_implied or first.text in vocabulary("owning")
    after -= is_kin
    while after < len(words):
        start = after + (words[after].text == OWNS)
        end = _role_end(words, start, party, ledger) if owns or start > after else 0
        if not end:
            break
        party = follow(party, " ".join(word.text for word in words[start:end]), ledger)
        party, after, owns = replace(party, end=words[end - 1].end), end, False
        if not (party.ids or party.is_vacant):
            party = replace(party, ids=_described(party, query))
    return (None, at + 1) if is_implied and not party.label else (party, after)


def _role_end(words: list[Word], start: int, owner: Party, ledger: Ledger) -> int:
    """Where the role that starts here ends, or 0. It is a listed word, or one in a claim."""
    end = 0
    told = (x for id in owner.ids for x in ledger.values(id, c.ROLE, history=True))
    labels = {word for claim in told for word in stems_of(claim.label)[-1:]}
    for at, word in enumerate(words[start : start + LONGEST_ROLE], start):
        if word.link or word.text == OWNS or word.text in listed("stop"):
            break
        role = roles.role_of(roles.singular(word.text))
        is_listed = role and (role.type == "person" or role.word in ATTRIBUTE_ROLES)
        if is_listed or stem(word.text) in labels:
            end = at + 1
    return end


def _described(party: Party, query: Query) -> tuple[str, ...]:
    """Somebody whom the ledger has in no role, such as a mother who was never named."""
    if party.owner and party.owner.label:
        return ()
    own = (x for x in query.links if x.span.kind == DESCRIPTOR and x.span.end == party.end)
    return tuple(link.entity_id for link in own if link.entity_id)[:1]
