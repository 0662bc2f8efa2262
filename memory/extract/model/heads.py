"""What the model's outputs mean. Training uses this code too, so the two cannot drift."""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

NAME_TYPES = ("person", "place", "organization", "thing", "pet", "secret")
NAME_LABELS = ("O", *(f"{edge}-{type}" for type in NAME_TYPES for edge in "BI"))
VOICES = ("own", "other", "fiction", "data")
LASTING = ("", "instruction", "fact")
ATTRIBUTES = (
    *("", "name", "role", "home", "origin", "employer", "school", "job", "age", "birthday"),
    *("phone", "email", "allergy", "diet"),
)
# training/LABELS.md writes these as the signs = + ! x 0 - ?
STANCES = ("holds", "new", "corrects", "past", "stops", "denied", "supposed")
# What a claim leaves unsaid: the word for its role, or with ECHO its value, as a bare "yes" does.
ECHO = "echo"
IMPLIED = (
    *("", ECHO, "boss", "landlord", "spouse", "partner", "colleague", "friend", "neighbour"),
    *("roommate", "doctor", "teacher", "client", "child"),
)
# A word "continues" the value of the one before; a "possessive" is a name with a bare s on it.
WORD_FLAGS = ("continues", "role_word", "author", "possessive")
MESSAGE_FLAGS = ("revises", "opens_play", "ends_play")  # read at a window's first piece

# A value points at its subject and its label. A pointer's score for a piece is a dot product,
# plus a score for how far away that piece is. The window's first piece stands for its writer.
POINTERS = ("subject", "label")
POINTER_WIDTH, NEAR = 48, 10
WRITER, EARLIER = 2 * NEAR + 1, 2 * NEAR + 2
DISTANCES = EARLIER + 2

_WIDTHS = {
    "names": len(NAME_LABELS),
    "voice": len(VOICES),
    "lasting": len(LASTING),
    "attribute": len(ATTRIBUTES),
    "stance": len(STANCES),
    "implied": len(IMPLIED),
    "word_flags": len(WORD_FLAGS),
    "message_flags": len(MESSAGE_FLAGS),
    **{f"{pointer}_{part}": POINTER_WIDTH for pointer in POINTERS for part in ("query", "key")},
    **{f"{pointer}_distance": DISTANCES for pointer in POINTERS},
    "foreign": 1,  # the writer's own words are not English; read at a window's first piece
}
OUTPUTS = sum(_WIDTHS.values())
HEADS = {
    name: slice(end - width, end)
    for (name, width), end in zip(_WIDTHS.items(), accumulate(_WIDTHS.values()), strict=True)
}


def distances(relations: NDArray[np.int64], at: int) -> NDArray[np.int64]:
    """The distance class of each piece from the piece `at`, given that piece's relations."""
    near = np.clip(np.arange(len(relations)) - at, -NEAR, NEAR) + NEAR
    classes = np.where(relations == 0, near, EARLIER + (relations > 2))
    classes[np.argmin(relations)] = WRITER
    return classes
