"""Read the user's files: their text, and the messages in them."""

from memory.files.readers.decoding import read_text
from memory.files.readers.files import FORMATS, read_messages
from memory.files.readers.rows import Row

__all__ = ["FORMATS", "Row", "read_messages", "read_text"]
