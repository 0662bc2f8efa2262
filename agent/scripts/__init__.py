"""Scripted multi-turn tests. The format is described in docs/scripts.md."""

from agent.scripts.runner import run_files

__all__ = ["run_files"]
