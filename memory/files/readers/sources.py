"""Find the files to read: the one named, or those in a folder or a zip."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath

from memory.errors import InputError
from memory.files.report import Skipped
from memory.schema.text_files import decode, read_bytes

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
DOCUMENTS = (b"%PDF-", b"{\\rtf")  # these can pass for text
SUFFIXES = (".txt", ".md", ".markdown", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".zip")
CHAT_PAGE = re.compile(r"(?:^|/)messages?_?\d*\.html$")  # worth refusing by name
# A file that an export holds beside its chats, and the names of those chats.
EXPORTS = (
    (r"users?\.json|chat\.html", r"conversations(?:-\d+)?\.json"),
    (r"channels\.json", r"[^/]+/\d{4}-\d\d-\d\d\.json"),
    (r"_chat\.txt", r"_chat\.txt"),
)
# In a zip, these need no such companion.
ZIPPED_CHATS = re.compile(r"(?:^|/)(?:conversations(?:-\d+)?\.json|[^/]*WhatsApp[^/]*\.txt)$")
LARGEST_UNPACKED = 2 * 1024**3  # bytes
DEEPEST_ZIP = 3
HIDDEN = "hidden, or a link to a folder"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)

Members = Mapping[str, Callable[[], bytes]]


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    users: Callable[[], str | None]  # the text of users.json, in the folder above the file's own

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace(os.sep, "/"))


def sources_in(path: Path) -> Iterator[Source | Skipped]:
    full = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111, as Path's own can raise
    if os.path.isdir(full):  # noqa: PTH112, likewise
        yield from _Walk(full.parent / "users.json").folder(str(path), full)
        return
    walk, data = _Walk(full.parent.parent / "users.json"), read_bytes(path)
    yield from walk.file(str(path), data, walk.users_on_disk, 0)


class _Walk:
    def __init__(self, users: Path) -> None:
        self.room = LARGEST_UNPACKED
        self.users_on_disk = cache(partial(_text, partial(read_bytes, users)))

    def file(
        self, name: str, data: bytes, users: Callable[[], str | None], depth: int
    ) -> Iterator[Source | Skipped]:
        if data.startswith(ZIP) and depth < DEEPEST_ZIP:
            yield from self.zip(name, data, depth + 1)
        elif data.startswith((*ZIP, *DOCUMENTS)):
            raise InputError(f"{name} is not a text file. Save or export it as UTF-8 text or CSV.")
        else:
            yield Source(name, decode(data, name), users)

    def folder(self, name: str, root: Path) -> Iterator[Source | Skipped]:
        members, closed = {}, list[OSError]()
        for place, folders, files in os.walk(root, onerror=closed.append):
            for folder in sorted(folders):
                if folder.startswith(".") or Path(place, folder).is_symlink():
                    folders.remove(folder)
                    yield Skipped(str(Path(name, Path(place, folder).relative_to(root))), HIDDEN)
            for file in (Path(place, one) for one in files):
                if file.is_file():
                    members[file.relative_to(root).as_posix()] = partial(read_bytes, file)
        for error in closed:
            yield Skipped(error.filename, f"{error.strerror}. Check its rights.", is_error=True)
        yield from self.members(name, members, 0)

    def zip(self, name: str, data: bytes, depth: int) -> Iterator[Source | Skipped]:
        def unpack(member: zipfile.ZipInfo) -> bytes:
            if member.file_size > self.room:
                raise InputError(f"{name} unpacks to over 2 GB. Unpack it and name the folder.")
            self.room -= member.file_size
            try:
                return archive.read(member)
            except DAMAGE as error:
                raise _damaged(name, error) from error

        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except DAMAGE as error:
            raise _damaged(name, error) from error
        members = {m.filename: partial(unpack, m) for m in archive.infolist() if not m.is_dir()}
        if members.keys() & {"[Content_Types].xml", "mimetype"}:
            raise InputError(f"{name} is an office document. Save it as CSV or as UTF-8 text.")
        yield from self.members(name, members, depth)

    def members(self, name: str, members: Members, depth: int) -> Iterator[Source | Skipped]:
        extras = _extras(list(members), is_zip=depth > 0)
        lists = {m: cache(partial(_text, members[m])) for m in members if m.endswith("users.json")}
        for member in sorted(members):
            path, where = PurePosixPath(member), f"{name.rstrip('/')}/{member}"
            if any(part.startswith((".", "__MACOSX")) for part in path.parts):
                yield Skipped(where, HIDDEN)
            elif member in extras:
                yield Skipped(where, "a file of the export that holds no chat")
            elif path.suffix.lower() not in SUFFIXES and not CHAT_PAGE.search(member):
                yield Skipped(where, "a file that is not text, Markdown, CSV or JSON")
            else:
                users = lists.get(str(path.parent.parent / "users.json"), self.users_on_disk)
                try:
                    yield from self.file(where, members[member](), users, depth)
                except InputError as error:
                    yield Skipped(where, str(error).replace(where, "it"), is_error=True)


def _extras(members: list[str], is_zip: bool) -> set[str]:
    """An export's settings and attachments, which would otherwise pass for the user's notes."""
    extras: set[str] = set()
    for companion, chat in EXPORTS:
        marks = (re.fullmatch(f"(.*/)?(?:{companion})", member) for member in members)
        for root in {mark[1] or "" for mark in marks if mark}:
            inside = {member for member in members if member.startswith(root)}
            if chats := {one for one in inside if re.fullmatch(chat, one.removeprefix(root))}:
                extras |= inside - chats
    if is_zip and (chats := set(filter(ZIPPED_CHATS.search, members))):
        extras |= set(members) - chats
    return extras


def _text(load: Callable[[], bytes]) -> str | None:
    try:
        return decode(load(), "")
    except InputError:
        return None


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name} can't be unpacked: {error}. Download it again, or unpack it yourself and "
        "name the folder."
    )
