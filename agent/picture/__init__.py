"""A picture of one user's memory, as a single page that works offline."""

from agent.picture.document import render, write_picture

__all__ = ["render", "write_picture"]
