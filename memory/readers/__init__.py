"""Read the user's files: their text, and the messages in them."""

from memory.readers.decoding import read_text

__all__ = ["read_text"]
