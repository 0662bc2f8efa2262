"""What tells how far a finding can be trusted. Each clue has a weight in calibration.json."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import log

from memory.extract.model.calibration import Clues, log_odds
from memory.extract.model.claims import Candidate
from memory.extract.model.heads import VOICES
from memory.extract.model.network import Scores
from memory.extract.model.pieces import Feature, Word
from memory.lang import roles
from memory.lang.sentences import ends_inside_quotes
from memory.schema import reading as r
from memory.schema.claims import ROLE, VALUE_TYPES
from memory.schema.extractor import Name
from memory.schema.log import Entry
from memory.schema.spans import PERSON

LEAST = 0.02  # a floor for chances whose logarithm is taken
NEARBY = 30  # words
LEAD_IN = 400  # characters
_FICTION, _OTHER = VOICES.index(r.FICTION), VOICES.index(r.OTHER)


def name_clues(text: str, name: Name, first: Word, style: Feature) -> Clues:
    is_lower = text[name.start].islower()
    return {
        "odds": log_odds(name.confidence),
        name.type: 1,
        "a given name": name.type == PERSON and first.is_given_name,
        "lower case": is_lower,
        "lower case among capitals": is_lower and style == Feature.TEXT_MIXED,
        "several words": " " in text[name.start : name.end],
        "opens the message": name.start == 0,
    }


class ClaimClues:
    """For one message. `voices` holds each word's chance of each voice."""

    def __init__(
        self, entry: Entry, words: Sequence[Word], voices: Scores, reading: r.Reading
    ) -> None:
        self._entry, self._voices, self._reading = entry, voices, reading
        self._starts = [word.start for word in words]
        self._name_ends = [name.end for name in reading.names]

    def of(self, candidate: Candidate) -> tuple[Clues, Clues]:
        """For the claim as it is read, and for its being a change."""
        claim, stretches = candidate.claim, self._reading.stretches
        at, voice = bisect_left(self._starts, claim.start), r.voice_at(stretches, claim.start)
        voiced = float(self._voices[at, VOICES.index(voice)])
        nearby = self._voices[max(0, at - NEARBY) : at + NEARBY]
        is_authors = voice == r.OTHER and not claim.subject
        author = r.author_at(stretches, claim.start) if is_authors else None
        chances = {**candidate.chances, "voice": voiced}
        chances["author"] = author.confidence if author else 1
        shared = {
            **{f"log {part}": log(max(chance, LEAST)) for part, chance in chances.items()},
            claim.attribute: 1,
            claim.stance: 1,
            "in another's words": voice == r.OTHER,
            "of their author": is_authors,
            "of a third party": bool(claim.subject),
            "looks back": any(p and p[0] != self._entry.seq for p in (claim.subject, claim.label)),
            "fiction nearby": log_odds(float(nearby[:, _FICTION].max())),
            **(self._framing(claim, nearby) if voice == r.OWN else {}),
            "log length": log(len(nearby)),
            **self._value(claim),
        }
        return (
            {**shared, "odds": log_odds(claim.confidence * voiced)},
            {**shared, "odds": log_odds(claim.change * voiced)},
        )

    def _framing(self, claim: r.ReadClaim, nearby: Scores) -> Clues:
        """Signs that words which were read as the writer's own are somebody else's."""
        before = self._entry.text[max(0, claim.start - LEAD_IN) : claim.start]
        return {
            "another nearby": -log(1 - min(float(nearby[:, _OTHER].max()), 1 - LEAST)),
            "opens a play": any(
                x.kind == r.OPENS_PLAY and x.confidence > 0.5 for x in self._reading.stretches
            ),
            "after a lead-in": ": " in before or "\n" in before,
            "in quotation marks": ends_inside_quotes(before),
        }

    def _value(self, claim: r.ReadClaim) -> Clues:
        if claim.attribute not in VALUE_TYPES or claim.stance == r.STOPS or claim.echo:
            return {}
        at = bisect_right(self._name_ends, claim.start)
        name = next((x for x in self._reading.names[at : at + 1] if x.start < claim.end), None)
        if name is None:
            return {"no name": 1}
        seq, start, end = claim.label or (None, 0, 0)
        label = self._entry.text[start:end].lower().split() if seq == self._entry.seq else []
        return {
            "log name": log(max(name.confidence, LEAST)),
            "other type": claim.attribute != ROLE and name.type != VALUE_TYPES[claim.attribute],
            "rare role": bool(label) and roles.role_of(roles.singular(label[-1])) is None,
        }
