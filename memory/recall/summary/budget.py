"""Count tokens offline, on the safe side, and keep within a number of them."""

import re
from collections.abc import Iterable

QUARTERS = 4  # costs are in quarters of a token, so that those of two texts add up

_WIDE = re.compile("[^\x00-\x7f]")
_QUARTERS_BY_BYTES = {2: 2, 3: 4, 4: 8}  # Cyrillic or Arabic; Chinese or Hindi; emoji


def cost(text: str) -> int:
    if text.isascii():
        return len(text)
    sizes = (len(wide.encode(errors="surrogatepass")) for wide in _WIDE.findall(text))
    return len(text) + sum(_QUARTERS_BY_BYTES[size] - 1 for size in sizes)


def count_tokens(text: str) -> int:
    return -(-cost(text) // QUARTERS)


def lines_cost(lines: Iterable[str]) -> int:
    return sum(cost(line) + 1 for line in lines)


def leading(items: Iterable[str], room: int, separator: str = "\n") -> list[str]:
    """The first items, as many as fit with a separator after each."""
    kept = []
    for item in items:
        room -= cost(item) + cost(separator)
        if room < 0:
            break
        kept.append(item)
    return kept


def shorten(text: str, room: int) -> str:
    """The text, or as many of its first words as fit before an ellipsis."""
    if cost(text) <= room:
        return text
    kept = "".join(leading(text, room - len("..."), separator=""))
    if " " in kept[len(kept) // 2 :] and text[len(kept)] != " ":
        kept = kept[: kept.rindex(" ")]
    return f"{kept}..." if kept else ""
