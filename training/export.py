"""Write a trained network as an int8 ONNX graph of onnxruntime's fused operators."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from memory.extract.model.heads import OUTPUTS
from memory.extract.model.pieces import FEATURES_A_PIECE
from training.network import ATTENTION_HEADS, EPSILON, Network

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
        positions = self.add("Gather", self.state["positions.weight"], "positions")
        features = self.add("Gather", self.features, "features")
        features = self.add("Cast", features, to=TensorProto.FLOAT)
        features = self.add("ReduceSum", features, np.array([2]), keepdims=0)
        return self.norm(self.add("Add", pieces, positions), features, "norm")

    def layer(self, hidden: str, name: str, relation_biases: NDArray[Any]) -> str:
        weights, biases = (np.split(values, 3) for values in self.pair(f"{name}.qkv"))
        qkv = [self.linear(hidden, *part) for part in zip(weights, biases, strict=True)]
        bias = self.add("Gather", relation_biases, "relations")
        bias = self.add("Transpose", bias, perm=[0, 3, 1, 2])
        seen = self.add(
            "MultiHeadAttention", *qkv, "", "", bias, num_heads=ATTENTION_HEADS, domain=FUSED
        )
        hidden = self.norm(hidden, self.linear(seen, *self.pair(f"{name}.mix")), f"{name}.mix_norm")
        wide = self.add("Gelu", self.linear(hidden, *self.pair(f"{name}.up")), domain=FUSED)
        return self.norm(hidden, self.linear(wide, *self.pair(f"{name}.down")), f"{name}.down_norm")


def to_onnx(network: Network) -> bytes:
    graph = Graph(network)
    hidden = graph.embed()
    for number, layer in enumerate(network.layers):
        hidden = graph.layer(hidden, f"layers.{number}", layer.biases().detach().numpy())
    weight, bias = graph.pair("head")
    scores = graph.add("Add", graph.add("MatMul", hidden, weight.T), bias)
    shapes: dict[str, list[int | str]] = {
        "pieces": [1, "length"],
        "positions": [1, "length"],
        "features": [1, "length", FEATURES_A_PIECE],
        "relations": [1, "length", "length"],
    }
    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, s) for n, s in shapes.items()]
    output = helper.make_tensor_value_info(scores, TensorProto.FLOAT, [1, "length", OUTPUTS])
    model: onnx.ModelProto = helper.make_model(
        helper.make_graph(graph.nodes, "reader", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def export(network: Network, folder: Path) -> None:
    model = to_onnx(network)
    files = {
        "reader.onnx": model,
        "reader.sha256": f"{hashlib.sha256(model).hexdigest()}  reader.onnx\n".encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        partial = folder / f"{name}.partial"
        partial.write_bytes(content)
        partial.replace(folder / name)
