"""Read the user's files: their text, and the messages in them."""

from memory.readers.decoding import read_text
from memory.readers.files import FORMATS, read_messages
from memory.readers.rows import Row

__all__ = ["FORMATS", "Row", "read_messages", "read_text"]
