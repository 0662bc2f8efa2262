"""Turn a user's file into text, however their editor or spreadsheet saved it."""

import codecs
import re
from pathlib import Path

from memory.errors import InputError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
NOT_TEXT = (
    b"PK\x03\x04",
    b"%PDF-",
    b"\xd0\xcf\x11\xe0",
    b"\x1f\x8b",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"SQLite format 3\0",
    b"{\\rtf",
)
STRAY_BYTES = re.compile("[\udc80-\udcff]+")
# A mark at the start of a later line is left by joining files.
LINE_END = re.compile("\r\r?\n\ufeff?|\r|\n\ufeff")


def read_text(path: Path | str) -> str:
    """The file's text, with no byte-order mark and with `\\n` line ends."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path | str) -> bytes:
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
    if data.startswith(NOT_TEXT):
        raise InputError(f"{name} is not a text file. Save or export it as UTF-8 text or CSV.")
    encoding = wide_encoding(data)
    try:
        text = data.decode(encoding) if encoding else decode_narrow(data, name)
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name} starts as {error.encoding.upper()} but is damaged at byte {error.start}. "
            "Save it again as UTF-8."
        ) from error
    # Old Windows tools end a file with Ctrl-Z.
    return LINE_END.sub("\n", text).lstrip("\ufeff").removesuffix("\x1a")


def wide_encoding(data: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as zeros in every other byte.
    even, odd = data[0:4096:2], data[1:4096:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > max(len(high) / 4, 10 * low.count(0), 1):
            return encoding
    return None


def decode_narrow(data: bytes, name: str) -> str:
    """UTF-8, with any bytes that don't fit it read as Windows-1252."""
    text = data.decode("utf-8", errors="surrogateescape")
    strays = list(STRAY_BYTES.finditer(text))
    # Western text has an accent here and there. Runs of them are another script's code page.
    in_runs = sum(len(stray[0]) for stray in strays if len(stray[0]) > 2)
    foreign = in_runs * 2 > sum(len(stray[0]) for stray in strays)

    def as_windows(stray: re.Match[str]) -> str:
        raw = stray[0].encode("utf-8", errors="surrogateescape")
        letters = raw.decode("cp1252", errors="replace")
        if foreign or "\ufffd" in letters:
            line = text.count("\n", 0, stray.start()) + 1
            raise InputError(
                f"{name}, line {line}: the bytes {raw[:8].hex(' ')} are neither UTF-8 nor "
                "Windows-1252 text. Save the file again as UTF-8."
            )
        return letters

    return STRAY_BYTES.sub(as_windows, text) if strays else text
