"""What is known about one entity. Fields are JSON values; lists come back as tuples."""

from dataclasses import dataclass

from memory.schema.spans import ENOUGH, PERSON, PET

# A role: its word, its owner's id (None for "the dentist"), the words that tell its holders
# apart, "former", "new" or "", and the position in the log at which it was last stated.
Held = tuple[str, str | None, tuple[str, ...], str, int]


@dataclass(frozen=True, slots=True)
class Profile:
    id: str
    type: str
    name: str = ""  # the fullest form; empty for a role that was never named
    forms: tuple[str, ...] = ()  # each distinct name form as typed, without its title
    mentions: int = 0
    last_seq: int = 0
    place_kind: str | None = None  # "city", "region" or "country"
    days: tuple[str, str] | None = None  # of a date, in ISO form

    since: tuple[int, int] = (0, 0)  # the first mention's position in the log and its offset
    renamed: bool = False  # the user chose the name
    speaker: str = ""  # the name under which this person writes in a group chat
    titles: tuple[str, ...] = ()  # normalised
    gender: str = ""  # as stated by a title or a role
    pronoun: str = ""  # the gender of the pronouns that clearly stood for this person
    roles: tuple[Held, ...] = ()
    hints: tuple[str, ...] = ()  # roles that it may hold: "vet" after "Lena is a vet"
    regions: tuple[str, ...] = ()  # of a city: "Portland, Maine"
    origins: tuple[str, ...] = ()  # of a person: "Priya from yoga"
    context: tuple[str, ...] = ()  # words that stood near it, the latest last
    pet: bool = False
    evidence: int = ENOUGH  # that it is a name in the user's real life
    dismissed: bool = False  # the user said that it is no name

    @property
    def is_listed(self) -> bool:
        return bool(self.name) and self.evidence >= ENOUGH and not self.dismissed

    @property
    def listed_type(self) -> str:
        return PET if self.pet and self.type == PERSON else self.type
