"""Check that finding dates takes time in proportion to a text's length.

Linear work gives a ratio of 1, and quadratic work gives 10.
"""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from benchmarks.ratio import Ratio
from memory import Settings
from memory.extract.dates import find_dates
from memory.extract.parsing import parse

if TYPE_CHECKING:
    from spacy.tokens import Doc

SHORT, FACTOR = 2_000, 10  # characters
ROUNDS = 5
AT = datetime(2026, 3, 12, 10)
TEXTS = {
    "chat": "I saw Odile on Tuesday, and we fly out on 2 August. She was well. ",
    "no dates": "The kettle is broken again and nobody will own up to it. ",
    "one endless range": "Monday to ",
    "one endless list": "3, 4 and 5 May or ",
    "nested offsets": "two days after the first Friday of ",
    "digits and dashes": "1-2-",
}


def dates(_: object = None) -> Iterator[Ratio]:
    for name, unit in TEXTS.items():
        text = unit * (SHORT // len(unit))
        short, long = parse([text, text * FACTOR], Settings().pipeline)
        # Both sides read as much text, in turns: one short text alone is over too soon to time.
        rounds = [(_time([long]), _time([short] * FACTOR)) for _ in range(ROUNDS)]
        at_once, in_pieces = map(min, zip(*rounds, strict=True))
        yield Ratio(f"Dates in one long text ÷ in {FACTOR} pieces: {name}", at_once, in_pieces, 1.5)


def _time(docs: Sequence["Doc"]) -> float:
    start = time.process_time()
    for doc in docs:
        find_dates(doc, AT)
    return (time.process_time() - start) * 1000


if __name__ == "__main__":
    ratios = list(dates())
    print(*ratios, sep="\n")
    raise SystemExit(not all(ratio.holds for ratio in ratios))
