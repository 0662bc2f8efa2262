"""Score the memory on a user's own labelled cases. See docs/evaluation.md."""

from memory.evaluation.report import Report
from memory.evaluation.trials import evaluate

__all__ = ["Report", "evaluate"]
