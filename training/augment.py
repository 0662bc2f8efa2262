"""Vary a row: other names, other letter case, other typing habits."""

import re
import tomllib
from random import Random

from training.names import BRAND_ENDS, Names
from training.rows import HERE, NAMED, Part, Row

TITLED = re.compile(r"(?i)\b(mrs?|ms|mx|miss|dr|doctor|prof|professor|judge|officer|sgt|rev)\.? $")
NOUN = re.compile(
    r"(?:(?<=\ba )|(?<=\b(?:my|of) )|(?<=\b(?:the|and|for) )|(?<=\b(?:some|with) ))[a-z]{4,}\b"
)
EMOJI = "😂🙂😭🎉❤🙏👍🔥😅🙄✨💀"


def _stands_alone(before: str) -> bool:
    """Whether a slot after this text could hold a plain noun phrase."""
    return bool(re.search(r"(?i)(^|\b(at|in|to|with|w|from|for|and|near|told|that) )$", before))


class Augmenter:
    def __init__(self, random: Random, common_words: list[str]) -> None:
        stand_ins = tomllib.loads((HERE / "lists" / "stand_ins.toml").read_text(encoding="utf-8"))
        self.stand_ins = {kind: re.split(r",\s+", text.strip()) for kind, text in stand_ins.items()}
        self.common_words = common_words
        self.random = random
        self.names = Names(random)
        self.chance = self.names.chance

    def swap(self, row: Row, rate: float) -> Row:
        """Replace that share of the marked parts; one that repeats is replaced alike."""
        chosen: dict[Part, Part] = {}
        for before, part in zip([Part(""), *row], row, strict=False):
            if part.kind == "any":
                chosen[part] = self._anything(opens=not before.text)
            elif part.kind in NAMED and self.chance(rate * 0.1) and _stands_alone(before.text):
                chosen.setdefault(part, self._no_name(part.kind, opens=not before.text))
            elif part not in chosen:
                swapped = part.kind and not before.text.endswith("#") and self.chance(rate)
                chosen[part] = (
                    Part(self._stand_in(part, before.text), part.kind) if swapped else part
                )
        return [chosen[part] for part in row]

    def _no_name(self, kind: str, opens: bool) -> Part:
        """Without these, the tagger learns that whatever fills a name's slot is a name."""
        text = self.random.choice(self.stand_ins[kind])
        return Part(text[0].upper() + text[1:] if opens else text)

    def _anything(self, opens: bool) -> Part:
        kind = self.random.choices([*NAMED, "thing", "word", ""], [22, 24, 22, 12, 14, 6])[0]
        if kind in NAMED:
            return Part(self.names.recognisable(kind), kind)
        if kind == "thing":
            return Part(self.names.listed("things"))
        if kind == "word":
            word = self.random.choice(self.common_words)
            return Part(word.title() if opens or self.chance(0.2) else word)
        return self._no_name(self.random.choice(NAMED), opens)

    def _rare_word(self, part: Part) -> Part:
        """A word is not a name just because it is rare."""
        if part.kind:
            return part
        pick = self.random.choice
        return Part(
            NOUN.sub(lambda old: pick(self.common_words) if self.chance(0.4) else old[0], part.text)
        )

    def _stand_in(self, part: Part, before: str) -> str:
        match part.kind:
            case "person":
                name = self.names.person(part.text, bool(TITLED.search(before)))
            case "place":
                name = self.names.place(part.text)
            case "organization":
                name = self.names.organization(part.text)
            case "thing" if self.chance(0.15):
                name = self.names.invented(BRAND_ENDS)
            case "pet" if self.chance(0.3):
                name = self.names.first_name()
            case _:
                name = self.names.listed(f"{part.kind}s")
        return name.lower() if part.text.islower() else name

    def retype(self, row: Row) -> Row:
        """The same words as someone else would type them."""
        if self.chance(0.2):
            row = [self._rare_word(part) for part in row]
        if self.chance(0.1):
            row = [Part(part.text.replace("'", "’"), part.kind) for part in row]
        if self.chance(0.025):
            row = [self._mistype(part) for part in row]
        if not row[-1].kind and self.chance(0.2):
            ending = self.random.choice(["", "", "", "!!", "...", " ", " lol"])
            emoji = self.random.choice(EMOJI) if self.chance(0.2) else ""
            row = [*row[:-1], Part(row[-1].text.rstrip(".") + ending + emoji)]
        return self._recase(row)

    def _mistype(self, part: Part) -> Part:
        spots = [found.start() for found in re.finditer(r"(?<=\w)[a-z]{2}", part.text)]
        if not spots:
            return part
        at, text = self.random.choice(spots), part.text
        slip = self.random.choice([text[at + 1] + text[at], text[at], text[at] + text[at : at + 2]])
        return Part(text[:at] + slip + text[at + 2 :], part.kind)

    def _recase(self, row: Row) -> Row:
        draw = self.random.random()
        if draw < 0.27:
            row = [Part(part.text.lower(), part.kind) for part in row]
            if draw < 0.03:  # A phone capitalises the first letter.
                row[0] = Part(row[0].text.capitalize(), row[0].kind)
        elif draw < 0.30:
            row = [Part(part.text.upper(), part.kind) for part in row]
        elif draw < 0.33:
            row = [
                Part(part.text.lower(), part.kind)
                if part.kind in NAMED and self.chance(0.6)
                else part
                for part in row
            ]
        return row
