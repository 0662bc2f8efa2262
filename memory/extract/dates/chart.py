"""The table of grammar rules, and the chart parser that applies it.

A pattern is a row of slots. A slot in lower case is a word, `a|b` is either word, `{name}` is a set
from words.toml, and a final `?` makes the slot optional. A slot in capitals is a category: its
value goes to the rule's function, as the argument of that name or of the name after a colon.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from memory.extract.dates.lexer import Token
from memory.extract.dates.periods import Now, When
from memory.lang import wordlists
from memory.models.priority import give_way

# No phrase is longer, so the work at each token is bounded and the whole is linear.
LONGEST_PHRASE = 28

Build = TypeVar("Build", bound=Callable[..., Any])
# For each symbol that starts at a token: the token after its end, and its value.
Column = dict[str, dict[int, Any]]


class Slot(NamedTuple):
    symbols: tuple[str, ...]
    argument: str  # empty for a word
    optional: bool


class Rule(NamedTuple):
    category: str
    argument: str  # takes the first symbol's value
    rest: tuple[Slot, ...]
    build: Callable[..., Any]
    name: str


RULES: dict[str, list[Rule]] = {}  # by first symbol


def read_slot(text: str) -> Slot:
    body = text.removesuffix("?").format_map(wordlists.load("date_words")["sets"])
    if not body[0].isupper():
        return Slot(tuple(body.split("|")), "", text.endswith("?"))
    category, _, argument = body.partition(":")
    return Slot((category,), argument or category.lower(), text.endswith("?"))


def add_rule(category: str, pattern: str, build: Callable[..., Any], name: str) -> None:
    slots = tuple(map(read_slot, pattern.split()))
    for place, slot in enumerate(slots, 1):
        for symbol in slot.symbols:
            added = Rule(category, slot.argument, slots[place:], build, name)
            RULES.setdefault(symbol, []).append(added)
        if not slot.optional:
            break


def rule(category: str, *patterns: str) -> Callable[[Build], Build]:
    """The function gives the value of a phrase that fits a pattern, or None to refuse it."""

    def register(build: Build) -> Build:
        for pattern in patterns:
            add_rule(category, pattern, build, build.__name__.replace("_", " "))
        return build

    return register


def parse(tokens: list[Token], now: Now) -> list[Column]:
    """Every phrase at every token. Going right to left, all that follows a token is known."""
    chart: list[Column] = [{} for _ in range(len(tokens) + 1)]
    for start in reversed(range(len(tokens))):
        give_way()
        token = tokens[start]
        column = chart[start] = {name: {start + 1: value} for name, value in token.symbols.items()}
        column[token.word] = {start + 1: None}
        if token.symbols or token.word in RULES:
            fill(chart, start, now)
    return chart


def fill(chart: list[Column], start: int, now: Now) -> None:
    """Breadth first, so that of two readings of the same words the simpler one stays."""
    column = chart[start] = defaultdict(dict, chart[start])
    agenda = deque((symbol, start + 1) for symbol in column)
    while agenda:
        symbol, after = agenda.popleft()
        first, following = column[symbol][after], chart[after]
        for category, argument, rest, build, name in RULES.get(symbol, ()):
            if rest and not rest[0].optional and following.keys().isdisjoint(rest[0].symbols):
                continue
            for end, arguments in match(chart, rest, after, {argument: first} if argument else {}):
                if end - start > LONGEST_PHRASE or end in column[category]:
                    continue
                try:
                    value = build(now, **arguments)
                except (ValueError, OverflowError):  # no such day or time
                    continue
                if isinstance(value, When) and not value.reason:
                    value = value._replace(reason=name)
                if value is not None:
                    column[category][end] = value
                    agenda.append((category, end))


def match(
    chart: list[Column], slots: tuple[Slot, ...], at: int, arguments: dict[str, Any]
) -> Iterator[tuple[int, dict[str, Any]]]:
    column = chart[at]
    for place, (symbols, argument, optional) in enumerate(slots, 1):
        for symbol in symbols:
            if symbol in column:
                for end, value in column[symbol].items():
                    more = {**arguments, argument: value} if argument else arguments
                    yield from match(chart, slots[place:], end, more)
        if not optional:
            return
    yield at, arguments
