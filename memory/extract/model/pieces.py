"""Turn text into what the model reads. Training uses this code too, so the two cannot drift."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

MAX_PIECES_A_WORD = 6
MAX_WORD_LENGTH = 40
WORDS_KEPT = 4096  # each message is split again as the context of the next two
# The lexicon describes a word in a few bytes; `training/lexicon.py` says what they mean.
CODES, CODES_A_WORD = 256, 5
PLAIN_WORD, GIVEN_NAME = 1 << 0, 1 << 5  # bits of the last one
FEATURES_A_PIECE = 3 + CODES_A_WORD
LOOK_BACK = 2  # windows
UNSEEN = 2 * LOOK_BACK + 1

# BERT's own splitting glues an emoji to the name before it and drops vowel signs from offsets.
_WORD = (
    r"[\p{Latin}0-9](?:[\p{Latin}0-9\x{300}-\x{36f}]|[\x{ad}\x{2bb}](?=\p{Latin}))*"
    r"|[\p{L}&&\P{Latin}](?:[\p{L}\p{M}\x{200c}\x{200d}&&[^\p{Latin}\x{fe0f}]])*"
    r"|\n\s*"
    r"|[^\s\p{M}\p{Cc}\p{Cf}]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN = str.maketrans("’‘ʼ“”–—…øłđıþ", "'''\"\"--.oldit", "\xadʻ")


class Feature(IntEnum):
    """What an uncased vocabulary loses. Each piece has a shape, a position and a text style."""

    LOWER = 0
    TITLE = 1
    UPPER = 2
    INITIAL = 3
    MIXED = 4
    UNCASED = 5
    OTHER_SCRIPT = 6
    OTHER_SCRIPT_LOWER = 7
    LINE_BREAK = 8
    AFTER_SPACE = 9
    ATTACHED = 10
    INSIDE_WORD = 11
    TEXT_LOWER = 12
    TEXT_UPPER = 13
    TEXT_MIXED = 14


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    pieces: tuple[int, ...]
    shape: Feature
    codes: tuple[int, ...]

    @property
    def is_given_name(self) -> bool:
        """Whether the lexicon lists it as one, and not as a plain word too."""
        return (self.codes[-1] - _NO_CODES[-1]) & (PLAIN_WORD | GIVEN_NAME) == GIVEN_NAME


@dataclass(frozen=True, slots=True)
class Window:
    """A run of one message's words; `firsts` holds the index of each word's first piece."""

    pieces: list[int]
    features: list[tuple[int, ...]]
    firsts: list[int]


def relations(lengths: Sequence[int], writers: Sequence[object]) -> NDArray[np.int64]:
    """How each piece of consecutive windows stands to each other, as an index of attention biases.

    A window sees itself and the two before it, and knows whether their writer is its own.
    """
    table = np.full((len(lengths), len(lengths)), UNSEEN, np.int64)
    for row, writer in enumerate(writers):
        table[row, row] = 0
        for back in range(1, min(row, LOOK_BACK) + 1):
            table[row, row - back] = 2 * back - (writers[row - back] == writer)
    return table.repeat(lengths, axis=0).repeat(lengths, axis=1)


def word_key(plain: str) -> int:
    """Where the lexicon keeps a word that is in lower case and has no accents."""
    return zlib.crc32(plain.encode())


def _code_features(codes: Sequence[int]) -> tuple[int, ...]:
    return tuple(len(Feature) + place * CODES + code for place, code in enumerate(codes))


_NO_CODES = _code_features([0] * CODES_A_WORD)


def _shape(word: str) -> Feature:
    if word[0] == "\n":
        return Feature.LINE_BREAK
    if word[0].isalpha() and not word.isascii() and "LATIN" not in unicodedata.name(word[0], ""):
        return Feature.OTHER_SCRIPT_LOWER if word.islower() else Feature.OTHER_SCRIPT
    if word.islower():
        return Feature.LOWER
    if word.isupper():
        return Feature.UPPER if len(word) > 1 else Feature.INITIAL
    if word[0].isupper():
        return Feature.TITLE
    return Feature.UNCASED if word == word.lower() else Feature.MIXED


def text_style(words: Sequence[Word]) -> Feature:
    """Whether capitals tell anything here. Phones capitalise the first word and "I" unasked."""
    shapes = {word.shape for word in words[1:]}
    if Feature.UPPER in shapes and not shapes & {Feature.LOWER, Feature.TITLE}:
        return Feature.TEXT_UPPER
    return Feature.TEXT_MIXED if Feature.TITLE in shapes else Feature.TEXT_LOWER


class Splitter:
    """Splits text into words with exact offsets, and words into word pieces."""

    def __init__(self, folder: Path) -> None:
        self._splitter = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)
        vocabulary = models.WordPiece.from_file(str(folder / "vocab.txt"), unk_token="[UNK]")
        self._tokenizer = Tokenizer(vocabulary)
        ids: dict[str, int] = self._tokenizer.get_vocab()
        self._unknown, self._open, self._close = ids["[UNK]"], ids["[CLS]"], ids["[SEP]"]
        with np.load(folder / "lexicon.npz") as lexicon:
            self._keys, self._codes = lexicon["keys"], lexicon["codes"]
        self._described = lru_cache(WORDS_KEPT)(self._read)

    def words(self, text: str, first: int = 0) -> list[Word]:
        """The words from this offset on."""
        found = self._splitter.pre_tokenize_str(_SURROGATE.sub("\ufffd", text[first:]))
        return [
            Word(first + start, first + end, *self._described(word[:MAX_WORD_LENGTH]))
            for word, (start, end) in found
        ]

    def _read(self, word: str) -> tuple[tuple[int, ...], Feature, tuple[int, ...]]:
        shape = _shape(word)
        if shape >= Feature.OTHER_SCRIPT:  # An English model knows these by their context alone.
            return (self._unknown,), shape, _NO_CODES
        plain = word.lower()
        if not plain.isascii():
            letters = unicodedata.normalize("NFKD", plain.translate(_PLAIN))
            plain = "".join(c for c in letters if not unicodedata.combining(c)).lower()
        pieces = [piece.id for piece in self._tokenizer.model.tokenize(plain)] or [self._unknown]
        if len(pieces) > MAX_PIECES_A_WORD:
            pieces[MAX_PIECES_A_WORD - 1 : -1] = []
        return tuple(pieces), shape, self._look_up(plain)

    def _look_up(self, plain: str) -> tuple[int, ...]:
        key = np.uint32(word_key(plain))
        row = self._keys.searchsorted(key) % len(self._keys)
        return _code_features(self._codes[row].tolist()) if self._keys[row] == key else _NO_CODES

    def window(self, words: Sequence[Word]) -> Window:
        style = text_style(words)
        edge = (Feature.UNCASED, Feature.AFTER_SPACE, style, *_NO_CODES)
        window = Window([self._open], [edge], [])
        previous_end = -1
        for word in words:
            position = Feature.ATTACHED if word.start == previous_end else Feature.AFTER_SPACE
            window.firsts.append(len(window.pieces))
            window.pieces.extend(word.pieces)
            window.features.append((word.shape, position, style, *word.codes))
            inside = (word.shape, Feature.INSIDE_WORD, style, *word.codes)
            window.features.extend([inside] * (len(word.pieces) - 1))
            previous_end = word.end
        window.pieces.append(self._close)
        window.features.append(edge)
        return window
