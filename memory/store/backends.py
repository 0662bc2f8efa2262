"""Open the database that a path or URL names."""

from os import PathLike, fspath
from pathlib import Path

from memory.errors import InputError, ResourceError
from memory.store.database import Database
from memory.store.sqlite import Sqlite


def open_database(db: str | PathLike[str]) -> Database:
    location = fspath(db) if isinstance(db, str | PathLike) else ""
    scheme, is_url, _ = location.partition("://")
    if is_url and scheme in ("postgresql", "postgres"):
        try:
            from memory.store.postgres import Postgres
        except ImportError as error:
            raise ResourceError(
                "PostgreSQL needs the postgres extra. In a checkout: pip install '.[postgres]'"
            ) from error
        return Postgres(location)
    if is_url or not location.strip() or "\0" in location:
        raise InputError('db must be the path of a file, ":memory:" or a postgresql:// URL.')
    return Sqlite(None if location == ":memory:" else Path(location).expanduser().absolute())
