"""The words for roles and pronouns, and what a phrase such as "Lena's new boss" says."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from memory.lang import wordlists
from memory.schema.spans import ORGANIZATION, PERSON, PLACE

KIN, SOCIAL, JOB, PET, NOUN = "kin", "social", "job", "pet", "noun"
_GROUPS = (  # a list in roles.toml, with the group and gender of its words
    ("female_nouns", NOUN, "female"),
    ("male_nouns", NOUN, "male"),
    ("organizations", ORGANIZATION, ""),
    ("places", PLACE, ""),
    ("pets", PET, ""),
    ("jobs", JOB, ""),
    ("social", SOCIAL, ""),
    ("kin", KIN, ""),
    ("female", KIN, "female"),
    ("male", KIN, "male"),
)
_OWNER = re.compile(r"^.*(?:['’]s|s['’])\s|^(?:my|our|his|her|their|your|its|whose)\s")
# What stands before "a sister" or "a cook" when somebody has one.
ACQUIRES = re.compile(
    r"(?:\b(?:i|we)|^|(?P<other>\w))(?:['’]ve|['’]s|ve| have| has| also| now| just| finally)*"
    r"(?:['’]ve|(?:^| )(?:have|has|got|hired|adopted|found|engaged|t[ao]\w+ on)) $"
)
_PLURAL_ENDS = (("$", ""), ("s(?=-in-law$|$)", ""), ("es$", ""), ("ies$", "y"))
_ARTICLES = ("the", "a", "an", "this", "that", "one")


@dataclass(frozen=True, slots=True)
class Role:
    word: str  # the usual word: "mother" for "Mum"
    group: str
    gender: str = ""

    @property
    def type(self) -> str:
        return self.group if self.group in (ORGANIZATION, PLACE) else PERSON


@dataclass(frozen=True, slots=True)
class Phrase:
    role: Role
    article: str  # "'s" after any owner
    which: tuple[str, ...]  # the words that tell holders apart: "younger", "piano"
    turn: str  # "former", "new", "other" or ""


def table(key: str) -> Any:
    return wordlists.load("roles")[key]


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in table(key).split())


@cache
def lexicon() -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for key, group, gender in _GROUPS:
        for words in (entry.replace("_", " ").split("/") for entry in table(key).split()):
            for word in words:
                earlier = roles[word].gender if word in roles else ""
                roles[word] = Role(words[0], group, gender or earlier)
    return roles


@cache
def pronouns() -> dict[str, str]:
    """Each pronoun's kind: self, shared, female, male, plural or thing."""
    return {word: kind for kind, words in table("pronouns").items() for word in words.split()}


def role_of(word: str) -> Role | None:
    if word in lexicon():
        return lexicon()[word]
    is_job = word.isalpha() and word.endswith(tuple(listed("job_endings")))
    return Role(word, JOB) if is_job else None


@lru_cache(maxsize=20_000)
def singular(words: str) -> str:
    """ "daughter" for "daughters"; words that are no known plural stay as they are."""
    if words in lexicon():
        return words
    irregular = dict(pair.split("/") for pair in listed("plurals"))
    *which, last = words.split() or [""]
    forms = (irregular.get(last, ""), *(re.sub(end, new, last) for end, new in _PLURAL_ENDS))
    return " ".join([*which, next((form for form in forms if form and role_of(form)), last)])


def key_of(word: str) -> str:
    """The index key of all who hold this role."""
    return "r:" + word


def is_doctor(word: str) -> bool:
    return word in listed("doctors") or word.endswith(("ologist", "ician"))


def is_indefinite(phrase: str) -> bool:
    return phrase.lower().startswith(("a ", "an ", "one "))


@lru_cache(maxsize=1024)
def read_phrase(text: str) -> Phrase:
    lower = " ".join(text.lower().split())
    owned = _OWNER.sub("", lower)
    words = owned.split() or [lower]
    article = "'s" if owned != lower else ""
    if len(words) > 1 and words[0] in _ARTICLES:
        article = words.pop(0).replace("one", "a")
    endings = ((n, role_of(" ".join(words[-n:]))) for n in (3, 2, 1))
    length, role = next(((n, r) for n, r in endings if r), (1, None))
    if role is None and (role := role_of(words[-1].rpartition("-")[2])):
        words[-1:] = words[-1].rpartition("-")[::2]  # "ex-boss"
    role = role or Role(words[-1], JOB)
    before = words[:-length]
    # An old friend is still a friend.
    turns = ("new", "other") if role.word == "friend" else ("former", "new", "other")
    turn = next((turn for turn in turns if not listed(turn).isdisjoint(before)), "")
    plain = (listed(key) for key in ("empty", "former", "new", "other"))
    which = set(before).difference(*plain)
    if role.word == "manager" and (article in ("'s", "") or turn) and not which:
        role = lexicon()["boss"]
    if article == "'s" and role.word in table("when_owned"):
        role = lexicon()[table("when_owned")[role.word]]
    if role.word == "boss":
        which = set()
    return Phrase(role, article, tuple(sorted(which)), turn)
