"""The summary that goes into the system prompt: the budget, filled by what the turn asks."""

from collections.abc import Sequence

from memory.ledger.statements import Statements
from memory.recall.search.index import Hit, SearchIndex
from memory.recall.search.terms import listed, terms
from memory.recall.secrets import Secrets
from memory.recall.summary.budget import QUARTERS, cost, leading, lines_cost, shorten
from memory.recall.summary.excerpts import is_own
from memory.recall.summary.lists import EntityLists, read_list_question
from memory.recall.summary.marking import FRAME_COST, inert, safe_name, section, weekday
from memory.recall.summary.profile import UserProfile, read_profile
from memory.recall.summary.quotes import Quotes
from memory.recall.summary.subjects import read_subjects
from memory.records import Context, Fact
from memory.schema.library import Heard, Library, Query
from memory.schema.log import Entry
from memory.schema.spans import DATE

EMPTY = "Nothing is remembered yet."
BEHIND = "Memory is behind. These messages are not processed yet:"
SHORTEST_PENDING = 80
SHORTEST_QUOTE = 24
LAST_SAID = 2  # sentences that are quoted whatever the turn asks
CLOSE_TO_BEST = 5.0
MOST_LISTED = 12  # entities of a list question whose messages are favoured
MOST_PRECAUTIONS = 8
MOST_SECRETS = 40  # the last messages whose secrets are masked where they are repeated

# The most that each part may take of the room that is left when its turn comes.
PENDING_SHARE = 0.6
PLAIN_LIST_SHARE = 1.0
LIST_SHARE = 0.2
SUBJECTS_SHARE = 0.15
BEST_SHARE = 0.7
PRECAUTIONS_SHARE = 0.3
ALL_NAMES_SHARE = 0.7
INDEX_SHARE = 0.15
LAST_SAID_SHARE = 0.1


def build_context(
    query: Query, library: Library, index: SearchIndex, budget: int, pending: Sequence[Entry]
) -> Context:
    today = f"Today is {weekday(query.at)}, {query.at.date()}."
    room = budget * QUARTERS - cost(today) - 1 - FRAME_COST
    if room < cost(EMPTY) + 1:
        return Context(today if cost(today) <= budget * QUARTERS else "", ())
    statements = Statements(library, query.at)
    secrets = Secrets(library, enabled=index.settings.mask_secrets, reach=MOST_SECRETS)
    profile = read_profile(statements, secrets, budget)
    room -= lines_cost(profile.lines)

    secrets = secrets.for_turn(query.text)
    behind, behind_ids = _pending(pending, secrets, int(room * PENDING_SHARE))
    quotes = Quotes(statements, secrets, shown=profile.quoted)
    lines = _recalled(query, statements, index, profile, quotes, secrets, room - lines_cost(behind))
    if not (lines or profile.lines or pending or index.latest(library, 1) or library.counts()):
        lines = [EMPTY]
    ids = [quote.entry.id for quote in (*quotes.chosen(), *profile.quoted)]
    text = "\n".join([*profile.lines, today, section([*lines, *behind])])
    return Context(text, tuple(dict.fromkeys([*ids, *behind_ids])))


def _recalled(
    query: Query,
    statements: Statements,
    index: SearchIndex,
    profile: UserProfile,
    quotes: Quotes,
    secrets: Secrets,
    room: int,
) -> list[str]:
    library = statements.library
    subjects = read_subjects(query, library, statements.ledger)
    lists = EntityLists(library, secrets, subjects.close)
    doubts = leading(subjects.doubts, room)
    room -= lines_cost(doubts)

    asked = read_list_question(query, lists.counts)
    share = PLAIN_LIST_SHARE if asked.plain else LIST_SHARE
    room -= lists.add_some(asked.types, int(room * share))

    stated = (secrets.mask(line) for line in subjects.lines if line not in profile.lines)
    about = leading(stated, int(room * SUBJECTS_SHARE))
    room -= lines_cost(about)
    limit = room // SHORTEST_QUOTE
    related = [*subjects.neighbours, *lists.members(asked.types, MOST_LISTED)]
    # A small model that is shown an old question answers that one.
    hits = [hit for hit in index.search(query, library, limit, related, True) if not hit.idle]
    best = [hit for hit in hits if hit.score >= hits[0].score - CLOSE_TO_BEST]
    room -= quotes.add(best, int(room * BEST_SHARE))
    room -= quotes.add(_precautions(library, index), int(room * PRECAUTIONS_SHARE))

    named = [type for type in lists.counts if type != DATE]
    room -= lists.add_all(named, int(room * ALL_NAMES_SHARE))
    room -= lists.add_some(named, int(room * INDEX_SHARE))
    room -= quotes.add(index.latest(library, LAST_SAID), int(room * LAST_SAID_SHARE))
    room -= quotes.add(hits, room)

    room -= lists.add_some(named, room)
    room -= quotes.add(index.latest(library, room // SHORTEST_QUOTE), room)
    lists.add_some(list(lists.counts), room)
    return [*lists.lines(), *about, *quotes.lines(), *doubts]


def _precautions(library: Library, index: SearchIndex) -> list[Hit]:
    """An allergy that the reader missed is too costly to leave to the search."""
    wanted = {term for word in listed("precautions") for term in terms(word)}
    hits = index.holding(library, wanted, MOST_PRECAUTIONS)
    heard = library.heard([hit.seq for hit in hits])
    return [x for x in hits if x.seq in heard and is_own(heard[x.seq], x.start, x.end)]


def _pending(pending: Sequence[Entry], secrets: Secrets, room: int) -> tuple[list[str], list[str]]:
    """The lines and ids of the last unprocessed messages; a long one takes half of what is left."""
    waiting = [entry for entry in pending if entry.text.strip()]
    room -= cost(BEHIND) + 1
    if not waiting or room < 0:
        return [], []
    note = "- Earlier ones are left out."
    room -= cost(note) + 1
    lines: list[str] = []
    ids: list[str] = []
    for left, entry in reversed(list(enumerate(waiting))):
        speaker = f"{safe_name(entry.speaker)}: " if entry.speaker else ""
        own = (max(room // 2, min(room, SHORTEST_PENDING)) if left else room) - cost(speaker)
        most = own - len('- ""\n')
        text = inert(secrets.mask(entry.text.strip(), end=2 * own))
        if cost(text) > most and most < SHORTEST_PENDING // 2:
            lines += [note] if ids else []
            break
        lines.append(f'- {speaker}"{shorten(text, most)}"')
        ids.append(entry.id)
        room -= cost(lines[-1]) + 1
    return [BEHIND, *lines[::-1]], ids[::-1]


def search_facts(query: Query, library: Library, index: SearchIndex, limit: int) -> list[Fact]:
    hits = index.search(query, library, limit)
    heard, ledger = library.heard([hit.seq for hit in hits]), Statements(library, query.at)
    return [_fact(hit, heard[hit.seq], ledger) for hit in hits if hit.seq in heard]


def _fact(hit: Hit, heard: Heard, ledger: Statements) -> Fact:
    """The sentence as a fact, which is former once any of its statements is."""
    entry, retired = heard.entry, ledger.retired(heard)
    inside = (s for s in heard.statements if s.start < hit.end and hit.start < s.end)
    until = min((retired[s.start] for s in inside if s.start in retired), default=None)
    dates = (x.span.days for x in heard.links if hit.start <= x.span.start < hit.end)
    days = next(filter(None, dates), None)
    return Fact(entry.text[hit.start : hit.end], entry.id, until is None, entry.at, until, days)
