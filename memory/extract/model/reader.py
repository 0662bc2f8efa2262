"""Read a message: its names, whose words each stretch is, and what it claims."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from memory.extract.model import calibration
from memory.extract.model.calibration import Clues, load_calibration
from memory.extract.model.claims import Candidate, read_claims
from memory.extract.model.clues import ClaimClues, name_clues
from memory.extract.model.heads import HEADS, MESSAGE_FLAGS
from memory.extract.model.names import read_names
from memory.extract.model.network import WEIGHTS, load_network, sigmoid, weights_version
from memory.extract.model.pieces import text_style
from memory.extract.model.stretches import read_stretches, voice_chances
from memory.schema.claims import NAME, ROLE, VALUE_TYPES
from memory.schema.extractor import Name
from memory.schema.log import Entry
from memory.schema.reading import FOREIGN, SECRET, STOPS, ReadClaim, Reading, Stretch
from memory.schema.spans import PERSON, THING

# Raise this when a change to the code alters what the same weights find.
REVISION = 6
# What is less likely than these is not worth keeping. Those who use it set higher bars.
LEAST_CLAIM, LEAST_FLAG = 0.15, 0.1
RETYPES = 0.7  # a claim this sure tells the type of the name that is its value


def reader_version() -> str:
    return f"reader-{REVISION}-{weights_version()}"


@dataclass(frozen=True, slots=True)
class Findings:
    """What the network found, with the clues from which each confidence is worked out."""

    reading: Reading
    name_clues: Sequence[Clues] = ()
    claim_clues: Sequence[tuple[Clues, Clues]] = ()  # as a claim, and as a change


def read(entry: Entry, before: Sequence[Entry] = (), folder: Path = WEIGHTS) -> Reading:
    """`before` are the thread's last messages and replies, oldest first."""
    found, confidence = find(entry, before, folder), load_calibration(folder).confidence
    names = [
        replace(name, confidence=confidence(calibration.NAME, clues))
        for name, clues in zip(found.reading.names, found.name_clues, strict=True)
    ]
    claims = []
    for claim, (as_claim, as_change) in zip(found.reading.claims, found.claim_clues, strict=True):
        sure = confidence(calibration.CLAIM, as_claim)
        change = confidence(calibration.CHANGE, as_change)
        if max(sure, change) > LEAST_CLAIM:
            claims.append(replace(claim, confidence=sure, change=change))
    names = [name for name in _typed(names, claims) if name.type != THING]
    return Reading(names, found.reading.stretches, claims)


def find(entry: Entry, before: Sequence[Entry], folder: Path) -> Findings:
    text, words, parts = entry.text, [], []
    candidates: list[Candidate] = []
    opening = None
    for run in load_network(folder).passes(entry, before):
        opening = run.scores[0] if opening is None else opening
        words += [run.word(row)[1] for row in run.own]
        parts.append(run.scores[run.own, : HEADS["word_flags"].stop])
        candidates += read_claims(run)
    if opening is None:
        return Findings(Reading())
    flags = sigmoid(opening[HEADS["message_flags"]])
    scores = np.concatenate(parts)
    voices = voice_chances(text, words, scores)
    found = list(read_names(text, words, scores))
    stretches = [
        *read_stretches(text, words, scores, voices),
        *(
            Stretch(n.start, n.end, SECRET, round(n.confidence, 3))
            for n in found
            if n.type == SECRET
        ),
        *(
            Stretch(0, len(text), flag, round(chance, 3))
            for flag, chance in zip(MESSAGE_FLAGS, flags.tolist(), strict=True)
            if chance > LEAST_FLAG
        ),
    ]
    if opening[HEADS["foreign"].start] > 0:
        stretches, candidates = [*stretches, Stretch(0, len(text), FOREIGN)], []
    names = [name for name in found if name.type != SECRET]
    reading = Reading(names, stretches, [candidate.claim for candidate in candidates])
    clues, style = ClaimClues(entry, words, voices, reading), text_style(words)
    word_at = {word.start: word for word in words}
    of_names = [name_clues(text, name, word_at[name.start], style) for name in names]
    return Findings(reading, of_names, [*map(clues.of, candidates)])


def _typed(names: list[Name], claims: Sequence[ReadClaim]) -> list[Name]:
    """Where somebody works is an organization, whatever its name looks like."""
    ends = [name.end for name in names]
    for claim in claims:
        at = bisect_right(ends, claim.start)
        type = PERSON if claim.attribute == NAME else VALUE_TYPES.get(claim.attribute)
        is_sure = claim.confidence > RETYPES and claim.stance != STOPS and not claim.echo
        if type and is_sure and at < len(names) and names[at].start < claim.end:
            name = names[at]
            type = name.type if claim.attribute == ROLE else type  # a pet or a firm may hold one
            names[at] = replace(name, type=type, confidence=max(name.confidence, claim.confidence))
    return names
