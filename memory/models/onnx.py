"""The one place that loads onnxruntime."""

import os
from pathlib import Path
from typing import Any


def _onnxruntime() -> Any:
    # Unless told otherwise before it loads, onnxruntime keeps a device id and reports to Microsoft.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


def fold_constants(model: Path, target: Path) -> None:
    """Save the model with its constants worked out, in a form that suits any processor."""
    onnxruntime = _onnxruntime()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath, options.log_severity_level = str(target), 3
    onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def open_session(model: Path, threads: int = 1) -> Any:
    onnxruntime = _onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    # These would keep memory for every input length.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
