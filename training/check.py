"""Score the reader on check/, which is never trained on: `python -m training.check`."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from memory.extract.model.calibration import CHANGE, CLAIM, NAME
from memory.extract.model.heads import STANCES
from memory.extract.model.network import WEIGHTS
from memory.extract.model.pieces import LOOK_BACK
from memory.extract.model.reader import read
from memory.extract.voices import with_play
from memory.schema import reading as r
from memory.schema.library import Heard
from memory.schema.log import MESSAGE, REPLY, Entry
from training import labels
from training.labels import SIGNS, Claim, Conversation, Message, Words

FOLDER = Path(__file__).parent / "check"
HOLDING, CHANGING = (r.HOLDS, r.NEW, r.CORRECTS), (r.NEW, r.CORRECTS, r.PAST, r.STOPS)
ENDING = "ending"  # a claim that marks something as former
BARS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass
class Tally:
    """What was found of one kind: its confidence, whether it is right, and its words."""

    found: list[tuple[float, bool, str]] = field(default_factory=list)
    labelled: int = 0

    def at(self, bar: float) -> tuple[float, float]:
        """Precision and recall of what is at least this sure."""
        kept = [is_right for sure, is_right, _ in self.found if sure >= bar]
        return sum(kept) / max(len(kept), 1), sum(kept) / max(self.labelled, 1)


def readings(talk: Conversation, folder: Path) -> Iterator[tuple[int, r.Reading]]:
    """Each person's message, by its number, read as the memory would read it."""
    entries: list[Entry] = []
    last: dict[str, Heard] = {}
    for seq, message in enumerate(talk):
        kind = REPLY if message.side == "<" else MESSAGE
        entries.append(Entry(seq, "", kind, message.text, datetime.min, speaker=message.side))
        if kind == MESSAGE:
            reading = read(entries[-1], entries[-1 - LOOK_BACK : -1], folder)
            reading = with_play(entries[-1], reading, last.get(message.side))
            last[message.side] = Heard(entries[-1], [], reading.stretches)
            yield seq, reading


def _is_about_the_same(talk: Conversation, seq: int, found: r.ReadClaim, gold: Claim) -> bool:
    def agree(place: r.Place, words: Words | None) -> bool:
        if not place or words is None:
            return not place and words is None
        ours = talk[place[0]].text[place[1] : place[2]].lower()
        theirs = talk[seq - words.back].text[words.start : words.end].lower()
        return ours in theirs or theirs in ours

    attribute, _, implied = gold.attribute.partition(":")
    value = found.echo or (seq, found.start, found.end)
    return (
        (found.attribute, found.implied) == (attribute, implied)
        and agree(value, gold.value)
        and agree(found.subject, gold.subject)
        and agree(found.label, gold.label)
    )


def _voice(message: Message, at: int) -> str:
    return r.voice_at([r.Stretch(s.start, s.end, s.kind) for s in message.stretches], at)


def _count_claims(
    talk: Conversation, seq: int, reading: r.Reading, tallies: dict[str, Tally]
) -> None:
    message = talk[seq]
    stances = {gold: STANCES[SIGNS.index(gold.sign)] for gold in message.claims}
    for kind, own in ((CLAIM, HOLDING), (ENDING, (r.PAST, r.STOPS)), (CHANGE, CHANGING)):
        tallies[kind].labelled += sum(stance in own for stance in stances.values())
        for found in reading.claims:
            voice = r.voice_at(reading.stretches, found.start)
            if voice in (r.OWN, r.OTHER) and (kind == CHANGE or found.stance in own):
                is_right = voice == _voice(message, found.start) and any(
                    stance in own and _is_about_the_same(talk, seq, found, gold)
                    for gold, stance in stances.items()
                )
                words = f"{found.stance} {found.attribute} {message.text[found.start : found.end]}"
                sure = found.change if kind == CHANGE else found.confidence
                tallies[kind].found.append((sure, is_right, f"{words}: {message.text!r}"))


def _count_marks(message: Message, reading: r.Reading, tallies: dict[str, Tally]) -> None:
    names = {(n.start, n.end, n.kind) for n in message.names if n.kind not in ("thing", r.SECRET)}
    tallies[NAME].labelled += len(names)
    for name in reading.names:
        words = f"{name.type} {message.text[name.start : name.end]}: {message.text!r}"
        tallies[NAME].found.append(
            (name.confidence, (name.start, name.end, name.type) in names, words)
        )
    kinds = {"not own": r.VOICES, "lasting": (r.INSTRUCTION, r.LASTING_FACT), "secret": (r.SECRET,)}
    for title, own in kinds.items():  # by message, as a stretch's edges are a matter of taste
        has_one = any(mark.kind in own for mark in (*message.stretches, *message.names))
        tallies[title].labelled += has_one
        if chances := [s.confidence for s in reading.stretches if s.kind in own]:
            tallies[title].found.append((max(chances), has_one, repr(message.text)))


def check(paths: Sequence[Path] = (), folder: Path = WEIGHTS) -> dict[str, Tally]:
    tallies = defaultdict[str, Tally](Tally)
    for path in paths or sorted(FOLDER.glob("*.txt")):
        for talk in labels.read(path):
            for seq, reading in readings(talk, folder):
                _count_claims(talk, seq, reading, tallies)
                _count_marks(talk[seq], reading, tallies)
    return tallies


def main() -> None:
    parser = argparse.ArgumentParser(description="Print precision/recall from each confidence up.")
    parser.add_argument("files", type=Path, nargs="*", help="in place of check/")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--wrong", metavar="KIND", help="list the wrong findings of this kind")
    options = parser.parse_args()
    tallies = check(options.files, options.weights)
    for sure, is_right, words in sorted(tallies[options.wrong].found) if options.wrong else ():
        if not is_right and sure >= BARS[0]:
            print(f"{sure:.2f} {words}")
    print(f"{'':8}{'labelled':>9}", *(f"{bar:>9}" for bar in BARS))
    for kind, tally in tallies.items():
        cells = ("{:.1%}/{:.0%}".format(*tally.at(bar)).replace("%", "") for bar in BARS)
        print(f"{kind:8}{tally.labelled:9}", *(f"{cell:>9}" for cell in cells))


if __name__ == "__main__":
    main()
