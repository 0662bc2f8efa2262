"""List the entities by type: all of them while they fit, or a count and the closest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from memory.lang import wordlists
from memory.recall.search.indexing import token_terms
from memory.recall.search.terms import listed, terms
from memory.recall.secrets import Secrets
from memory.recall.summary.budget import cost, leading
from memory.recall.summary.marking import safe_name, series
from memory.schema.library import Library, Query
from memory.schema.profile import Profile
from memory.schema.spans import DATE, NAMED_TYPES, PERSON, PLACE

PLACE_KINDS = ("city", "region", "country")
LONGEST_QUESTION = 40  # tokens
SHORTEST_ENTRY = 6  # the cost of a short name and its comma
USUAL_ENTRY = 14
CHOICE = 2  # a cut list is chosen from this many times as many of the last mentioned


@dataclass(frozen=True, slots=True)
class ListQuestion:
    types: Sequence[str]  # entity types and kinds of place
    plain: bool  # it asks for the lists and nothing else


def read_list_question(query: Query, counts: Mapping[str, int]) -> ListQuestion:
    tokens = list(query.doc[-LONGEST_QUESTION:])
    others = wordlists.load("search_words")["types"]
    filler = {term for word in listed("listing") for term in terms(word)}
    types, certain, plain = [], [], True
    names = {
        type: f"{type.replace('_', ' ')} {others.get(type, '')}".split()
        for type in (*counts, *(PLACE_KINDS if PLACE in counts else ()))
    }
    for token in tokens:
        own = set(token_terms(token))
        meant = [
            type
            for type, words in names.items()
            if token.lower_ in words or any(own.intersection(terms(word)) for word in words)
        ]
        types += meant
        certain += meant if token.tag_ in ("NNS", "NNPS") else []
        plain &= bool(meant) or own <= filler
    plain &= all(link.span.text.lower() in listed("speakers") for link in query.links)
    return ListQuestion(list(dict.fromkeys(types if plain else certain)), plain)


class EntityLists:
    """One line for each type. Each call lengthens lines, and returns the cost that it added."""

    def __init__(self, library: Library, secrets: Secrets, close: Sequence[str] = ()) -> None:
        """`close` are the entities in the user's own claims, which a cut list keeps first."""
        self._library, self._secrets, self._close = library, secrets, close
        counts = library.counts()
        order = dict.fromkeys([*NAMED_TYPES, *sorted(counts, key=lambda type: type == DATE)])
        self.counts = {type: counts[type] for type in order if counts.get(type)}
        self._lines: dict[str, str] = {}
        self._complete: set[str] = set()
        self._loaded: dict[str, list[Profile]] = {}

    def lines(self) -> list[str]:
        order = [*self.counts, *PLACE_KINDS]
        return [self._lines[type] for type in order if type in self._lines]

    def members(self, types: Sequence[str], limit: int) -> list[str]:
        """The ids of the last mentioned entities of these types."""
        return [profile.id for type in types for profile in self._latest(type, limit)][:limit]

    def add_all(self, types: Sequence[str], room: int) -> int:
        """List the types in full if all of that fits, or else do nothing."""
        types = [type for type in types if type not in self._complete]
        room += self._cost(types)
        if sum(self.counts[type] for type in types) * SHORTEST_ENTRY > room:
            return 0
        lines = {}
        for type in types:
            names = self._names(type, room)
            lines[type] = _whole(type, names)
            room -= cost(lines[type]) + 1
            if room < 0 or len(names) < self.counts[type]:
                return 0
        before = self._cost(types)
        self._lines |= lines
        self._complete.update(types)
        return self._cost(types) - before

    def add_some(self, types: Sequence[str], room: int) -> int:
        """Share the room out evenly; what a short list leaves goes to the longer ones."""
        wanted = {type if self._count(type) else PLACE for type in types}  # no place of that kind
        types = sorted(wanted - self._complete, key=lambda type: (self._count(type), type))
        used = 0
        for done, type in enumerate(types):
            before = self._cost([type])
            line = self._line(type, before + (room - used) // (len(types) - done))
            if cost(line) >= before and line:
                self._lines[type] = line
                used += self._cost([type]) - before
        return used

    def _line(self, type: str, room: int) -> str:
        count = self._count(type)
        names = self._names(type, room)
        if len(names) == count and cost(line := _whole(type, names)) < room:
            self._complete.add(type)
            return line
        names = self._closest(type, CHOICE * len(names))
        kept = leading(names[: count - 1], room - cost(_cut(type, count, [""])) - 6, ", ")
        line = _cut(type, count, kept)
        return line if cost(line) < room else ""

    def _closest(self, type: str, limit: int) -> list[str]:
        """The names in the user's life, then those that came up again, then passing mentions."""
        close = filter(None, map(self._library.profile, self._close))
        own = [p for p in close if p.is_listed and type in (p.listed_type, p.place_kind)]
        others = sorted(self._latest(type, limit), key=lambda p: (not p.roles, p.mentions < 2))
        return [self._name(p) for p in {p.id: p for p in (*own, *others)}.values()]

    def _cost(self, types: Sequence[str]) -> int:
        return sum(cost(self._lines[type]) + 1 for type in types if type in self._lines)

    def _count(self, type: str) -> int:
        return self.counts[type] if type in self.counts else len(self._of_kind(type))

    def _of_kind(self, kind: str) -> list[Profile]:
        return [p for p in self._profiles(PLACE, self.counts[PLACE]) if p.place_kind == kind]

    def _profiles(self, type: str, limit: int) -> list[Profile]:
        if len(self._loaded.get(type, ())) < limit:
            self._loaded[type] = self._library.profiles(type, limit)
        return self._loaded[type][:limit]

    def _latest(self, type: str, limit: int) -> list[Profile]:
        return self._profiles(type, limit) if type in self.counts else self._of_kind(type)[:limit]

    def _names(self, type: str, room: int) -> list[str]:
        """The last mentioned, as many as fit."""
        return leading(self._all_names(type, max(room, 0) // USUAL_ENTRY + 1), room, ", ")

    def _all_names(self, type: str, step: int) -> Iterator[str]:
        count = self._count(type)
        for done in range(0, count, step):
            latest = self._latest(type, min(done + step, count))
            yield from map(self._name, latest[done:])

    def _name(self, profile: Profile) -> str:
        """A code can be taken for a name or a date."""
        name = profile.name
        return safe_name(name if name.replace(" ", "").isalpha() else self._secrets.mask(name))


def _whole(type: str, names: Sequence[str]) -> str:
    # A date's name may be "tomorrow", long after.
    mentioned = "mentioned, as worded at the time," if type == DATE else "mentioned"
    if len(names) == 1:
        return f"The one {_singular(type)} {mentioned} is {names[0]}."
    return f"The {len(names)} {_plural(type)} {mentioned} are {_series(names[::-1])}."


def _cut(type: str, count: int, names: Sequence[str]) -> str:
    kept = f" to {len(names)}: {_series(names)}" if names else ""
    return f"{count} {_plural(type)} were mentioned. The list is cut{kept}."


def _series(names: Sequence[str]) -> str:
    return "; ".join(names) if any("," in name for name in names) else series(names)


def _singular(type: str) -> str:
    return safe_name(type.replace("_", " "))


def _plural(type: str) -> str:
    word = _singular(type)
    if type == PERSON:
        return "people"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
