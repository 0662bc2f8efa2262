"""Run the stages: the queue, the worker, decisions and rebuilds."""
