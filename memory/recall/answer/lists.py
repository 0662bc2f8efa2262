"""Answer with a list: the entities of a type, or what is on in a range of days."""

from datetime import date, timedelta

from memory.lang import wordlists
from memory.lang.stems import stem, stems_of
from memory.ledger.statements import Statements
from memory.recall.answer.question import PARTY, Question, vocabulary
from memory.recall.answer.wording import annotated, known
from memory.recall.search.terms import listed
from memory.recall.summary.marking import iso_days, series
from memory.records import Answer
from memory.schema.library import Library
from memory.schema.links import SELF
from memory.schema.profile import Profile
from memory.schema.spans import PERSON, PET, PLACE

PLACE_KINDS = ("city", "region", "country")
PLURALS = {PERSON: "people", "city": "cities", "country": "countries"}
MOST_LISTED = 50
MOST_CITED = 10
UPCOMING = timedelta(days=60)
AGENDA_LENGTH = 12
AGENDA_REACH = 100  # messages


def inventory(question: Question, statements: Statements) -> Answer | None:
    """Answer "Who have I told you about?" and "Which cities came up?"."""
    library = statements.library
    if question.days or any(party.ids != (SELF,) for party in question.parties):
        return None
    table = wordlists.load("questions")["lists"]
    nouns = {stem(type): type for type in (*library.counts(), PET)}
    nouns |= {stem(noun): type for type in table for noun in table[type].split()}
    words = [word for word in question.shape.split() if word != PARTY]
    talk = {stem(word) for word in vocabulary("talk")}
    if any(stem(x) not in {*nouns, *talk} and x not in listed("stop") for x in words):
        return None
    # "What is my name?" has no word of talking but "name" itself.
    if talk.isdisjoint(stem(word) for word in words if word not in ("name", "names")):
        return None
    types = [nouns[stem(word)] for word in words if stem(word) in nouns and word != "name"]
    parts = [_listing(type, library, question.has("counting")) for type in dict.fromkeys(types)]
    if not parts:
        return None
    seqs = [profile.last_seq for _, profiles in parts for profile in profiles[:MOST_CITED]]
    sources = tuple(heard.entry.id for heard in library.heard(seqs).values())
    return Answer(" ".join(text for text, _ in parts), bool(seqs), sources)


def _listing(type: str, library: Library, is_counted: bool) -> tuple[str, list[Profile]]:
    if type in PLACE_KINDS:
        # The gazetteer has every country, and few small towns.
        found = [x for x in library.profiles(PLACE) if (x.place_kind or "city") == type]
    else:
        own = library.profiles(PERSON) + library.profiles(PET) if type == PET else []
        found = [x for x in own or library.profiles(type) if x.listed_type == type]
    label, shown = PLURALS.get(type, f"{type}s"), found[:MOST_LISTED]
    names = series([profile.name for profile in reversed(shown)])
    if not found:
        return f"You have mentioned no {label}.", []
    if len(found) > len(shown):
        return f"{len(found)} {label}; the last {len(shown)} are {names}.", shown
    count = f" ({len(found)})" if is_counted else ""
    return f"{label.capitalize()}{count}: {names}".removesuffix(".") + ".", shown


def agenda(question: Question, statements: Statements) -> Answer | None:
    """Answer "What's on next week?" and "What did I do yesterday?"."""
    if not question.has("agenda") or not (question.days or question.has("ahead")):
        return None
    if any(party.ids != (SELF,) for party in question.parties):
        return None
    today = question.query.at.date()
    first, last = question.days or (today, today + min(UPCOMING, date.max - today))
    # "In March" is no plan for one day of it.
    longest = max((last - first) * 2, timedelta(days=16))
    found = [x for x in statements.dated(first, last, AGENDA_REACH) if x[0][1] - x[0][0] <= longest]
    if {"due", "deadlin"}.intersection(stems_of(question.shape)):
        found = [pair for pair in found if pair[1].stems & {"due", "deadlin", "by"}] or found
    if not found:
        return Answer(f"I know of nothing for {iso_days((first, last))}.", False, ())
    lines = [
        f"{iso_days(days)}: {f'{said.entry.speaker} said ' if said.entry.speaker else ''}"
        f"“{annotated(said.heard, said.parts, statements, dates=False)}”"
        + statements.matter(said).removeprefix(said.text)
        for days, said in found[:AGENDA_LENGTH]
    ]
    lines += [f"And {len(found) - len(lines)} more."] if len(found) > len(lines) else []
    return known("\n".join(lines), [said.entry.id for _, said in found[:AGENDA_LENGTH]])
