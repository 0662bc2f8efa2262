from datetime import timedelta

import pytest

from memory import EntityMemory
from tests.support import THURSDAY

GIVEN = ["Amara", "Bram", "Chiara", "Dmitri", "Elif", "Farid", "Greta", "Hamish"]
FAMILY = ["Quillfeather", "Oduya", "Brandvold", "Marchetti", "Penhale"]
CHORES = [
    "The kitchen tap is dripping again and the washer will not come loose.",
    "I repotted the fern and it already looks much healthier.",
    "Traffic on the ring road was dreadful and the bus never came.",
    "The quarterly spreadsheet has a broken formula somewhere in it.",
    "I tried a lentil soup recipe and added far too much cumin.",
]
NEEDLES = {
    "allergy": "I am allergic to penicillin, it gives me a terrible rash.",
    "instrument": "I have been practising the cello for an hour before breakfast.",
    "locker": "The code for my gym locker is 4417.",
}


@pytest.fixture(scope="package")
def people():
    return [f"{given} {family}" for family in FAMILY for given in GIVEN]


@pytest.fixture(scope="package")
def crowded(people):
    """Forty days of talk that no small budget holds, with the needles first. Read it only."""
    with EntityMemory(":memory:", user="ana") as memory:
        start = THURSDAY - timedelta(days=len(people) + len(NEEDLES))
        for day, (id, text) in enumerate(NEEDLES.items()):
            memory.submit(text, at=start + timedelta(days=day), id=id)
        for day, person in enumerate(people):
            at = THURSDAY - timedelta(days=len(people) - day)
            memory.submit(f"I had lunch with {person} at the canteen.", at=at, id=person)
            memory.submit(CHORES[day % len(CHORES)], at=at, id=f"chore on {at.date()}")
        memory.flush()
        yield memory
