"""Make new conversations of labelled parts, so that the same words are seen in every voice.

A frame in frames.txt has slots: `___` takes a plain statement, `???` takes one and makes its claims
supposed, and `+++` takes a request to the assistant.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from memory.lang.asking import asks
from memory.lang.sentences import sentences
from training import labels
from training.augment import edited
from training.labels import Conversation, Mark, Message, Words
from training.sources import HERE

SLOT = re.compile(r"___|\?\?\?|\+\+\+")
LEAD_IN_END = re.compile(r"(?::\s+|\n+)(?=___)")
LEAD_IN_ENDS = (": ", ": ", ":\n", "\n", "\n\n", ". ", ", ", " - ")
TO_THE_ASSISTANT = re.compile(
    r"(?i)\b(you|u|your|pls|please|what|whats|how|which|write|draft|ideas?|help|make|give|tips"
    r"|suggest|explain|sign|should|can i|is it|any)\b"
)
LONGEST_PART = 110  # characters


def _places(message: Message) -> list[Words]:
    return [w for c in message.claims for w in (c.value, c.subject, c.label) if w]


def _part(message: Message, start: int, end: int) -> Message:
    def is_inside(*places: Mark | Words | None) -> bool:
        return all(start <= place.start and place.end <= end for place in places if place)

    kept = replace(
        message,
        flags="",
        names=[name for name in message.names if is_inside(name)],
        stretches=[],
        claims=[c for c in message.claims if is_inside(c.value, c.subject, c.label)],
    )
    return edited([kept], [[(0, start, ""), (end, len(message.text), "")]])[0]


def _filled(frame: Message, slot: re.Match[str], part: Message) -> Message:
    """The frame with the part in its slot."""
    start, end = slot.span()
    voices = {s.kind for s in frame.stretches if s.start <= start < s.end}
    [outer] = edited([frame], [[(start, end, part.text)]])
    inner = _moved(part, start)
    claims = [] if "fiction" in voices else inner.claims
    if slot[0] == "???":
        claims = [replace(claim, sign="?") for claim in claims]
    return replace(
        outer,
        names=outer.names + inner.names,
        stretches=outer.stretches + ([] if voices else inner.stretches),
        claims=outer.claims + claims,
    )


def _moved(message: Message, by: int) -> Message:
    def words(old: Words) -> Words:
        return Words(0, old.start + by, old.end + by)

    return replace(
        message,
        names=[Mark(m.start + by, m.end + by, m.kind) for m in message.names],
        stretches=[Mark(m.start + by, m.end + by, m.kind) for m in message.stretches],
        claims=[
            replace(
                c,
                value=words(c.value),
                subject=c.subject and words(c.subject),
                label=c.label and words(c.label),
            )
            for c in message.claims
        ],
    )


class Composer:
    def __init__(self, random: Random, corpus: Sequence[Conversation]) -> None:
        self._random = random
        self._frames = list(labels.read(HERE / "frames.txt"))
        whole = [
            message
            for conversation in corpus
            for before, message in zip([None, *conversation], conversation, strict=False)
            if message.side != "<" and not message.flags and len(message.text) < LONGEST_PART
            if not (before and (before.side != message.side or before.stretches or before.flags))
            if all(s.kind in ("instruction", "fact") for s in message.stretches)
            if not any(place.back for place in _places(message))
        ]
        parts = (_part(m, *sentence) for m in whole for sentence in sentences(m.text))
        statements = [x for x in parts if x.claims and x.text.count(" ") > 2 and not _is_request(x)]
        of_the_writer = [x for x in statements if any(not claim.subject for claim in x.claims)]
        rumours = [x for x in statements if len(x.claims) == 1 and _is_news(x)]
        self._pools = {
            "___": statements + 2 * of_the_writer,
            "???": rumours,
            "+++": [*filter(_is_request, whole)],
        }

    def framed(self) -> Conversation:
        """The mark after a frame's lead-in varies, so that its words decide the voice."""
        frame, end = self._random.choice(self._frames), self._random.choice(LEAD_IN_ENDS)
        edits = [[(*x.span(), end) for x in LEAD_IN_END.finditer(m.text)] for m in frame]
        return [self._fill(message) for message in edited(frame, edits)]

    def joined(self) -> Conversation:
        """Two messages as one, so that each claim must find its own subject."""
        slots = self._random.sample(["___", self._random.choice(["___", "+++"])], 2)
        glue = self._random.choice([" ", " ", "\n", " also ", " anyway ", " oh and ", " btw "])
        return [self._fill(Message(glue.join(slots)))]

    def _fill(self, message: Message) -> Message:
        for slot in reversed(list(SLOT.finditer(message.text))):
            part = self._random.choice(self._pools[slot[0]])
            if message.text[slot.end() : slot.end() + 1] == " " and part.text[-1].isalnum():
                part = replace(part, text=part.text + self._random.choice(["", ".", ".", ","]))
            message = _filled(message, slot, part)
        return message


def _is_request(message: Message) -> bool:
    return asks(message.text) or bool(TO_THE_ASSISTANT.search(message.text))


def _is_news(message: Message) -> bool:
    """Whether it tells of another person, and takes no role for granted as "my sister Ann" does."""
    [claim] = message.claims
    if claim.attribute.startswith("role"):
        return claim.sign in "=+" and " is " in message.text[claim.value.end :][:8]
    return claim.sign in "=+" and claim.subject is not None and claim.subject.start < 4
