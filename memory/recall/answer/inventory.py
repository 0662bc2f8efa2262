"""Answer with a list: the entities of a type, or what is on in a range of days."""

from datetime import timedelta

from memory.facts.ledger import Ledger
from memory.facts.roles import is_pet
from memory.lang.stems import stem, stems_of
from memory.recall.answer import wording
from memory.recall.answer.question import COUNT, DATE, NAME, THING, YES_NO, Question
from memory.recall.answer.vocabulary import stems
from memory.recall.summary.marking import series
from memory.records import Answer
from memory.schema.profile import Profile
from memory.schema.spans import NAMED_TYPES, ORGANIZATION, PERSON, PLACE

PLURALS = {PERSON: "people", "city": "cities", "country": "countries"}
SEARCHED = 2000  # entities, for those of one kind or name
UPCOMING = timedelta(days=60)
AGENDA_LENGTH = 12
AGENDA_REACH = 100
CITED = 10


def inventory(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "Who have I told you about?" and "Which cities came up?"."""
    counts = ledger.library.counts()
    custom = {stem(type): type for type in counts if type not in (*NAMED_TYPES, DATE)}
    kinds = (PERSON, PLACE, "city", "region", "country", "general_organization")
    rest = [term for term in question.content("talk", *kinds) if term.stems[0] not in custom]
    if question.days or question.asked or rest or (question.focus and question.focus.role):
        return None
    is_talk = any(stem(word.shape) in stems("talk") for word in question.phrase.words)
    if not (is_talk or (question.many and question.focus)):
        return None
    if question.names and not (
        question.many
        and question.has(
            "(all|which|what|list) ~3 (companies|people|places|firms|organi[sz]ations) "
        )
    ):
        return None
    types = _types(question, custom)
    if (
        not types
        and question.wants == THING
        and not question.focus
        and question.has("(you|we|came|mentioned|summari[sz]e|recap) ")
    ):
        types = list(counts)
    if not types:
        return None
    parts = [_listing(question, type, counts.get(type, 0), ledger) for type in types]
    if not any(profiles for _, profiles in parts):
        return Answer(" ".join(text for text, _ in parts), False, ())
    cited = [profile.last_seq for _, profiles in parts for profile in profiles[:CITED]]
    return wording.known(" ".join(text for text, _ in parts), ledger.shelf.read(cited))


def _types(question: Question, custom: dict[str, str]) -> list[str]:
    found = [question.wants] if question.wants in (*NAMED_TYPES, DATE) else []
    if question.wants == ORGANIZATION and question.focus and not question.focus.is_optional:
        return []
    for word in question.phrase.words:
        key = stem(word.shape)
        if key in custom:
            found.append(custom[key])
        elif key in stems("general_organization"):
            found.append(ORGANIZATION)
        elif any(key in stems(kind) for kind in (PLACE, "city", "region", "country")):
            found.append(PLACE)
        elif word.shape in ("people", "everyone", "everybody", "anyone", "anybody", "names", "who"):
            found.append(PERSON)
    return list(dict.fromkeys(found)) or ([PERSON] if question.wants == NAME else [])


def _listing(
    question: Question, type: str, total: int, ledger: Ledger
) -> tuple[str, list[Profile]]:
    asked = {stem(word.shape) for word in question.phrase.words}
    kinds = [
        kind for kind in ("city", "region", "country") if type == PLACE and asked & stems(kind)
    ]
    words = {key for term in question.names for key in term.stems}
    profiles = ledger.library.profiles(type, SEARCHED if kinds or words else wording.MOST_LISTED)
    pets = [x for x in profiles if any(is_pet(role[0]) for role in x.roles)]
    profiles, total = [x for x in profiles if x not in pets], total - len(pets)
    if kinds or words:
        profiles = [x for x in profiles if _is_of_kind(x, kinds) and words <= set(stems_of(x.name))]
        total = len(profiles)
    label = " and ".join(PLURALS.get(word, word + "s") for word in kinds or [type])
    if not profiles:
        return f"You have mentioned no {label}.", []
    shown = profiles[: wording.MOST_LISTED]
    names = [profile.name for profile in reversed(shown)]
    if total > len(shown):
        return f"{total} {label}; the last {len(shown)} are {series(names)}.", shown
    heading = f"{label.capitalize()} ({total})" if question.wants == COUNT else label.capitalize()
    return wording.sentence(f"{heading}: {series(names)}"), shown


def _is_of_kind(profile: Profile, kinds: list[str]) -> bool:
    if profile.place_kind or not kinds:
        return not kinds or profile.place_kind in kinds
    # The gazetteer has every country, and few small towns.
    return "city" in kinds and stems("venue").isdisjoint(stems_of(profile.name))


def agenda(question: Question, ledger: Ledger) -> Answer | None:
    """Answer "What's on next week?" and "What did I do yesterday?"."""
    if (
        question.wants not in (THING, YES_NO)
        or question.names
        or question.content("calendar", "talk", "light")
    ):
        return None
    if question.focus and question.focus.stems[0] not in stems("calendar"):
        return None
    is_about_plans = any(stem(word.shape) in stems("calendar") for word in question.phrase.words)
    if not question.days and not (is_about_plans and not question.has("(came|mentioned) ")):
        return None
    first, last = question.days or (
        question.today,
        question.today + min(UPCOMING, question.today.max - question.today),
    )
    found = ledger.dated(first, last, AGENDA_REACH)
    # "In March" is no plan for one day of it.
    close = [
        pair
        for pair in found
        if pair[0][1] - pair[0][0] <= max((last - first) * 2, timedelta(days=16))
    ]
    if question.has("(due|deadline|deadlines) "):
        close = [pair for pair in close if pair[1].stems & {"due", "deadlin", "by"}] or close
    if not close:
        days = str(first) if first == last else f"{first} to {last}"
        return Answer(f"I know of nothing for {days}.", False, ())
    statements = [said for _, said in close[:AGENDA_LENGTH]]
    lines = [
        wording.quote(said, ledger.library) + ledger.matter(said).removeprefix(said.text)
        for said in statements
    ]
    more = [f"And {len(close) - len(lines)} more."] if len(close) > len(lines) else []
    return wording.known("\n".join(lines + more), statements)
