"""The read-only tools, written once for LangChain and MCP."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import chain
from typing import TYPE_CHECKING

from memory.recall.secrets import Secrets
from memory.recall.summary.budget import QUARTERS, leading, shorten
from memory.recall.summary.marking import FRAME_COST, inert, iso_days, safe_name, section
from memory.recall.voices import voice_note
from memory.records import Claim, Entity, Fact, Message
from memory.runtime.engine import engine_of
from memory.schema.links import SELF

if TYPE_CHECKING:
    from memory import EntityMemory

RESULT_TOKENS = 1000
NOTE_COST = 120  # kept free for the line that says what was left out
ROOM = RESULT_TOKENS * QUARTERS - FRAME_COST - NOTE_COST
QUOTE_COST = 500
MOST_MATCHES = 4
MOST_ALIASES = 4
MOST_RESULTS = 15
MOST_LINES = 100  # more than ever fit
LONGEST_ARGUMENT = 1000

_TYPE_WORDS = {"people": "person", "organisation": "organization", "company": "organization"}
_THE_USER = ("me", "i", "myself", "user", "the user")
_PLACE_KINDS = ("city", "region", "country")


class Lookups:
    """One user's tools. A method's docstring is what the model reads."""

    def __init__(self, memory: "EntityMemory") -> None:
        self._memory = memory

    def all(self) -> list[Callable[..., str]]:
        return [self.look_up_entity, self.list_entities, self.search_memory, self.list_dates]

    def look_up_entity(self, name: str) -> str:
        """Get what the user has said about one person, place or organization.

        Args:
            name: A name, a nickname, a role such as "my boss", or "me" for the user.
        """
        return _look_up(self._memory, name)

    def list_entities(self, type: str, skip: int = 0) -> str:
        """List every entity of one type that the user has mentioned.

        Args:
            type: person, place, city, country, organization, date, or a type named in the notes.
            skip: How many to pass over, to continue a list that was cut.
        """
        return _list_type(self._memory, type, max(skip, 0))

    def search_memory(self, query: str) -> str:
        """Search everything that the user has said, by meaning and by keyword.

        Args:
            query: A question or a few keywords.
        """
        if not query.strip():
            return "Give a question or some keywords to search for."
        return _search(self._memory, query)

    def list_dates(self, first: str, last: str, skip: int = 0) -> str:
        """List what happened or is planned between two days, inclusive, in date order.

        Args:
            first: The first day, as YYYY-MM-DD.
            last: The last day, as YYYY-MM-DD.
            skip: How many to pass over, to continue a list that was cut.
        """
        return _list_dates(self._memory, first, last, max(skip, 0))


def subject_without_entity(memory: "EntityMemory", name: str) -> str | None:
    """The id of the user, or of somebody never named ("my mom"). `find` gives neither."""
    words = name.strip().casefold()
    if words in _THE_USER:
        return SELF
    ids = {c.subject_id or SELF for c in memory.claims() if c.subject.casefold() == words}
    return ids.pop() if len(ids) == 1 else None


def masked(memory: "EntityMemory", texts: Iterable[str], asked: str = "") -> list[str]:
    """The texts without their secrets, but for one that is asked for."""
    with engine_of(memory).store.read(memory.user) as session:
        return list(map(Secrets(session.derived, asked, memory.settings.mask_secrets).mask, texts))


def voice_notes(memory: "EntityMemory", facts: Sequence[Fact]) -> list[str]:
    """For each fact, whose words it holds if they were pasted, quoted or made up."""
    with engine_of(memory).store.read(memory.user) as session:
        entries = session.log.by_id({fact.message_id for fact in facts})
        read = session.derived.heard([entry.seq for entry in entries.values()])
    heard = {each.entry.id: each for each in read.values()}
    return [voice_note(heard[f.message_id], f.text) if f.message_id in heard else "" for f in facts]


def claim_line(claim: Claim) -> str:
    subject = safe_name(claim.subject) if claim.subject_id else "The user"
    line = f"- {subject}, {safe_name(claim.label) or claim.attribute}: {safe_name(claim.value)}"
    return line if claim.current else f"{line} (former)"


def _look_up(memory: "EntityMemory", name: str) -> str:
    name = name[:LONGEST_ARGUMENT]
    found = {entity.id: _describe(entity) for entity in memory.find(name)}
    if not found and (id := subject_without_entity(memory, name)):
        found = {id: f"About {'the user' if id == SELF else safe_name(name)}:"}
    if not found:
        return section([f'Nothing is known by the name "{safe_name(name)}". Try search_memory.'])
    shown = list(found)[:MOST_MATCHES]
    lines = [f"{len(found)} entities match, and {len(shown)} follow."] if len(found) > 1 else []
    room = ROOM // len(shown) - NOTE_COST
    for id in shown:
        claims = sorted(memory.claims(id, history=True), key=lambda claim: not claim.current)
        facts = memory.facts(id, history=True)
        facts = sorted(facts, key=lambda fact: (fact.current, fact.at), reverse=True)
        stated = leading(map(claim_line, claims), room // 2)
        kept = leading(chain([found[id]], stated, _quotes(memory, facts)), room)
        lines += kept
        if left_out := 1 + len(claims) + len(facts) - len(kept):
            lines.append(f"{left_out} more statements are left out. Try search_memory.")
    return section(lines)


def _list_type(memory: "EntityMemory", word: str, skip: int) -> str:
    entities = memory.entities()
    types = sorted({entity.type for entity in entities})
    word = word.strip().lower()
    readings = (word, word.removesuffix("s"), word.removesuffix("ies") + "y")
    singular = (_TYPE_WORDS.get(reading, reading) for reading in readings)
    type = next((reading for reading in singular if reading in (*types, *_PLACE_KINDS)), None)
    if type is None:
        known = shorten(inert(", ".join(types)), QUOTE_COST) or "none"
        return section([f'No entity has the type "{safe_name(word)}". Types in use: {known}.'])
    names = [entity.name for entity in entities if type in (entity.type, entity.kind)]
    lines = (f"- {safe_name(name)}" for name in names[skip:])
    return _page(f"Entities of the type {type}", len(names), lines, skip)


def _search(memory: "EntityMemory", query: str) -> str:
    facts = memory.search(query[:LONGEST_ARGUMENT], limit=MOST_RESULTS)
    # A model searches for "door code" where a person would ask for it.
    asked = f"{query[:LONGEST_ARGUMENT].rstrip(' ?')}?"
    heading = "The closest matches, best first:" if facts else "Nothing matches."
    return section([heading, *leading(_quotes(memory, facts, asked), ROOM)])


def _list_dates(memory: "EntityMemory", first: str, last: str, skip: int) -> str:
    try:
        start, end = sorted(date.fromisoformat(day.strip()[:10]) for day in (first, last))
    except ValueError:
        return "Give first and last as YYYY-MM-DD, such as 2026-03-09."
    facts = memory.timeline(start, end)
    title = f"Statements about {iso_days((start, end))}"
    return _page(title, len(facts), _quotes(memory, facts[skip:]), skip)


def _page(title: str, count: int, lines: Iterable[str], skip: int) -> str:
    kept = leading(chain([f"{title}: {count}."], lines), ROOM)
    reached = skip + len(kept) - 1
    note = [f"The list is cut. Call again with skip={reached}."] if reached < count else []
    return section(kept + note)


def _describe(entity: Entity) -> str:
    others = [safe_name(alias) for alias in entity.aliases if alias != entity.name][:MOST_ALIASES]
    also = f", also called {', '.join(others)}" if others else ""
    return f"About {safe_name(entity.name)} ({entity.kind or entity.type}{also}):"


def _quotes(memory: "EntityMemory", facts: Sequence[Fact], asked: str = "") -> Iterator[str]:
    facts = facts[:MOST_LINES]
    texts = masked(memory, [fact.text for fact in facts], asked)
    for fact, text, voice in zip(facts, texts, voice_notes(memory, facts), strict=True):
        yield _quote(fact, text, voice, memory.message(fact.message_id))


def _quote(fact: Fact, text: str, voice: str, source: Message) -> str:
    who = "The assistant" if source.role == "assistant" else safe_name(source.speaker or "The user")
    line = f'- {who} said on {fact.at.date()}: "{shorten(inert(text), QUOTE_COST)}"'
    if voice:
        line += f" ({voice})"
    if fact.days:
        line += f" (date: {iso_days(fact.days)})"
    if not fact.current:
        since = f" since {fact.until.date()}" if fact.until else ""
        line += f" (former fact, no longer true{since})"
    return line
