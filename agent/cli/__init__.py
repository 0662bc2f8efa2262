"""The command line and the REPL, which share one set of operations."""

from agent.cli.program import main

__all__ = ["main"]
