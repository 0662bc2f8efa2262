"""Train the name tagger: `python -m training.train PUBLIC_DATA_FOLDER WORK_FOLDER`."""

import argparse
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from memory.extract.pieces import LABELS, Reader
from training.augment import Augmenter
from training.export import agreement, export
from training.network import Network, pretrained
from training.rows import HERE, Part, Row, flatten, read_marked, read_public

PUBLIC_FILES = ("names-wnut17-train.jsonl", "names-btc-train.jsonl")
# How often an epoch draws a public row: comments and casual posts are closer to chat than news.
SHARES = {"wnut17:emerging": 2.0, "btc:b": 1.0, "btc:h": 1.0, "": 0.35}
CORPUS_SWAPS, PUBLIC_SWAPS, JOINED = 0.55, 0.15, 0.08
SLOT_REPEATS = 6
BATCH_PIECES, MAX_WORDS = 640, 80
WARMUP, DECAY, SAVE_EVERY = 60, 0.7, 200
SMOOTHING, IGNORED = 0.02, -100

Example = tuple[Tensor, Tensor, Tensor]


def encode(reader: Reader, row: Row) -> Example:
    text, names = flatten(row)
    words = reader.words(text)[:MAX_WORDS]
    window = reader.window(words)
    labels = [IGNORED] * len(window.pieces)
    for word, first in zip(words, window.firsts, strict=True):
        labels[first] = 0
        for start, end, kind in names:
            if start < word.end and word.start < end:
                labels[first] = LABELS.index(f"{'B' if word.start <= start else 'I'}-{kind}")
    return torch.tensor(window.pieces), torch.tensor(window.features), torch.tensor(labels)


def epoch_rows(corpus: list[Row], public: list[tuple[str, Row]], vary: Augmenter) -> Iterator[Row]:
    for row in corpus + [row for row in corpus if any(p.kind == "any" for p in row)] * SLOT_REPEATS:
        if vary.chance(JOINED):
            row = [*row, Part(vary.random.choice("   \n")), *vary.random.choice(corpus)]
        yield vary.retype(vary.swap(row, CORPUS_SWAPS))
    for name, row in public:
        share = next(share for prefix, share in SHARES.items() if name.startswith(prefix))
        for _ in range(int(share + vary.random.random())):
            yield vary.retype(vary.swap(row, PUBLIC_SWAPS))


def batches(examples: list[Example], random: Random) -> list[list[Example]]:
    """Rows of like length together, so that little is padding."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: (len(e[0]), random.random())):
        if (len(groups[-1]) + 1) * len(example[0]) > BATCH_PIECES:
            groups.append([])
        groups[-1].append(example)
    random.shuffle(groups)
    return groups


def step(network: Network, optimiser: torch.optim.Optimizer, batch: list[Example]) -> float:
    pieces, features, labels = (
        pad_sequence(list(column), batch_first=True, padding_value=padding)
        for column, padding in zip(zip(*batch, strict=True), (0, 0, IGNORED), strict=True)
    )
    scores = network(pieces, features)
    loss = functional.cross_entropy(
        scores.flatten(0, 1), labels.flatten(), label_smoothing=SMOOTHING
    )
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
    optimiser.step()
    return float(loss.item())


def make_optimiser(network: Network) -> torch.optim.Optimizer:
    """New parameters learn faster than pretrained ones, and upper layers faster than lower."""
    new = (network.features, network.project, network.head, network.norm)
    groups = [{"params": [values for part in new for values in part.parameters()], "pace": 3.0}]
    for depth, layer in enumerate(reversed(list(network.layers))):
        groups.append({"params": list(layer.parameters()), "pace": 0.87**depth})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)


def epochs(options: argparse.Namespace) -> Iterator[list[list[Example]]]:
    """Fresh variations of the rows, for ever."""
    random = Random(options.seed)
    common_words = (options.work / "common_words.txt").read_text(encoding="utf-8").split()
    reader, vary = Reader(options.work), Augmenter(random, common_words)
    public = [row for name in PUBLIC_FILES for row in read_public(options.data / name)]
    while True:
        corpus = [row for path in sorted(HERE.glob("corpus/*.txt")) for row in read_marked(path)]
        yield batches([encode(reader, row) for row in epoch_rows(corpus, public, vary)], random)


def train(options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    network = pretrained(torch.from_numpy(np.load(options.work / "centres.npy")))
    if options.start:
        network.load_state_dict(torch.load(options.start))
    optimiser = make_optimiser(network)
    started, losses = time.monotonic(), []
    for number, batch in enumerate(chain.from_iterable(epochs(options)), 1):
        left = 1 - (time.monotonic() - started) / (60 * options.minutes)
        if left <= 0:
            break
        for group in optimiser.param_groups:
            group["lr"] = options.rate * group["pace"] * min(number / WARMUP, 1, left / DECAY)
        losses.append(step(network, optimiser, batch))
        if number % SAVE_EVERY == 0:
            print(f"step {number}: loss {fmean(losses[-SAVE_EVERY:]):.4f}", flush=True)
            torch.save(network.state_dict(), options.work / "state.pt")
    print(f"done after {len(losses)} steps")
    torch.save(network.state_dict(), options.work / "state.pt")
    export(network, options.work)
    print(f"int8 and float agree on {agreement(network, options.work):.2%} of words")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the name tagger and write its weights.")
    parser.add_argument("data", type=Path, help=f"the folder with {' and '.join(PUBLIC_FILES)}")
    parser.add_argument("work", type=Path, help="the folder that training.lexicon prepared")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--start", type=Path, help="the state.pt of an earlier run, to go on from")
    parser.add_argument("--rate", type=float, default=2e-4)
    parser.add_argument("--seed", type=int, default=0)
    train(parser.parse_args())


if __name__ == "__main__":
    main()
