"""A seeded stream of chat messages whose cast grows with its length."""

import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

START = datetime(2024, 1, 1, 9)
NEWCOMERS = 0.12  # the share of names that were never used before
GIVEN = """Amara Bram Chiara Dmitri Elif Farid Greta Hamish Ines Jonas Keiko Lucian Maren Nikhil
Orla Pavel Rania Soren Talia Umar Vera Wendell Ximena Yusuf Zofia Anouk Basil Carmen Declan Esme"""
SYLLABLES = "bar cor dal fen gal hol kes lan mar nor pel quin ros sten tor val wick yar zel ard"
TRADES = "Bank Freight Labs Dental Studios Foods Logistics Energy"
CITIES = "Lisbon Osaka Leeds Tartu Ghent Denver Nairobi Perth Bergen Quito Hanoi Lyon Porto Austin"
DAYS = ("yesterday", "on Friday", "next week", "last month", "tomorrow at 3pm", "on June 4th")
SHAPES = (
    "I had lunch with {person} in {city} {day} and we talked about the budget for hours.",
    "{person} started a new job at {firm}. She seems much happier there than before.",
    "{person} has moved to {city}, so we will not see each other as often.",
    "The meeting with {firm} is {day}, and I still have to finish the slides.",
    "My boss wants me to call {person} about the contract with {firm}.",
    "honestly the week has been exhausting and i barely slept, need a proper break",
    "{person} and {other} are coming over for dinner {day}. I might make a curry.",
    "I finally fixed the leaking tap in the kitchen, which only took three attempts.",
    "Do you think I should ask {person} for advice on the mortgage?",
    "My sister is flying to {city} {day} to visit {person}.",
)
QUESTIONS = (
    "Where does {person} work now?",
    "What did I say about {firm}?",
    "What is on next week?",
    "Who have I met in {city}?",
    "I am thinking of inviting {person} to the party.",
    "When did I fix the tap?",
)


class Chatter:
    def __init__(self, seed: int = 0) -> None:
        self._random = random.Random(seed)
        self._cast: dict[str, list[str]] = {GIVEN: [], TRADES: []}
        self.at = START

    def messages(self, shapes: tuple[str, ...] = SHAPES) -> Iterator[str]:
        choose = self._random.choice
        while True:
            self.at += timedelta(minutes=37)
            yield choose(shapes).format(
                person=self._name(GIVEN),
                other=self._name(GIVEN),
                firm=self._name(TRADES),
                city=choose(CITIES.split()),
                day=choose(DAYS),
            )

    def take(self, count: int, shapes: tuple[str, ...] = SHAPES) -> list[str]:
        return list(islice(self.messages(shapes), count))

    def write(self, path: Path, count: int) -> Path:
        """The next messages as a file for `ingest`."""
        rows = ({"text": text, "at": self.at.isoformat()} for text in self.messages())
        path.write_text("".join(json.dumps(row) + "\n" for row in islice(rows, count)))
        return path

    def _name(self, words: str) -> str:
        cast, chance = self._cast[words], self._random
        if cast and chance.random() > NEWCOMERS:
            return chance.choice(cast)
        coined = "".join(chance.sample(SYLLABLES.split(), 3)).title()
        common = chance.choice(words.split())
        cast.append(f"{common} {coined}" if words is GIVEN else f"{coined} {common}")
        return cast[-1]
