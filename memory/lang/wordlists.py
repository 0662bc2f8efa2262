"""Word lists, which sit in `en/`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    """The table in `en/<name>.toml`. It is shared, so leave it unchanged."""
    return tomllib.loads((files(__package__) / "en" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def words(name: str, key: str) -> frozenset[str]:
    """One entry of such a table: a list, or a string of words parted by white space."""
    entry = load(name)[key]
    return frozenset(entry.split() if isinstance(entry, str) else entry)
