"""How far the network's scores are from a batch's targets, head by head."""

import torch
from torch import Tensor
from torch.nn import functional

from memory.extract.model import heads
from memory.extract.model.heads import HEADS
from training.examples import IGNORED, UNMARKED, Batch

# Each target's weight. A head with one target a word must not drown one with a target a claim.
WEIGHTS = {
    "names": 1.0,
    "voice": 0.3,
    "lasting": 0.3,
    "attribute": 2.0,
    "stance": 2.0,
    "implied": 0.7,
    "continues": 0.7,
    "role_word": 0.5,
    "author": 0.7,
    "subject": 2.0,
    "label": 1.2,
    "possessive": 1.0,
    "revises": 1.5,
    "foreign": 2.0,
    "opens_play": 4.0,
    "ends_play": 4.0,
}
_FLAGS = {
    flag: HEADS[head].start + column
    for head, flags in (("word_flags", heads.WORD_FLAGS), ("message_flags", heads.MESSAGE_FLAGS))
    for column, flag in enumerate(flags)
} | {"foreign": HEADS["foreign"].start}
_MAY_BE_UNMARKED = [n for n, x in enumerate(heads.NAME_LABELS) if x[2:] in ("", "thing", "pet")]


def losses(scores: Tensor, batch: Batch) -> dict[str, Tensor]:
    """Each head's loss for each of its targets."""
    flat, found = scores.flatten(0, 1), {}
    for head, targets in batch.targets.items():
        taught = targets != IGNORED
        if head in _FLAGS:
            found[head] = functional.binary_cross_entropy_with_logits(
                flat[:, _FLAGS[head]][taught], targets[taught].float(), reduction="none"
            )
            continue
        chances = flat[:, HEADS[head]][taught].log_softmax(-1)
        if head == "names":
            unmarked = chances[:, _MAY_BE_UNMARKED].logsumexp(-1, keepdim=True)
            chances = torch.cat([chances[:, :UNMARKED], unmarked], -1)
        found[head] = functional.nll_loss(chances, targets[taught], reduction="none")
    for pointer, (rows, at, distances, is_open, is_right) in batch.pointers.items():
        own, keys = scores[rows, at], scores[:, :, HEADS[f"{pointer}_key"]][rows]
        fits = (keys @ own[:, HEADS[f"{pointer}_query"], None])[..., 0] / heads.POINTER_WIDTH**0.5
        fits = fits + own[:, HEADS[f"{pointer}_distance"]].gather(1, distances)
        chances = fits.masked_fill(~is_open, -1e4).log_softmax(-1)
        found[pointer] = -chances.masked_fill(~is_right, -1e4).logsumexp(-1)
    return found
