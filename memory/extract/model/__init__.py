"""The reader: one small transformer on onnxruntime. `training/` holds its recipe."""
