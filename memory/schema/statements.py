"""Statements as they are stored. Fields are JSON values; lists come back as tuples.

They point at mentions by offset and hold no entity id, so a merge or an undo leaves them alone.
"""

from dataclasses import dataclass

Ref = tuple[int, ...]  # a start and an end offset in the message, or empty

UNSAID: Ref = (-1, -1)  # the owner of "the dentist": the writer, unless more is known

FACT, DENIAL, WISH = "fact", "denial", "wish"
HYPOTHETICAL, HEARSAY, QUESTION = "hypothetical", "hearsay", "question"

# Relations of a person or an organization.
ROLE, EMPLOYER, SCHOOL, TITLE = "role", "employer", "school", "title"
HOME, ORIGIN = "home", "origin"
# Relations of whatever the statement's topics name.
WHEN, WHERE, AMOUNT = "when", "where", "amount"
EVENTS = (WHEN, WHERE, AMOUNT)
# Claims about earlier statements.
STOPS = "stops"  # `word` is over or cancelled
CORRECTS = "corrects"  # `value` was meant
REPLACES = "replaces"  # `subject` takes the place of `value`

# How a claim stands to earlier ones.
STATED = ""
NEW = "new"  # it takes their place
NEXT = "next"  # it will, on the statement's date
ALSO = "also"  # it adds to them
LOOSE = "loose"  # it is only implied: "Priya from Acme"
PAST = "past"  # it held once
END = "end"  # it holds no more
UNMET = "unmet"  # it was only sought, urged or refused: "she tried to join Acme"


@dataclass(frozen=True, slots=True)
class EventClaim:
    """`subject` has `value` as its `relation`. An empty subject is whoever wrote the message."""

    relation: str
    subject: Ref = ()
    value: Ref = ()
    word: str = ""  # the role, or what stops
    change: str = STATED
    detail: str = ""  # what narrows a role: "piano" in "my piano teacher"

    @property
    def stands(self) -> bool:
        """Whether it was told as holding, then or later."""
        return self.change not in (PAST, END, UNMET)

    @property
    def revises(self) -> bool:
        """Whether it moves, stops or corrects something that was said before."""
        is_move = self.relation in EVENTS and self.change == NEW
        return is_move or self.relation in (STOPS, CORRECTS, REPLACES)


@dataclass(frozen=True, slots=True)
class Statement:
    seq: int
    start: int
    end: int
    mood: str = FACT
    claims: tuple[EventClaim, ...] = ()
    tags: tuple[str, ...] = ()  # index keys for `Library.tagged`
    lead: Ref = ()  # a subject shared with an earlier clause: "[She] sings and [lives in Oslo]"
    sentence: int = 0  # where its sentence starts
    topics: tuple[str, ...] = ()  # the stems of its nouns and main verb
    negated: bool = False  # also of a fact: "she can't fly until June"


def claim_tag(relation: str, family: str = "", own: bool = False) -> str:
    """The tag of statements with such a claim; with `own`, of those about the user."""
    return ":".join(part for part in (relation, family, "me" if own else "") if part)


def revision_tag(topic: str = "") -> str:
    """The tag of statements that move, stop or correct something, or this topic."""
    return claim_tag("revises", topic)
