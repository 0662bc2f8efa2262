"""Train the reader: `python -m training.train PUBLIC_DATA_FOLDER WORK_FOLDER`."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import torch
from torch.optim import swa_utils

from memory.extract.model.pieces import Splitter
from training import sources
from training.augment import Augmenter
from training.compose import Composer
from training.examples import ROW, Batch, batch_of, examples, packed
from training.export import export
from training.labels import Conversation
from training.loss import WEIGHTS, losses
from training.network import Network, pretrained, restored

NAME_FILES = ("names-wnut17-train.jsonl", "names-btc-train.jsonl", "names-crossner-train.jsonl")
# How often a round draws a row of names: comments and casual posts are closer to chat than news.
SHARES = {"wnut17:emerging": 0.9, "btc:b": 0.35, "btc:h": 0.35, "crossner": 0.02, "": 0.12}
CORPUS_SHARE, SLOT_SHARE = 0.22, 1.5
EVENTLESS_SHARE = 0.3  # of public chats in which nothing is claimed
CORPUS_SWAPS, PUBLIC_SWAPS = 0.55, 0.15
FRAMED, JOINED, FOREIGN = 1700, 900, 250  # conversations that are composed for each round
ROWS_A_BATCH = 8
MASKED, MASK = 0.04, 103  # the share of pieces that are hidden, so that no one word decides
AVERAGE_EVERY, AVERAGE_DECAY = 10, 0.975  # the shipped weights are a running average
WARMUP, SAVE_EVERY = 40, 200


def drawn(options: argparse.Namespace, random: Random) -> Iterator[Conversation]:
    """One round's conversations, freshly varied."""
    corpus = [*sources.conversations(), *sources.voices(options.data)]
    common_words = (options.work / "common_words.txt").read_text(encoding="utf-8").split()
    vary = Augmenter(random, common_words, corpus).vary

    def times(share: float) -> range:
        return range(int(share + random.random()))

    yield from (vary(conversation, CORPUS_SWAPS) for conversation in corpus)
    composer = Composer(random, corpus)
    for compose, count in ((composer.framed, FRAMED), (composer.joined, JOINED)):
        yield from (vary(compose(), CORPUS_SWAPS) for _ in range(count))
    yield from ([line] for line in sources.foreign_lines(random, FOREIGN))
    for chat in sources.public_conversations(options.data):
        is_eventful = any(message.claims or message.stretches for message in chat)
        yield from (vary(chat, PUBLIC_SWAPS) for _ in times(is_eventful or EVENTLESS_SHARE))
    for path in sorted(sources.HERE.glob("names_corpus/*.txt")):
        for line in sources.name_lines(path):
            share = SLOT_SHARE if sources.SLOT in line.text else CORPUS_SHARE
            yield from (vary([line], CORPUS_SWAPS) for _ in times(share * options.names))
    for name in NAME_FILES:
        for id, row in sources.public_names(options.data / name):
            share = next(share for prefix, share in SHARES.items() if id.startswith(prefix))
            yield from (vary([row], PUBLIC_SWAPS) for _ in times(share * options.names))


def batches(options: argparse.Namespace) -> Iterator[Batch]:
    random, splitter = Random(options.seed), Splitter(options.work)
    while True:
        rows = packed([x for c in drawn(options, random) for x in examples(splitter, c)])
        random.shuffle(rows)
        print(f"a round of {len(rows) // ROWS_A_BATCH} steps", flush=True)
        for start in range(0, len(rows), ROWS_A_BATCH):
            yield batch_of(rows[start : start + ROWS_A_BATCH])


def make_optimiser(network: Network, frozen: int) -> torch.optim.Optimizer:
    """New parameters learn faster than pretrained ones, and upper layers faster than lower."""
    inputs = torch.nn.ModuleList([network.features, network.project, network.norm])
    groups = [(inputs.parameters(), 1.0), (network.head.parameters(), 4.0)]
    for depth, layer in enumerate(reversed(list(network.layers))):
        groups.append((iter([layer.earlier]), 30.0))
        groups.append((iter([p for p in layer.parameters() if p is not layer.earlier]), 0.9**depth))
    for part in [inputs, *network.layers[:frozen]] if frozen else ():
        part.requires_grad_(False)
    paced = [{"params": list(values), "pace": pace} for values, pace in groups]
    return torch.optim.AdamW(paced, betas=(0.9, 0.99), weight_decay=0.01, fused=True)


def train(options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    if options.start:
        network = restored(torch.load(options.start))
    else:
        network = pretrained(torch.from_numpy(np.load(options.work / "centres.npy")))
    optimiser = make_optimiser(network, options.frozen)
    average = swa_utils.AveragedModel(
        network, multi_avg_fn=swa_utils.get_ema_multi_avg_fn(AVERAGE_DECAY)
    )
    started, seen = time.monotonic(), defaultdict[str, list[float]](list)
    for number, batch in enumerate(batches(options), 1):
        left = 1 - (time.monotonic() - started) / (60 * options.minutes)
        if left <= 0:
            break
        rate = options.rate * min(number / WARMUP, 1, left / options.decay)
        for group in optimiser.param_groups:
            group["lr"] = rate * group["pace"]
        pieces, *rest = batch.inputs
        pieces = pieces.masked_fill((torch.rand(pieces.shape) < MASKED) & (pieces > MASK), MASK)
        with torch.autocast("cpu", torch.bfloat16, enabled=options.bfloat16):
            scores = network(pieces, *rest)
        found = losses(scores.float(), batch)
        total = torch.stack([WEIGHTS[head] * loss.sum() for head, loss in found.items()]).sum()
        optimiser.zero_grad()
        torch.autograd.backward(total / (ROWS_A_BATCH * ROW))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        if number % AVERAGE_EVERY == 0:
            average.update_parameters(network)
        for head, loss in found.items():
            seen[head] += loss.tolist()
        if number % SAVE_EVERY == 0:
            means = (f"{head} {fmean(own):.3f}" for head, own in sorted(seen.items()) if own)
            print(f"step {number}:", *means, flush=True)
            seen.clear()
            torch.save(average.module.state_dict(), options.work / "state.pt")
    torch.save(average.module.state_dict(), options.work / "state.pt")
    export(average.module, options.work)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the reader and write its weights.")
    parser.add_argument("data", type=Path, help="the folder with the public -train.jsonl files")
    parser.add_argument("work", type=Path, help="the folder that training.lexicon prepared")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--start", type=Path, help="the state.pt of an earlier run, to go on from")
    parser.add_argument("--rate", type=float, default=3e-4)
    parser.add_argument("--decay", type=float, default=0.7, help="the share of time it falls for")
    parser.add_argument("--names", type=float, default=1.0, help="scales the names-only text")
    parser.add_argument("--frozen", type=int, default=0, help="lower layers to leave as they are")
    parser.add_argument("--bfloat16", action="store_true", help="faster with avx512_bf16")
    parser.add_argument("--seed", type=int, default=0)
    train(parser.parse_args())


if __name__ == "__main__":
    main()
