"""Tell a file's format and read its messages."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from memory.errors import InputError
from memory.files.readers.decoding import decode, read_bytes
from memory.files.readers.documents import read_chatgpt, read_json
from memory.files.readers.lines import read_lines
from memory.files.readers.records import BadRowError, Record
from memory.files.readers.rows import Row, rows_of
from memory.files.readers.tables import find_header, read_table

READERS: dict[str, Callable[[str], Iterator[Record]]] = {
    "text": read_lines,
    "jsonl": read_json,
    "csv": read_table,
    "openai": read_json,
    "chatgpt": read_chatgpt,
}
FORMATS = tuple(READERS)
STARTS_AS_JSON = re.compile(r'[\s\[]*\{\s*"[^"\n]*"\s*:')
FENCED = re.compile(r"\A```\w*\n(.*\n)```\s*\Z", re.DOTALL)
CONVERSATIONS = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")
LARGEST_UNPACKED = 2 * 1024**3  # bytes


def read_messages(
    path: Path | str, *, format: str | None = None, day_first: bool | None = None
) -> Iterator[Row]:
    """The user's messages in the file, in its order. A bad row raises `InputError`."""
    if format is not None and format not in READERS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    for name, text in texts_in(path):
        if not text.strip():
            continue
        # Data copied from a chat keeps its code fence. Blanking it keeps the line numbers.
        text = FENCED.sub(r"\n\1", text)
        try:
            yield from rows_of(list(READERS[format or detect(name, text)](text)), day_first)
        except BadRowError as error:
            raise InputError(f"{name}, {error}") from error


def detect(name: str, text: str) -> str:
    suffix = Path(name).suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or STARTS_AS_JSON.match(text):
        return "jsonl"  # its reader tells the JSON shapes apart
    if suffix in (".csv", ".tsv"):
        return "csv"
    header = find_header(text)
    return "csv" if header and header.known > 1 else "text"


def texts_in(path: Path | str) -> Iterator[tuple[str, str]]:
    """The file's name and text, or those of each conversations file in ChatGPT's zip."""
    data = read_bytes(path)
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield str(path), decode(data, str(path))
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [one for one in archive.infolist() if CONVERSATIONS.search(one.filename)]
            if not members:
                raise InputError(
                    f"{path} holds no conversations.json, so it is not a ChatGPT export. "
                    "Unpack it and name a file inside or, if it is a spreadsheet, save it as CSV."
                )
            if sum(member.file_size for member in members) > LARGEST_UNPACKED:
                raise InputError(f"{path} unpacks to over 2 GB. Unpack it and name a file inside.")
            for member in sorted(members, key=lambda one: one.filename):
                name = f"{path}/{member.filename}"
                yield name, decode(archive.read(member), name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{path} can't be unpacked: {error}. Download it again, or unpack it yourself and "
            "name its conversations.json."
        ) from error
