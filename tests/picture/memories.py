"""Memories to draw."""

import random
import re
from datetime import datetime, timedelta
from itertools import product

from memory import EntityMemory, Name, Settings

STORY = [
    "My sister Imogen lives in Leipzig.",
    "Noor works at Halvex.",
    "🎉🎉 Good news. Noor now works at Quillon.",
    "My boss is Tariq Haddad. He is allergic to sesame.",
    "I had lunch with Tariq and Zoë Lindqvist in Osaka on 3 February 2026.",
    "Imogen visits on 9 May 2026.",
    "I am vegetarian.",
]


def story():
    memory = EntityMemory(":memory:", "ana", Settings(embeddings=False))
    for day, text in enumerate(STORY):
        memory.add(text, at=datetime(2026, 3, 2 + day, 9, 30))
    memory.add_reply("Try Ljubljana.")
    return memory


class EntityLists:
    """Finds exactly the names that it is given."""

    version = "lists"

    def __init__(self, types):
        self.types = types
        self.pattern = re.compile("|".join(map(re.escape, sorted(types, key=len, reverse=True))))

    def extract(self, docs):
        found = (self.pattern.finditer(doc.text) for doc in docs)
        return [[Name(*name.span(), self.types[name[0]]) for name in names] for names in found]


def crowd():
    """600 people, 200 organizations and 200 places, a few of which come up far more often."""
    chance = random.Random(7)
    syllables = ("Bar", "Cal", "Dov", "Fen", "Gal", "Hol", "Kes", "Lum", "Mar", "Tor", "Vel")
    middles, ends = ("a", "e", "i", "o", "u"), ("dan", "lin", "mor", "nik", "ra", "sen", "via")
    words = ["".join(parts) for parts in product(syllables, middles, ends)]
    pairs = [" ".join(pair) for pair in chance.sample(list(product(words, words)), 800)]
    people, firms, places = (
        pairs[:600],
        [f"{n} Labs" for n in pairs[600:]],
        chance.sample(words, 200),
    )
    types = dict.fromkeys(people, "person") | dict.fromkeys(firms, "organization")
    lists = EntityLists(types | dict.fromkeys(places, "place"))
    memory = EntityMemory(":memory:", "ana", Settings(embeddings=False, strategy="exact"), lists)
    for n in range(300):
        firm, place = (
            pool[n if n < 200 else int(200 * chance.random() ** 3)] for pool in (firms, places)
        )
        text = f"{people[2 * n]} works at {firm} and lives in {place} with {people[2 * n + 1]}."
        memory.submit(text, at=datetime(2025, 1, 1) + timedelta(days=n))
    memory.flush()
    return memory
