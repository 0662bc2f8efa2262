"""Read the user's files: their text, and the messages in them."""

from memory.files.readers.files import read_messages
from memory.files.readers.formats import FORMATS
from memory.files.readers.rows import Row
from memory.schema.text_files import read_text

__all__ = ["FORMATS", "Row", "read_messages", "read_text"]
