"""The agent's instructions to a model, one text file each."""

from functools import cache
from importlib.resources import files
from string import Template

__all__ = ["render"]


def render(name: str, **values: str) -> str:
    """The prompt `name` with each `$key` filled in. The values are never read as templates."""
    return _template(name).substitute(values)


@cache
def _template(name: str) -> Template:
    return Template(files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip())
