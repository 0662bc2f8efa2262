"""Read a message: its names, whose words each stretch is, and what it claims."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from memory.extract.model import calibration
from memory.extract.model.calibration import calibrated
from memory.extract.model.claims import read_claims
from memory.extract.model.heads import HEADS, MESSAGE_FLAGS, VOICES
from memory.extract.model.names import read_names
from memory.extract.model.network import WEIGHTS, load_network, sigmoid, weights_version
from memory.extract.model.stretches import read_stretches, voice_chances
from memory.schema.claims import NAME, ROLE, VALUE_TYPES
from memory.schema.extractor import Name
from memory.schema.log import Entry
from memory.schema.reading import FOREIGN, SECRET, STOPS, ReadClaim, Reading, Stretch, voice_at
from memory.schema.spans import PERSON, THING

# Raise this when a change to the code alters what the same weights find.
REVISION = 4
# What is less likely than these is not worth keeping. Those who use it set higher bars.
LEAST_CLAIM, LEAST_FLAG = 0.15, 0.1
RETYPES = 0.5  # a claim this sure tells the type of the name that is its value


def reader_version() -> str:
    return f"reader-{REVISION}-{weights_version()}"


def read(entry: Entry, before: Sequence[Entry] = (), folder: Path = WEIGHTS) -> Reading:
    """`before` are the thread's last messages and replies, oldest first."""
    text, words, parts = entry.text, [], []
    claims: list[ReadClaim] = []
    opening = None
    for run in load_network(folder).passes(entry, before):
        opening = run.scores[0] if opening is None else opening
        words += [run.word(row)[1] for row in run.own]
        parts.append(run.scores[run.own, : HEADS["word_flags"].stop])
        claims += read_claims(run)
    if opening is None:
        return Reading()
    flags = sigmoid(opening[HEADS["message_flags"]])
    scores = np.concatenate(parts)
    voices = voice_chances(text, words, scores)
    found = [
        replace(name, confidence=calibrated(calibration.NAME, name.confidence, folder))
        for name in read_names(text, words, scores)
    ]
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
    starts, voiced = [word.start for word in words], []
    for claim in claims:
        voice = VOICES.index(voice_at(stretches, claim.start))
        chance = float(voices[bisect_left(starts, claim.start), voice])
        sure = calibrated(calibration.CLAIM, claim.confidence * chance, folder)
        change = calibrated(calibration.CHANGE, claim.change * chance, folder)
        if max(sure, change) > LEAST_CLAIM:
            voiced.append(replace(claim, confidence=sure, change=change))
    names = _typed([name for name in found if name.type != SECRET], voiced)
    if (opening[HEADS["foreign"]] > 0).any():
        stretches, voiced = [*stretches, Stretch(0, len(text), FOREIGN)], []
    return Reading([name for name in names if name.type != THING], stretches, voiced)


def _typed(names: list[Name], claims: Sequence[ReadClaim]) -> list[Name]:
    """Where somebody works is an organization, whatever its name looks like."""
    ends = [name.end for name in names]
    for claim in claims:
        at = bisect_right(ends, claim.start)
        type = PERSON if claim.attribute == NAME else VALUE_TYPES.get(claim.attribute)
        is_sure = claim.confidence > RETYPES and claim.stance != STOPS and not claim.echo
        if type and is_sure and at < len(names) and names[at].start < claim.end:
            # A pet or a firm may hold a role too.
            name = names[at]
            type = name.type if claim.attribute == ROLE and name.type != THING else type
            names[at] = replace(name, type=type, confidence=max(name.confidence, claim.confidence))
    return names
