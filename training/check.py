"""Score the reader on check/, which is never trained on: `python -m training.check`."""

import argparse
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from pathlib import Path
from statistics import fmean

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


def in_context(talk: Conversation) -> Iterator[tuple[Entry, list[Entry]]]:
    """Each person's message, with those just before it."""
    entries = [
        Entry(seq, "", REPLY if m.side == "<" else MESSAGE, m.text, datetime.min, speaker=m.side)
        for seq, m in enumerate(talk)
    ]
    return ((x, entries[max(0, x.seq - LOOK_BACK) : x.seq]) for x in entries if x.kind == MESSAGE)


class Players:
    """Carries each person's role-play on through one conversation."""

    def __init__(self) -> None:
        self._last: dict[str | None, Heard] = {}

    def follow(self, entry: Entry, reading: r.Reading) -> r.Reading:
        reading = with_play(entry, reading, self._last.get(entry.speaker))
        self._last[entry.speaker] = Heard(entry, [], [], reading.stretches)
        return reading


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


def is_real(reading: r.Reading, found: r.ReadClaim) -> bool:
    """Whether the claim has somebody to be about, so that the ledger would take it."""
    voice = r.voice_at(reading.stretches, found.start)
    has_subject = bool(found.subject or r.author_at(reading.stretches, found.start))
    return voice == r.OWN or (voice == r.OTHER and has_subject)


def true_stance(talk: Conversation, seq: int, reading: r.Reading, found: r.ReadClaim) -> str:
    """The labelled stance of the claim that was found; empty if there is no such claim."""
    message, at = talk[seq], found.start
    voice = r.voice_at(reading.stretches, at)
    marked = [r.Stretch(s.start, s.end, s.kind) for s in message.stretches]
    if not found.subject and voice != r.voice_at(marked, at):
        return ""
    if not found.subject and (author := r.author_at(reading.stretches, at)):
        words = message.text[author.start : author.end].lower()
        named = (talk[seq - a.back].text[a.start : a.end].lower() for a in message.authors)
        if not any(words in name or name in words for name in named):
            return ""
    golds = (gold for gold in message.claims if _is_about_the_same(talk, seq, found, gold))
    return next((STANCES[SIGNS.index(gold.sign)] for gold in golds), "")


def _count_claims(
    talk: Conversation, seq: int, reading: r.Reading, tallies: dict[str, Tally]
) -> None:
    message = talk[seq]
    for kind, own in ((CLAIM, HOLDING), (ENDING, (r.PAST, r.STOPS)), (CHANGE, CHANGING)):
        tallies[kind].labelled += sum(STANCES[SIGNS.index(x.sign)] in own for x in message.claims)
        for found in reading.claims:
            if is_real(reading, found) and (kind == CHANGE or found.stance in own):
                words = f"{found.stance} {found.attribute} {message.text[found.start : found.end]}"
                sure = found.change if kind == CHANGE else found.confidence
                is_right = true_stance(talk, seq, reading, found) in own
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
            players = Players()
            for entry, before in in_context(talk):
                reading = players.follow(entry, read(entry, before, folder))
                _count_claims(talk, entry.seq, reading, tallies)
                _count_marks(talk[entry.seq], reading, tallies)
    return tallies


def given_names_found(folder: Path = WEIGHTS) -> dict[str, float]:
    """By origin, the share of names that are read as people, as typed and in lower case."""
    table = tomllib.loads((FOLDER.parent / "check_given_names.toml").read_text(encoding="utf-8"))

    def is_found(name: str, sentence: str) -> bool:
        text = sentence.replace("NAME", name)
        found = read(Entry(0, "", MESSAGE, text, datetime.min), (), folder).names
        return [(text[x.start : x.end], x.type) for x in found] == [(name, "person")]

    return {
        origin: fmean(
            is_found(case(name), case(sentence).replace("name", "NAME"))
            for name, sentence, case in product(names.split(), table["sentences"], (str, str.lower))
        )
        for origin, names in table["names"].items()
    }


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
    print(*(f"{x} {share:.1%}" for x, share in given_names_found(options.weights).items()))


if __name__ == "__main__":
    main()
