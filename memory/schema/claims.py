"""The ledger's rows: what each entry asserts, and the claims that follow from all of them."""

from dataclasses import dataclass

from memory.schema.reading import Place
from memory.schema.spans import ORGANIZATION, PERSON, PLACE

NAME, ROLE, HOME, ORIGIN, EMPLOYER, SCHOOL = "name", "role", "home", "origin", "employer", "school"
JOB, AGE, BIRTHDAY, PHONE, EMAIL = "job", "age", "birthday", "phone", "email"
ALLERGY, DIET = "allergy", "diet"
ATTRIBUTES = (
    *(NAME, ROLE, HOME, ORIGIN, EMPLOYER, SCHOOL, JOB, AGE, BIRTHDAY, PHONE, EMAIL, ALLERGY, DIET),
)
# The attributes whose value is an entity, with its usual type.
VALUE_TYPES = {
    ROLE: PERSON,
    HOME: PLACE,
    ORIGIN: PLACE,
    EMPLOYER: ORGANIZATION,
    SCHOOL: ORGANIZATION,
}

READER, USER, MODEL = "reader", "user", "model"  # authors
RETRACTS = "retracts"  # the stance of a decision that a claim never held
# The stances of a change that is too unsure to state. What it bears on is then not stated either.
MAY_REPLACE, MAY_END = "may replace", "may end"
TIED = ""  # in place of an id, for a mention that waits for review


@dataclass(frozen=True, slots=True)
class Assertion:
    """One entry's word on one claim. Its ids follow the links at its places."""

    id: str
    seq: int
    start: int
    end: int
    message_id: str
    said: str  # an ISO time; of a retraction, how far back it reaches
    attribute: str
    stance: str
    subject_id: str
    value: str
    label: str = ""
    value_id: str | None = None
    subject: str = ""  # the words for somebody who has no name
    subject_at: Place = ()  # empty for the user
    value_at: Place = ()  # empty where the value is no entity
    author: str = READER
    confidence: float = 1.0
    model: str = ""  # its name, where the author is a language model


@dataclass(frozen=True, slots=True)
class StoredClaim:
    id: str
    subject_id: str
    attribute: str
    value: str
    message_id: str  # where it was last told
    first_said: str
    label: str = ""
    value_id: str | None = None
    subject: str = ""
    seq: int = 0
    start: int = 0
    end: int = 0
    last_said: str = ""
    since: str | None = None  # None where it was over when it was first told
    until: str | None = None
    ended_by: Place = ()  # the words that ended it, or showed that it never held
    held: bool = True  # false where it was denied, only supposed, doubted, corrected or retracted
    author: str = READER
    confidence: float = 1.0
