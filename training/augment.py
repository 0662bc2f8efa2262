"""Vary a conversation: other names and values, other letter case, other typing habits."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

from memory.lang import roles
from training.labels import Conversation, Mark, Message, Words
from training.names import BRAND_ENDS, Names
from training.sources import HERE

NAMED = ("person", "place", "organization")
TITLED = re.compile(r"(?i)\b(mrs?|ms|mx|miss|dr|doctor|prof|professor|judge|officer|sgt|rev)\.? $")
NOUN = re.compile(
    r"(?:(?<=\ba )|(?<=\b(?:my|of) )|(?<=\b(?:the|and|for) )|(?<=\b(?:some|with) ))[a-z]{4,}\b"
)
OPEN_SLOT = re.compile(r"(?i)(^|\b(at|in|to|with|w|from|for|and|near|told|that) )$")
EMOJI = "😂🙂😭🎉❤🙏👍🔥😅🙄✨💀"

Edit = tuple[int, int, str]


def edited(conversation: Conversation, edits: Sequence[Sequence[Edit]]) -> Conversation:
    """The conversation with each message's edits made, and its labels moved along."""

    def moved(number: int, at: int) -> int:
        return at + sum(
            len(new) - (end - start) if end <= at else min(0, len(new) - (at - start))
            for start, end, new in edits[number]
            if start < at
        )

    def rewritten(number: int, message: Message) -> Message:
        def mark(old: Mark) -> Mark:
            return Mark(moved(number, old.start), moved(number, old.end), old.kind)

        def words(old: Words) -> Words:
            return Words(old.back, *(moved(number - old.back, at) for at in (old.start, old.end)))

        text = message.text
        for start, end, new in sorted(edits[number], reverse=True):
            text = text[:start] + new + text[end:]
        claims = [
            replace(
                claim,
                value=words(claim.value),
                subject=claim.subject and words(claim.subject),
                label=claim.label and words(claim.label),
            )
            for claim in message.claims
        ]
        return replace(
            message,
            text=text,
            names=list(map(mark, message.names)),
            stretches=list(map(mark, message.stretches)),
            claims=claims,
            authors=list(map(words, message.authors)),
        )

    return [rewritten(number, message) for number, message in enumerate(conversation)]


def _values(message: Message) -> Iterator[Mark]:
    """The claims' own words, each with the kind of words that could stand in their place."""
    for claim in message.claims:
        value, label = claim.value, claim.label
        if claim.sign != "0" and not value.back and claim.attribute in ("job", "allergy", "diet"):
            words = message.text[value.start : value.end].lower()
            before = message.text[: value.start].lower().split()[-1:]
            if before in (["a"], ["an"], ["to"], ["im"], ["i'm"], ["is"]) and len(words) < 25:
                yield Mark(value.start, value.end, f"{claim.attribute} {before[0][0]}")
        if label and not label.back:
            role = roles.lexicon().get(message.text[label.start : label.end].lower())
            if role and role.type == "person":
                yield Mark(label.start, label.end, f"role {role.group} {role.gender}")


