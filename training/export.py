"""Write a trained network as an int8 ONNX graph of onnxruntime's fused operators."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from memory.extract.pieces import FEATURES_A_PIECE, LABELS, Reader
from training.network import EPSILON, HEADS, LAYERS, Network
from training.rows import HERE, flatten, read_marked

FUSED = "com.microsoft"
# Seven bits: with eight, products overflow on x86 processors that lack VNNI.
MATRIX_LIMIT = 63


def quantise(values: NDArray[Any], axis: int, limit: int) -> tuple[NDArray[Any], NDArray[Any]]:
    scales = np.abs(values).max(axis=axis, keepdims=True).clip(1e-8) / limit
    return np.round(values / scales).astype(np.int8), scales.astype(np.float32)


class Graph:
    """Collects nodes; each method returns the name of its result."""

    def __init__(self, network: Network) -> None:
        self.state = {name: value.numpy() for name, value in network.state_dict().items()}
        self.features = network.feature_table().detach().numpy().astype(np.float16)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        result = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def pair(self, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self.state[f"{name}.weight"], self.state[f"{name}.bias"]

    def linear(self, hidden: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        matrix, scales = quantise(weight.T, 0, MATRIX_LIMIT)
        return self.add("DynamicQuantizeMatMul", hidden, matrix, scales[0], "", bias, domain=FUSED)

    def norm(self, left: str, right: str, name: str) -> str:
        total = self.add("Add", left, right)
        return self.add("LayerNormalization", total, *self.pair(name), epsilon=EPSILON)

    def embed(self) -> str:
        table, scales = quantise(self.state["pieces.weight"], 1, 127)
        pieces = self.add("Cast", self.add("Gather", table, "pieces"), to=TensorProto.FLOAT)
        pieces = self.add("Mul", pieces, self.add("Gather", scales, "pieces"))
        length = self.add("Shape", "pieces", start=1)
        positions = self.add("Slice", self.state["positions.weight"], np.array([0]), length)
        features = self.add("Gather", self.features, "features")
        features = self.add("Cast", features, to=TensorProto.FLOAT)
        features = self.add("ReduceSum", features, np.array([2]), keepdims=0)
        return self.norm(self.add("Add", pieces, positions), features, "norm")

    def layer(self, hidden: str, name: str) -> str:
        weights, biases = (np.split(values, 3) for values in self.pair(f"{name}.qkv"))
        qkv = [self.linear(hidden, *part) for part in zip(weights, biases, strict=True)]
        seen = self.add("MultiHeadAttention", *qkv, num_heads=HEADS, domain=FUSED)
        hidden = self.norm(hidden, self.linear(seen, *self.pair(f"{name}.mix")), f"{name}.mix_norm")
        wide = self.add("Gelu", self.linear(hidden, *self.pair(f"{name}.up")), domain=FUSED)
        return self.norm(hidden, self.linear(wide, *self.pair(f"{name}.down")), f"{name}.down_norm")


def to_onnx(network: Network) -> bytes:
    graph = Graph(network)
    hidden = graph.embed()
    for layer in range(LAYERS):
        hidden = graph.layer(hidden, f"layers.{layer}")
    weight, bias = graph.pair("head")
    chances = graph.add("Softmax", graph.add("Add", graph.add("MatMul", hidden, weight.T), bias))
    inputs = [
        helper.make_tensor_value_info("pieces", TensorProto.INT64, [1, "length"]),
        helper.make_tensor_value_info(
            "features", TensorProto.INT64, [1, "length", FEATURES_A_PIECE]
        ),
    ]
    output = helper.make_tensor_value_info(chances, TensorProto.FLOAT, [1, "length", len(LABELS)])
    model: onnx.ModelProto = helper.make_model(
        helper.make_graph(graph.nodes, "tagger", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def export(network: Network, folder: Path) -> None:
    model = to_onnx(network)
    files = {
        "tagger.onnx": model,
        "tagger.sha256": f"{hashlib.sha256(model).hexdigest()}  tagger.onnx\n".encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        partial = folder / f"{name}.partial"
        partial.write_bytes(content)
        partial.replace(folder / name)


def agreement(network: Network, folder: Path) -> float:
    """The share of the words in check.txt that the exported model labels as the network does."""
    reader, session = Reader(folder), onnxruntime.InferenceSession(folder / "tagger.onnx")
    network.eval()
    same: list[bool] = []
    for text, _ in map(flatten, read_marked(HERE / "check.txt")):
        window = reader.window(reader.words(text))
        inputs = {"pieces": np.array([window.pieces]), "features": np.array([window.features])}
        exact = network(*map(torch.from_numpy, inputs.values())).detach().numpy()
        rounded = session.run(None, inputs)[0]
        same.extend((exact.argmax(-1) == rounded.argmax(-1))[0, window.firsts])
    return float(np.mean(same))
