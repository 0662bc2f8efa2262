"""What the models made of a message. It holds offsets and no words, so forgetting can't miss it."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.schema.extractor import Name

Place = tuple[int, ...]  # a position in the log, a start and an end; or empty

# Whose words a stretch is. All other text is its writer's own.
OWN, OTHER, FICTION, DATA = "own", "other", "fiction", "data"
VOICES = (OTHER, FICTION, DATA)
AUTHOR = "author"  # the name or role of whoever wrote another's stretch
INSTRUCTION, LASTING_FACT = "instruction", "fact"  # they should shape later answers
SECRET = "secret"
# These span the whole message.
REVISES = "revises"  # it changes, corrects or cancels something said before
OPENS_PLAY, ENDS_PLAY = "opens_play", "ends_play"
IN_PLAY = "in_play"  # a role-play is going on after it
FOREIGN = "foreign"  # it is not English

# How a claim is made.
HOLDS, NEW, CORRECTS, PAST = "holds", "new", "corrects", "past"
STOPS = "stops"  # whatever held has ended; no value is named
DENIED, SUPPOSED = "denied", "supposed"


@dataclass(frozen=True, slots=True)
class Stretch:
    start: int
    end: int
    kind: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class ReadClaim:
    start: int  # of the words that make it: its value, or a bare "yes"
    end: int
    attribute: str
    stance: str
    confidence: float
    subject: Place = ()  # empty for whoever wrote those words
    label: Place = ()  # the word for a role
    implied: str = ""  # the role, where no word says it
    echo: Place = ()  # the value, where an earlier message holds it
    change: float = 0.0  # the chance that it changes or ends what held
    model: str = ""  # the name of the language model that found it, if the reader did not


@dataclass(frozen=True, slots=True)
class Reading:
    names: Sequence[Name] = ()
    stretches: Sequence[Stretch] = ()
    claims: Sequence[ReadClaim] = ()

    @property
    def is_foreign(self) -> bool:
        return any(stretch.kind == FOREIGN for stretch in self.stretches)


def voice_at(stretches: Sequence[Stretch], at: int) -> str:
    own = (s.kind for s in stretches if s.kind in VOICES and s.start <= at < s.end)
    return next(own, OWN)


def author_at(stretches: Sequence[Stretch], at: int) -> Stretch | None:
    """Where the message names the author of the other person's words at this offset."""
    words = next((s for s in stretches if s.kind == OTHER and s.start <= at < s.end), None)
    if words is None:
        return None
    others = [s for s in stretches if s.kind == OTHER and s is not words]
    # A name that is nearer to, or inside, another stretch is that one's author.
    authors = [
        author
        for author in stretches
        if author.kind == AUTHOR and all(_gap(author, words) <= _gap(author, s) for s in others)
    ]
    return max(authors, key=lambda author: (author.confidence, author.start), default=None)


def _gap(author: Stretch, words: Stretch) -> int:
    """An author is more often named before their words than after."""
    return max(0, words.start - author.end, 4 * (author.start - words.end + 1))
