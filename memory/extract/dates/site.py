"""A candidate date in its sentence: the words and the parse around it."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from memory.extract.dates.lexer import Token, spellings
from memory.lang import wordlists

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.tokens import Token as Parsed

SENTENCE_ENDS = frozenset(".!?;")
CLAUSE_BREAKS = frozenset((",", ":", "-", "(", "but", "so", "and"))
CLAUSE_END = re.compile(r"[ \t]{0,9}(?:$|\n|[^\w\s%$€£'’-])")


@cache
def listed(key: str) -> frozenset[str]:
    """A list from context.toml, also in the spellings that the lexer gives its words."""
    words = wordlists.words("date_context", key)
    return words | {spellings().get(word, word) for word in words}


@dataclass
class Site:
    doc: "Doc"
    text: str
    tokens: list[Token]
    first: int  # the candidate's first token
    stop: int  # the token after its last

    @property
    def start(self) -> int:
        return self.tokens[self.first].start

    @property
    def end(self) -> int:
        return self.tokens[self.stop - 1].end

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens[self.first : self.stop]]

    def up_to(self, stop: int) -> "Site":
        return Site(self.doc, self.text, self.tokens, self.first, stop)

    def before(self, distance: int = 1) -> str:
        return self.tokens[self.first - distance].word if self.first >= distance else ""

    def after(self, distance: int = 1) -> str:
        place = self.stop + distance - 1
        return self.tokens[place].word if place < len(self.tokens) else ""

    def words_before(self, count: int) -> list[str]:
        """The nearest first, and none from an earlier sentence."""
        return in_sentence(self.tokens[max(self.first - count, 0) : self.first][::-1])

    def clause_before(self, count: int) -> list[str]:
        return list(takewhile(lambda word: word not in CLAUSE_BREAKS, self.words_before(count)))

    def words_after(self, count: int) -> list[str]:
        return in_sentence(self.tokens[self.stop : self.stop + count])

    @property
    def ends_clause(self) -> bool:
        return bool(CLAUSE_END.match(self.text, self.end))

    @property
    def stands_alone(self) -> bool:
        """It is the whole message, as in a short answer."""
        opens = self.first == 0 or (self.first == 1 and self.before() in listed("leading"))
        return opens and self.after() in ("", ".", "?", "!") and not self.after(2)

    @property
    def is_possessive(self) -> bool:
        return self.text[self.end : self.end + 2].lower() in ("'s", "’s")

    def parsed(self, place: int) -> "Parsed | None":
        """spaCy's token for one of ours."""
        if not 0 <= place < len(self.tokens):
            return None
        start = self.tokens[place].start
        span = self.doc.char_span(start, start + 1, alignment_mode="expand")
        return span[0] if span else None

    def tag(self, place: int) -> str:
        token = self.parsed(place)
        return token.tag_ if token is not None else ""

    @cached_property
    def next_tag(self) -> str:
        return "" if self.ends_clause else self.tag(self.stop)


def in_sentence(tokens: list[Token]) -> list[str]:
    words = []
    for token in tokens:
        if token.word in SENTENCE_ENDS:
            break
        words.append(token.word)
    return words
