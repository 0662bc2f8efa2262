"""MiniLM-L6 with embeddings for letter case and lexicon codes, and the reader's heads."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from memory.extract.model.heads import OUTPUTS
from memory.extract.model.pieces import UNSEEN, Feature

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, ATTENTION_HEADS, LAYERS, PIECES, POSITIONS = 384, 12, 6, 30522, 512
EPSILON = 1e-12
DROPOUT = 0.1


class Dropout(nn.Module):
    """Cuts masks from one long random strip: drawing each afresh is slow on a CPU."""

    strip = (torch.rand(1 << 22, generator=torch.Generator().manual_seed(0)) > DROPOUT) / (
        1 - DROPOUT
    )

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        start = int(torch.randint(len(self.strip) - values.numel(), ()))
        return values * self.strip[start : start + values.numel()].view(values.shape)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, EPSILON)
        self.up = nn.Linear(WIDTH, 4 * WIDTH)
        self.down = nn.Linear(4 * WIDTH, WIDTH)
        self.down_norm = nn.LayerNorm(WIDTH, EPSILON)
        # Earlier messages start out nearly unseen, as the pretrained weights know only one text.
        self.earlier = nn.Parameter(torch.full((UNSEEN - 1, ATTENTION_HEADS), -2.5))
        self.drop = Dropout()

    def biases(self) -> Tensor:
        """What each head adds to its attention, for each of `pieces.relations`."""
        edge = torch.ones(1, ATTENTION_HEADS)
        return torch.cat([0 * edge, self.earlier, -1e4 * edge])

    def forward(self, hidden: Tensor, relations: Tensor) -> Tensor:
        qkv = self.qkv(hidden).unflatten(-1, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        query, key, value = qkv.contiguous()
        bias = (self.biases().T @ relations.flatten(2)).unflatten(2, relations.shape[2:])
        weights = (query * (WIDTH // ATTENTION_HEADS) ** -0.5 @ key.mT + bias).softmax(-1)
        seen = (weights @ value).transpose(1, 2).flatten(2)
        hidden = self.mix_norm(hidden + self.drop(self.mix(seen)))
        wide = functional.gelu(self.up(hidden))
        result: Tensor = self.down_norm(hidden + self.drop(self.down(wide)))
        return result


class Network(nn.Module):
    def __init__(self, centres: Tensor) -> None:
        super().__init__()
        self.centres = nn.Parameter(centres, requires_grad=False)
        self.project = nn.Linear(centres.shape[1], WIDTH, bias=False)
        # Frozen, so that a name never seen in training stays close to those that were.
        self.pieces = nn.Embedding(PIECES, WIDTH).requires_grad_(False)
        self.positions = nn.Embedding(POSITIONS, WIDTH).requires_grad_(False)
        self.features = nn.Embedding(len(Feature), WIDTH)
        self.norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, OUTPUTS)
        self.drop = Dropout()
        nn.init.zeros_(self.features.weight)
        nn.init.zeros_(self.project.weight)

    def feature_table(self) -> Tensor:
        """Lexicon codes share one projection, so a rare code learns from its neighbours."""
        return torch.cat([self.features.weight, self.project(self.centres)])

    def forward(
        self, pieces: Tensor, positions: Tensor, features: Tensor, relations: Tensor
    ) -> Tensor:
        """The scores of all heads for each piece."""
        hidden = self.pieces(pieces) + self.positions(positions)
        extra = functional.embedding_bag(features.flatten(0, 1), self.feature_table(), mode="sum")
        hidden = self.drop(self.norm(hidden + extra.view_as(hidden)))
        one_hot = (relations[:, None] == torch.arange(UNSEEN + 1)[:, None, None]).float()
        for layer in self.layers:
            hidden = layer(hidden, one_hot)
        scores: Tensor = self.head(self.drop(hidden))
        return scores


def restored(state: dict[str, Tensor]) -> Network:
    network = Network(state["centres"])
    network.load_state_dict(state)
    return network


def pretrained(centres: Tensor) -> Network:
    base = load_file(hf_hub_download(BASE, "model.safetensors"))
    network = Network(centres)
    state = network.state_dict()
    state["pieces.weight"] = base["embeddings.word_embeddings.weight"]
    state["positions.weight"] = (
        base["embeddings.position_embeddings.weight"]
        + base["embeddings.token_type_embeddings.weight"][0]
    )
    sources = {
        "qkv": [f"attention.self.{part}" for part in ("query", "key", "value")],
        "mix": ["attention.output.dense"],
        "mix_norm": ["attention.output.LayerNorm"],
        "up": ["intermediate.dense"],
        "down": ["output.dense"],
        "down_norm": ["output.LayerNorm"],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            for ours, theirs in sources.items():
                parts = [base[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs]
                state[f"layers.{layer}.{ours}.{kind}"] = torch.cat(parts)
    network.load_state_dict(state)
    return network
