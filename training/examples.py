"""Turn labelled conversations into the network's inputs and targets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from memory.extract.model import heads
from memory.extract.model.pieces import FEATURES_A_PIECE, UNSEEN, Splitter, Window, Word, relations
from training.labels import SIGNS, Claim, Conversation, Mark, Message, Words

ROW = 128  # pieces; short conversations share a row
IGNORED = -100
UNMARKED = len(heads.NAME_LABELS)  # no person, place or organization, but perhaps another name


@dataclass
class Example:
    """Consecutive messages. Targets are by head and piece."""

    windows: list[Window] = field(default_factory=list)
    writers: list[str] = field(default_factory=list)
    targets: dict[str, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    pointers: list[tuple[str, int, list[int]]] = field(default_factory=list)
    words: list[dict[int, Word]] = field(default_factory=list)  # by their first piece

    def __len__(self) -> int:
        return sum(len(window.pieces) for window in self.windows)

    def add(
        self, message: Message, words: list[Word], window: Window, in_play: bool | None
    ) -> None:
        """With `in_play` None, the message is there only to be seen by the next."""
        opening = len(self)
        self.windows.append(window)
        self.writers.append(message.side)
        self.words.append({opening + at: w for at, w in zip(window.firsts, words, strict=True)})
        if message.labelled == "language":
            self._set("foreign", [opening], 1)
        elif in_play is not None and message.side != "<":
            self._teach_names(message)
            if message.labelled == "all":
                self._teach_rest(message, opening, in_play)

    def _at(self, place: Words | Mark) -> list[int]:
        back = place.back if isinstance(place, Words) else 0
        words = self.words[-1 - back] if back < len(self.words) else {}
        return [at for at, w in words.items() if place.start < w.end and w.start < place.end]

    def _set(self, head: str, pieces: Sequence[int], target: int) -> None:
        self.targets[head].update(dict.fromkeys(pieces, target))

    def _teach_names(self, message: Message) -> None:
        self._set("names", [*self.words[-1]], UNMARKED if message.labelled == "some names" else 0)
        for name in message.names:
            self._set("names", self._at(name), heads.NAME_LABELS.index(f"I-{name.kind}"))
            self._set("names", self._at(name)[:1], heads.NAME_LABELS.index(f"B-{name.kind}"))
            for at in self._at(name)[-1:]:
                rest = message.text[name.end : self.words[-1][at].end]
                self._set("possessive", [at], rest.lower() == "s")

    def _teach_rest(self, message: Message, opening: int, in_play: bool) -> None:
        for head in ("voice", "lasting", "attribute", "role_word", "author"):
            self._set(head, [*self.words[-1]], 0)
        self._set("revises", [opening], "!" in message.flags)
        self._set("foreign", [opening], "*" in message.flags)
        # Whether a role-play goes on is asked only while one does.
        flag, sign = ("ends_play", ")") if in_play else ("opens_play", "(")
        self._set(flag, [opening], sign in message.flags)
        for stretch in reversed(message.stretches):  # the outermost first
            for head, kinds in (("voice", heads.VOICES), ("lasting", heads.LASTING)):
                if stretch.kind in kinds:
                    self._set(head, self._at(stretch), kinds.index(stretch.kind))
        for author in message.authors:
            self._set("author", self._at(author), 1)
        # Of two claims on the same words, the one that holds is taught.
        taken: set[int] = set()
        for claim in sorted(message.claims, key=lambda claim: claim.sign not in "=+!"):
            value = [*self.words[-1]][:1] if claim.value.back else self._at(claim.value)
            if value and taken.isdisjoint(value):
                taken.update(value)
                self._teach_claim(claim, value, opening)

    def _teach_claim(self, claim: Claim, value: list[int], opening: int) -> None:
        attribute, _, implied = claim.attribute.partition(":")
        label = claim.label
        if claim.value.back:
            implied, label = heads.ECHO, claim.value
        self._set("attribute", value, heads.ATTRIBUTES.index(attribute))
        self._set("continues", value, 1)
        self._set("continues", value[:1], 0)
        self._set("stance", value[:2], SIGNS.index(claim.sign))
        self._set("implied", value[:1], heads.IMPLIED.index(implied))
        if claim.label:
            self._set("role_word", self._at(claim.label), 1)
        subject = self._at(claim.subject) if claim.subject else [opening]
        for pointer, pieces in (("subject", subject), ("label", label and self._at(label)[-1:])):
            if pieces:
                self.pointers.append((pointer, value[0], pieces))


def examples(splitter: Splitter, conversation: Conversation) -> Iterator[Example]:
    """As many messages together as fit a row; a short one is read again before the next row."""
    example, last, in_play = Example(), None, False
    for message in conversation:
        words = splitter.words(message.text)
        while len((window := splitter.window(words)).pieces) > ROW:
            words = words[: min(len(words) - 4, ROW)]
        if len(example) + len(window.pieces) > ROW:
            yield example
            example = Example()
            needs_it = in_play or message.flags or message.stretches or len(words) < 10
            if last and needs_it and len(last[2].pieces) + len(window.pieces) <= ROW:
                example.add(*last, in_play=None)
        example.add(message, words, window, in_play=in_play)
        in_play = "(" in message.flags or (in_play and ")" not in message.flags)
        last = message, words, window
    yield example


def packed(unpacked: Sequence[Example]) -> list[list[Example]]:
    """Rows with little padding: each example, the longest first, goes where it fits best."""
    rows: list[list[Example]] = []
    by_room: dict[int, list[list[Example]]] = defaultdict(list)
    for example in sorted(unpacked, key=len, reverse=True):
        room = next((r for r in range(len(example), ROW) if by_room[r]), ROW)
        if room == ROW:
            rows.append([])
        row = rows[-1] if room == ROW else by_room[room].pop()
        row.append(example)
        by_room[room - len(example)].append(row)
    return rows


@dataclass
class Batch:
    inputs: list[Tensor]
    targets: dict[str, Tensor]  # by head, over all pieces of all rows
    # For each pointer: its row, its piece, each piece's distance, and which are open and right.
    pointers: dict[str, list[Tensor]]


def batch_of(rows: Sequence[Sequence[Example]]) -> Batch:
    shape = (len(rows), ROW)
    pieces, positions = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    features, seen = np.zeros((*shape, FEATURES_A_PIECE), np.int64), np.full((*shape, ROW), UNSEEN)
    targets: dict[str, np.ndarray] = defaultdict(lambda: np.full(shape, IGNORED))
    pointers = defaultdict(list)
    for row, own in enumerate(rows):
        start = 0
        for example in own:
            windows, part = example.windows, slice(start, start + len(example))
            pieces[row, part] = [piece for window in windows for piece in window.pieces]
            positions[row, part] = [at for window in windows for at in range(len(window.pieces))]
            features[row, part] = [feature for window in windows for feature in window.features]
            seen[row, part, part] = relations([len(w.pieces) for w in windows], example.writers)
            for head, taught in example.targets.items():
                targets[head][row, [start + at for at in taught]] = list(taught.values())
            firsts = [start + at for words in example.words for at in words]
            for pointer, at, right in example.pointers:
                related = seen[row, start + at]
                distances = heads.distances(related, start + at)
                is_open = np.isin(np.arange(ROW), firsts) & (related != UNSEEN)
                is_right = np.isin(np.arange(ROW) - start, right)
                is_open |= distances == heads.WRITER
                pointers[pointer].append((row, start + at, distances, is_open, is_right))
            start = part.stop
    return Batch(
        [torch.from_numpy(array) for array in (pieces, positions, features, seen)],
        {head: torch.from_numpy(array).flatten() for head, array in targets.items()},
        {
            pointer: [torch.from_numpy(np.array(column)) for column in zip(*own, strict=True)]
            for pointer, own in pointers.items()
        },
    )
