"""Check that finding dates takes time in proportion to a text's length."""

import time
from datetime import datetime

from memory import Settings
from memory.extract.dates import find_dates
from memory.extract.parsing import parse

SHORT, FACTOR = 2_000, 10  # characters
# Time per character, long text ÷ short. Linear work gives 1, and quadratic work gives FACTOR.
TARGET = 1.5
AT = datetime(2026, 3, 12, 10)
TEXTS = {
    "chat": "I saw Odile on Tuesday, and we fly out on 2 August. She was well. ",
    "no dates": "The kettle is broken again and nobody will own up to it. ",
    "one endless range": "Monday to ",
    "one endless list": "3, 4 and 5 May or ",
    "nested offsets": "two days after the first Friday of ",
    "digits and dashes": "1-2-",
}


def seconds_a_character(unit: str, length: int) -> float:
    text = unit * (length // len(unit))
    (doc,) = parse([text], Settings().pipeline)
    times = []
    for _ in range(3):
        start = time.process_time()
        find_dates(doc, AT)
        times.append(time.process_time() - start)
    return min(times) / len(text)


def main() -> int:
    print(f"Dates: time per character with {FACTOR} times the text (target: at most {TARGET})")
    worst = 0.0
    for name, unit in TEXTS.items():
        short, long = (seconds_a_character(unit, length) for length in (SHORT, SHORT * FACTOR))
        worst = max(worst, long / short)
        print(f"  {name:<20}{long / short:5.2f}{long * 1e6:8.1f} µs a character")
    return int(worst > TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
