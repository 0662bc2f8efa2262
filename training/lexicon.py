"""Write the reader's lexicon, and what else a work folder needs for training.

Word pieces say little about a rare word. Its word vector tells a dish from a town, and four
bytes of residual quantisation keep most of that. A fifth byte says which word lists hold it.
"""

import argparse
import re
import shutil
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
from anyascii import anyascii
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from spacy.vocab import Vocab

from memory.extract.model.pieces import CODES, CODES_A_WORD, GIVEN_NAME, PLAIN_WORD, word_key
from training.names import Names
from training.network import BASE

SAMPLE, ROUNDS = 50_000, 12
WORD = re.compile("[a-z]{2,20}")
OTHER_SCRIPTS_START = "\u0250"

Vectors = NDArray[np.float32]


def nearest(vectors: Vectors, centres: Vectors) -> NDArray[np.intp]:
    found: NDArray[np.intp] = (vectors @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    return found


def cluster(vectors: Vectors, random: np.random.Generator) -> Vectors:
    """K-means on a sample. Centre 0 stays empty: that code means an unknown word."""
    sample = random.choice(vectors, SAMPLE, replace=False)
    centres = sample[: CODES - 1].copy()
    for _ in range(ROUNDS):
        members = nearest(sample, centres)
        for number in np.unique(members):
            centres[number] = sample[members == number].mean(axis=0)
    return np.vstack([np.zeros_like(centres[:1]), centres])


def read_vectors(pipeline: Path) -> dict[str, Vectors]:
    vocab = Vocab().from_disk(pipeline / "vocab")
    table = np.asarray(vocab.vectors.data)
    return {
        word: table[row]
        for key, row in vocab.vectors.key2row.items()
        if WORD.fullmatch(word := vocab.strings[key].lower())
    }


def quantise(vectors: Vectors) -> tuple[Vectors, NDArray[np.intp]]:
    """All centres, and each vector's codes. A stage describes what the earlier ones left."""
    left = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-8)
    left -= left.mean(axis=0)
    random = np.random.default_rng(0)
    books, codes = [], []
    for _ in range(CODES_A_WORD - 1):
        books.append(cluster(left, random))
        codes.append(nearest(left, books[-1][1:]) + 1)
        left -= books[-1][codes[-1]]
    return np.concatenate(books), np.stack(codes, axis=1)


def memberships(dictionary: list[str]) -> dict[str, int]:
    """For each word, a bit for each list that holds it."""
    names = Names(Random(0))
    lists = {
        PLAIN_WORD: [word for word in dictionary if word.islower()],
        1 << 1: [word for word in dictionary if word.istitle()],
        1 << 2: [word for word in dictionary if word.isupper()],
        1 << 3: names.towns,
        1 << 4: names.cities + names.regions,
        GIVEN_NAME: [name for locale in names.given.values() for name in locale],
    }
    bits = Counter[str]()
    for bit, words in lists.items():
        plain = {anyascii(word).lower() for word in words if max(word) < OTHER_SCRIPTS_START}
        bits.update(dict.fromkeys(filter(WORD.fullmatch, plain), bit))
    return bits


def main() -> None:
    parser = argparse.ArgumentParser(description="Prepare a work folder for training.")
    parser.add_argument("pipeline", type=Path, help="the folder of en_core_web_lg 3.8.0")
    parser.add_argument("work", type=Path)
    parser.add_argument("dictionaries", type=Path, nargs="+", help="word lists that keep case")
    options = parser.parse_args()
    dictionary = [w for path in options.dictionaries for w in path.read_text("utf-8").split()]
    vectors, bits = read_vectors(options.pipeline), memberships(dictionary)
    centres, vector_codes = quantise(np.stack(list(vectors.values())))
    coded = dict(zip(vectors, vector_codes.tolist(), strict=True))
    unknown = [0] * (CODES_A_WORD - 1)
    entries = {
        word_key(w): [*coded.get(w, unknown), bits.get(w, 0)] for w in sorted({*coded, *bits})
    }
    keys = sorted(entries)
    bit_centres = np.unpackbits(np.arange(CODES, dtype=np.uint8)[:, None], axis=1)
    centres = np.block(
        [
            [centres, np.zeros((len(centres), bit_centres.shape[1]))],
            [np.zeros((CODES, centres.shape[1])), bit_centres],
        ]
    )
    options.work.mkdir(parents=True, exist_ok=True)
    codes = np.array([entries[key] for key in keys], np.uint8)
    np.savez(options.work / "lexicon.npz", keys=np.array(keys, np.uint32), codes=codes)
    np.save(options.work / "centres.npy", centres.astype(np.float32))
    common = {w for w in dictionary if w in vectors and len(w) > 3 and bits[w] == PLAIN_WORD}
    (options.work / "common_words.txt").write_text("\n".join(sorted(common)), "utf-8")
    shutil.copyfile(hf_hub_download(BASE, "vocab.txt"), options.work / "vocab.txt")


if __name__ == "__main__":
    main()
