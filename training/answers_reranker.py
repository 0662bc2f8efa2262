"""Write the reranker's ONNX graph: python -m training.answers_reranker MODEL.safetensors

The graph holds no weights. Each is a range of bytes in the publisher's own file, and onnxruntime
folds them into int8 matrices on first use, so a user needs neither PyTorch nor a converter.
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from memory.models.downloads import check_hash
from memory.models.reranker import FILES, GRAPH, INPUTS, WEIGHTS

FUSED = "com.microsoft"
LAYERS, HEADS, EPSILON = 6, 12, 1e-12
# Seven bits: with eight, products overflow on x86 processors that lack VNNI.
MATRIX_LIMIT = 63


class Graph:
    """Collects nodes; each method returns the name of its result."""

    def __init__(self, weights: Path) -> None:
        with weights.open("rb") as file:
            [size] = struct.unpack("<Q", file.read(8))
            self.header, self.first_byte = json.loads(file.read(size)), 8 + size
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        result = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def constant(self, values: NDArray[Any]) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def weight(self, name: str) -> str:
        start, end = self.header[name]["data_offsets"]
        tensor = TensorProto(
            name=name, data_type=TensorProto.FLOAT, dims=self.header[name]["shape"]
        )
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": WEIGHTS, "offset": self.first_byte + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return name

    def pair(self, name: str) -> tuple[str, str]:
        return self.weight(f"{name}.weight"), self.weight(f"{name}.bias")

    def linear(self, hidden: str, name: str) -> str:
        weight, bias = self.pair(name)
        weight = self.add("Transpose", weight)
        peaks = self.add("ReduceMax", self.add("Abs", weight), axes=[0], keepdims=0)
        scales = self.add("Div", peaks, np.array(MATRIX_LIMIT, np.float32))
        rounded = self.add("Round", self.add("Div", weight, scales))
        matrix = self.add("Cast", rounded, to=TensorProto.INT8)
        return self.add("DynamicQuantizeMatMul", hidden, matrix, scales, "", bias, domain=FUSED)

    def norm(self, left: str, right: str, name: str) -> str:
        total = self.add("Add", left, right)
        return self.add("LayerNormalization", total, *self.pair(name), epsilon=EPSILON)

    def layer(self, hidden: str, name: str) -> str:
        qkv = [self.linear(hidden, f"{name}.attention.self.{x}") for x in ("query", "key", "value")]
        seen = self.add("MultiHeadAttention", *qkv, num_heads=HEADS, domain=FUSED)
        mixed = self.linear(seen, f"{name}.attention.output.dense")
        hidden = self.norm(hidden, mixed, f"{name}.attention.output.LayerNorm")
        wide = self.add("Gelu", self.linear(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        narrow = self.linear(wide, f"{name}.output.dense")
        return self.norm(hidden, narrow, f"{name}.output.LayerNorm")


def to_onnx(weights: Path) -> bytes:
    graph = Graph(weights)
    words, types, positions = (
        graph.add("Gather", graph.weight(f"bert.embeddings.{name}_embeddings.weight"), name)
        for name in INPUTS
    )
    hidden = graph.norm(graph.add("Add", words, types), positions, "bert.embeddings.LayerNorm")
    for number in range(LAYERS):
        hidden = graph.layer(hidden, f"bert.encoder.layer.{number}")
    first = graph.add("Gather", hidden, np.array(0), axis=1)
    pooled = graph.add("Tanh", graph.add("Gemm", first, *graph.pair("bert.pooler.dense"), transB=1))
    score = graph.add("Gemm", pooled, *graph.pair("classifier"), transB=1)
    inputs = [helper.make_tensor_value_info(x, TensorProto.INT64, [1, "length"]) for x in INPUTS]
    output = helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "reranker", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


if __name__ == "__main__":
    check_hash(Path(sys.argv[1]), FILES[WEIGHTS])
    GRAPH.write_bytes(to_onnx(Path(sys.argv[1])))
