"""Turn a user's file into text, however their editor or spreadsheet saved it."""

import io
from contextlib import suppress
from os import PathLike
from pathlib import Path

from memory.errors import InputError

# Left to choose among all encodings, the library misreads short files.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]  # likewise, unless the bytes hold a zero


def read_text(path: str | PathLike[str]) -> str:
    """The file's text, with no byte-order mark and with `\\n` line ends."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: str | PathLike[str]) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}. Check the path.") from error
    except IsADirectoryError as error:
        raise InputError(f"{path} is a folder. Name a file inside it.") from error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {path}: {cause}. Check the path and its rights.") from error


def decode(data: bytes, name: str) -> str:
    # Joined files hold several marks, and old Windows tools end a file with Ctrl-Z.
    text = _characters(data, name).replace("\ufeff", "").removesuffix("\x1a")
    return io.StringIO(text, newline=None).read()


def _characters(data: bytes, name: str) -> str:
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()  # the library can take valid UTF-8 for Windows-1252
    from charset_normalizer import from_bytes

    encodings = ENCODINGS + UNMARKED_UTF_16 if b"\0" in data else ENCODINGS
    if match := from_bytes(data, cp_isolation=encodings).best():
        return str(match)
    raise InputError(f"{name} is not a text file that can be read. Save it as UTF-8 text.")
