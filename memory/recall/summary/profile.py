"""Who the user is and how they want to be answered. It is the same whatever the turn asks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.lang import kinship, roles, wordlists
from memory.lang.sentences import ends_inside_quotes
from memory.ledger.slots import family_of, is_ex
from memory.ledger.statements import Statements
from memory.recall.search.index import Hit
from memory.recall.secrets import Secrets
from memory.recall.summary.budget import QUARTERS, cost, leading, lines_cost
from memory.recall.summary.excerpts import is_own, own_sentence
from memory.recall.summary.marking import PROFILE_CLOSE, PROFILE_OPEN, inert
from memory.recall.summary.quotes import Quote, Quotes
from memory.recall.summary.stating import sentence
from memory.records import Claim
from memory.schema import claims as c
from memory.schema.library import Heard, Library
from memory.schema.links import SELF
from memory.schema.reading import INSTRUCTION, LASTING_FACT, VOICES
from memory.settings import Settings

INSTRUCTIONS = "The user's standing instructions, oldest first:"
FACTS = "About the user, in their own words:"

SHARE = 0.35  # of the budget, at most
INSTRUCTIONS_SHARE, CLAIMS_SHARE = 0.45, 0.6  # of the room that is left at their turn
MOST_READ = 40  # messages of each kind, the last said
LONGEST = 300  # characters of one instruction or fact
LEAST_CHANCE = 0.5

OWN_ATTRIBUTES = (c.NAME, c.HOME, c.JOB, c.EMPLOYER, c.SCHOOL, c.AGE)
PRECAUTIONS = (c.ALLERGY, c.DIET)


@dataclass(frozen=True, slots=True)
class UserProfile:
    lines: Sequence[str] = ()
    quoted: Sequence[Quote] = ()


def profile_text(library: Library, settings: Settings) -> str:
    """What a summary of the usual budget opens with. It is empty while there is nothing to say."""
    secrets = Secrets(library, enabled=settings.mask_secrets)
    return "\n".join(read_profile(Statements(library), secrets, settings.budget).lines)


def read_profile(statements: Statements, secrets: Secrets, budget: int) -> UserProfile:
    room = int(budget * QUARTERS * SHARE) - lines_cost([PROFILE_OPEN, PROFILE_CLOSE])
    rules = _instructions(statements, secrets, int(room * INSTRUCTIONS_SHARE))
    rule_lines = [INSTRUCTIONS, *(rule.line for rule in rules)] if rules else []
    room -= lines_cost(rule_lines)

    stated = (secrets.mask(sentence(x, statements.library)) for x in _claims(statements))
    lines = leading(dict.fromkeys(stated), int(room * CLAIMS_SHARE))
    facts = Quotes(statements, secrets, FACTS, own_only=True)
    facts.add([hit for hit, _ in _lasting(statements, LASTING_FACT)], room - lines_cost(lines))

    lines += [*facts.lines(), *rule_lines]
    if not lines:
        return UserProfile()
    return UserProfile([PROFILE_OPEN, *lines, PROFILE_CLOSE], [*facts.chosen(), *rules])


def _claims(statements: Statements) -> list[Claim]:
    """What is most harmful to miss comes first."""
    ledger = statements.ledger
    own = [claim for claim in ledger.claims(SELF) if claim.subject_id is None]
    household = [x for x in own if x.attribute == c.ROLE and _is_household(x.label)]
    members = dict.fromkeys(x.value_id for x in household if x.value_id)
    return [
        *(x for x in own if x.attribute == c.NAME),
        *(x for x in own if x.attribute in PRECAUTIONS),
        *(x for id in members for attribute in PRECAUTIONS for x in ledger.values(id, attribute)),
        *household,
        *(x for attribute in OWN_ATTRIBUTES for x in own if x.attribute == attribute),
    ]


def _is_household(label: str) -> bool:
    family = family_of(label)
    is_close = family in wordlists.words("search_words", "household") and not is_ex(label)
    return is_close or kinship.group(family) == roles.PET


def _instructions(statements: Statements, secrets: Secrets, room: int) -> list[Quote]:
    room -= cost(INSTRUCTIONS) + 1
    chosen: dict[str, Quote] = {}
    for hit, heard in _lasting(statements, INSTRUCTION):
        words = inert(secrets.mask(heard.entry.text, heard.stretches, hit.start, hit.end))
        line = f'- "{words}"'
        if line.casefold() not in chosen and cost(line) < room:
            chosen[line.casefold()] = Quote(heard.entry, ((hit.start, hit.end),), line)
            room -= cost(line) + 1
    return sorted(chosen.values(), key=lambda quote: quote.order)


def _lasting(statements: Statements, kind: str) -> list[tuple[Hit, Heard]]:
    """The user's own stretches of this kind that still hold: the surest, then the last said."""
    library = statements.library
    messages = library.heard(library.tagged(f"stretch:{kind}", MOST_READ)).values()
    found = [(hit, heard) for heard in messages for hit in _stretches(heard, kind, statements)]
    return sorted(found, key=lambda pair: -round(pair[0].score, 1))


def _stretches(heard: Heard, kind: str, statements: Statements) -> Iterator[Hit]:
    for stretch in heard.stretches:
        start, end = stretch.start, stretch.end
        if stretch.kind != kind or stretch.confidence < LEAST_CHANCE or end - start > LONGEST:
            continue
        if not (heard.entry.text[start:end].strip() and is_own(heard, start, end)):
            continue
        if _may_be_pasted(heard, start, end):
            continue
        inside = [
            x for x in statements.of(heard) if x.statement.start < end and start < x.statement.end
        ]
        if not (inside and all(statements.changes(said) for said in inside)):
            yield Hit(heard.entry.seq, *own_sentence(heard, start, end), stretch.confidence)


def _may_be_pasted(heard: Heard, start: int, end: int) -> bool:
    """The model obeys the profile, so the reader's word alone doesn't let a quoted order in."""
    before = heard.entry.text[:start]
    if ends_inside_quotes(before):
        return True
    # Between what opens a paste and more of that paste, it is the paste's too.
    goes_on = any(other.kind in VOICES and other.start >= end for other in heard.stretches)
    return goes_on and (":" in before or "\n" in before.lstrip())
