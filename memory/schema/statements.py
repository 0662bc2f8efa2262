"""Statements as they are stored. Fields are JSON values; lists come back as tuples.

They point at mentions by offset and hold no entity id, so a merge or an undo leaves them alone.
"""

from dataclasses import dataclass

Ref = tuple[int, ...]  # a start and an end offset in the message, or empty

FACT, DENIAL, WISH = "fact", "denial", "wish"
HYPOTHETICAL, HEARSAY, QUESTION = "hypothetical", "hearsay", "question"

# What a statement says of its matter.
WHEN, WHERE, AMOUNT = "when", "where", "amount"  # a clock time with no day is an amount
REPEATS = "repeats"
NAMED = "named"  # a name that is given only to put another right
CANCELS = "cancels"
# What it says of a person.
DOES, OWNS = "does", "owns"

# How a value stands to earlier ones.
STATED = ""
NEW = "new"  # it takes their place
CORRECTED = "corrected"  # it does, and they never held
PAST = "past"  # it is the one that ends
START, FINISH = "start", "finish"  # the date from or until which the rest of the statement holds

FUTURE = "future"  # a tense, as PAST is
DEBT = "owe"  # the topic of lending, owing and paying back

# Index keys for `Library.tagged`. `tag` narrows one to a stem.
TOPIC = "topic"
REVISES = "revises"  # it plainly moves, ends or corrects something
HINTS = "hints"  # it may
REVISES_LAST, HINTS_LAST = "revises-last", "hints-last"  # likewise, what was said just before


@dataclass(frozen=True, slots=True)
class EventClaim:
    relation: str
    value: Ref = ()
    word: str = ""  # an amount's unit, the stem of what is done or owned, or an RFC 5545 rule
    change: str = STATED
    # Only format 1 filled these.
    subject: Ref = ()
    detail: str = ""

    @property
    def stands(self) -> bool:
        return self.change in (STATED, NEW, CORRECTED, START)

    @property
    def revises(self) -> bool:
        is_end = self.relation in (DOES, OWNS) and self.change == PAST
        return is_end or self.relation == CANCELS or self.change in (NEW, CORRECTED)


@dataclass(frozen=True, slots=True)
class Statement:
    seq: int
    start: int
    end: int
    mood: str = FACT  # another's words are hearsay, and fiction and code hypothetical
    claims: tuple[EventClaim, ...] = ()
    tags: tuple[str, ...] = ()
    lead: Ref = ()  # a subject shared with an earlier clause: "[She] sings and [lives in Oslo]"
    sentence: int = 0  # where its sentence starts
    topics: tuple[str, ...] = ()  # the stems of its nouns, and of what it says that they are
    negated: bool = False  # also of a fact: "she can't fly until June"
    # In "Theo's dentist appointment with Dr. Osei is on Friday":
    matter: Ref = ()  # "dentist appointment with Dr. Osei"
    head: tuple[str, ...] = ()  # the stems of "dentist appointment"
    owner: Ref = ()  # "Theo"
    verb: str = ""  # the stem of its main verb, unless that says little
    tense: str = ""  # PAST, FUTURE, or empty for the present


def tag(key: str, stem: str) -> str:
    return f"{key}:{stem}"