class Augmenter:
    def __init__(
        self, random: Random, common_words: list[str], corpus: Sequence[Conversation]
    ) -> None:
        stand_ins = tomllib.loads((HERE / "lists" / "stand_ins.toml").read_text(encoding="utf-8"))
        self.stand_ins = {kind: re.split(r",\s+", text.strip()) for kind, text in stand_ins.items()}
        self.common_words = common_words
        self.random = random
        self.names = Names(random)
        self.chance = self.names.chance
        seen = defaultdict(set)
        for message in (message for conversation in corpus for message in conversation):
            for mark in (*message.names, *_values(message)):
                text = message.text[mark.start : mark.end]
                if mark.kind in (*NAMED, "thing", "pet"):
                    seen[mark.kind, " " in text].add(text.title() if text.islower() else text)
                else:
                    seen[mark.kind, False].add(text.lower())
        self.seen = {kind: sorted(texts) for kind, texts in seen.items()}

    def vary(self, conversation: Conversation, swaps: float) -> Conversation:
        """`swaps` is the share of names that are replaced; one that repeats is replaced alike."""
        conversation = self._swap([self._fill_slots(m, swaps) for m in conversation], swaps)
        habits: list[tuple[float, Callable[[Message], list[Edit]]]] = [
            (0.12, self._rare_words),
            (0.1, lambda m: _substitute(m, "'", lambda _: "’")),
            (0.15, lambda m: _substitute(m, r"(?<=\w)'(?=(?:s|m|t|ve|re)\b)", lambda _: "")),
            (0.1, lambda m: _substitute(m, r"[,.](?= )", lambda _: "")),
            (0.5, lambda m: _substitute(m, r"(?<=\d)\d", lambda _: str(self.random.randrange(10)))),
            (0.15, self._mistype),
            (0.3, self._ending),
            (0.3, self._recase),
        ]
        for chance, habit in habits:
            if self.chance(chance):
                conversation = edited(conversation, list(map(habit, conversation)))
        return conversation

    def _fill_slots(self, message: Message, swaps: float) -> Message:
        """Without plain words in them, the reader learns that whatever fills a slot is a name."""
        edits, names = [], []
        for mark in message.names:
            kind, before = mark.kind, message.text[: mark.start]
            may_go = kind in NAMED and message.labelled != "all" and OPEN_SLOT.search(before)
            if kind == "any" or (may_go and self.chance(swaps * 0.1)):
                text, kind = self._anything() if kind == "any" else (self._no_name(kind), "")
                edits.append((mark.start, mark.end, text if before else text[0].upper() + text[1:]))
            names += [replace(mark, kind=kind)] if kind else []
        return edited([replace(message, names=names)], [edits])[0] if edits else message

    def _no_name(self, kind: str) -> str:
        return self.random.choice(self.stand_ins[kind])

    def _anything(self) -> tuple[str, str]:
        kind = self.random.choices([*NAMED, "thing", "word", ""], [22, 24, 22, 12, 14, 6])[0]
        if kind in NAMED:
            return self.names.recognisable(kind), kind
        if kind == "thing":
            return self.names.listed("things"), kind
        if kind == "word":
            word = self.random.choice(self.common_words)
            return word.title() if self.chance(0.2) else word, ""
        return self._no_name(self.random.choice(NAMED)), ""

    def _swap(self, conversation: Conversation, rate: float) -> Conversation:
        chosen: dict[str, str] = {}
        edits: list[list[Edit]] = []
        for message in conversation:
            edits.append([])
            for mark in (*message.names, *dict.fromkeys(_values(message))):
                old, before = message.text[mark.start : mark.end], message.text[: mark.start]
                if old.lower() not in chosen:
                    share = rate if mark.kind in (*NAMED, "pet") else rate / 2
                    is_swapped = not before.endswith("#") and self.chance(share)
                    chosen[old.lower()] = self._stand_in(old, mark.kind, before) * is_swapped
                is_free = all(end <= mark.start or mark.end <= start for start, end, _ in edits[-1])
                if (new := chosen[old.lower()]) and is_free:
                    edits[-1].append((mark.start, mark.end, new.lower() if old.islower() else new))
        return edited(conversation, edits)

    def _stand_in(self, old: str, kind: str, before: str) -> str:
        if kind not in (*NAMED, "thing", "pet", "secret"):
            return self.random.choice(self.seen.get((kind, False), [old]))
        if (seen := self.seen.get((kind, " " in old))) and self.chance(0.35):
            return self.random.choice(seen)
        match kind:
            case "person":
                return self.names.person(old, bool(TITLED.search(before)))
            case "place":
                return self.names.place(old)
            case "organization":
                return self.names.organization(old)
            case "thing":
                is_invented = self.chance(0.15)
                return (
                    self.names.invented(BRAND_ENDS) if is_invented else self.names.listed("things")
                )
            case "pet":
                return self.names.first_name() if self.chance(0.3) else self.names.listed("pets")
        return re.sub("[A-Za-z]{4,}", lambda _: self.random.choice(self.common_words), old)

    def _rare_words(self, message: Message) -> list[Edit]:
        """A word is not a name just because it is rare."""
        if message.claims:
            return []
        return [
            (*word.span(), self.random.choice(self.common_words))
            for word in NOUN.finditer(message.text)
            if all(n.end <= word.start() or word.end() <= n.start for n in message.names)
            if self.chance(0.3)
        ]

    def _mistype(self, message: Message) -> list[Edit]:
        spots = list(re.finditer(r"(?<=\w)[a-z]{2}(?=\w)", message.text))
        if not spots or self.chance(0.5):
            return []
        spot = self.random.choice(spots)
        return [
            (*spot.span(), self.random.choice([spot[0][::-1], spot[0][0], spot[0][0] + spot[0]]))
        ]

    def _ending(self, message: Message) -> list[Edit]:
        ending = self.random.choice(["", "", ".", ".", ".", "!", "...", " lol"])
        ending += self.random.choice(EMOJI) if self.chance(0.1) else ""
        text = message.text
        return [] if text.endswith("?") else [(len(text.rstrip(".")), len(text), ending)]

    def _recase(self, message: Message) -> list[Edit]:
        text, draw = message.text, self.random.random()
        if draw < 0.25:  # as a tidy typist or a phone would have it
            starts = [0, *(n.start for n in message.names if draw < 0.18 and n.kind != "secret")]
            starts += [found.start() for found in re.finditer(r"\bi\b|(?<=[.?!] )\w", text)]
            return [(at, at + 1, text[at : at + 1].upper()[:1]) for at in set(starts)]
        if draw < 0.32:
            return [(n.start, n.end, text[n.start : n.end].lower()) for n in message.names]
        if draw < 0.37:
            return _substitute(message, "[a-z]+", str.upper)
        return _substitute(message, r"[A-ZÀ-Þ]+", str.lower)


def _substitute(message: Message, pattern: str, change: Callable[[str], str]) -> list[Edit]:
    return [(*found.span(), change(found[0])) for found in re.finditer(pattern, message.text)]
