"""Word lists, which sit in a `data` folder beside the code that uses them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(package: str, name: str) -> dict[str, Any]:
    """The table in `<package>/data/<name>.toml`. It is shared, so leave it unchanged."""
    return tomllib.loads((files(package) / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def words(package: str, name: str, key: str) -> frozenset[str]:
    """One entry of such a table: a list, or a string of words parted by white space."""
    entry = load(package, name)[key]
    return frozenset(entry.split() if isinstance(entry, str) else entry)
