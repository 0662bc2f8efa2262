"""Put the page's parts and its data into one HTML document."""

import base64
import hashlib
import json
from importlib.resources import files
from os import PathLike
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from agent.picture.contents import contents_of
from memory import EntityMemory, InputError

# They are joined into one module, in this order.
SCRIPTS = ("model", "elements", "layout", "map", "panel", "timeline", "app")


def write_picture(memory: EntityMemory, path: str | PathLike[str]) -> None:
    target = Path(path).expanduser()
    # This also keeps a slip of the hand from overwriting the database.
    if target.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The picture is a web page, so {path} needs a name that ends in .html.")
    page = render(memory)
    try:
        # A new file takes the old one's place, so that neither its mode nor its readers carry over.
        with TemporaryDirectory(dir=target.parent, prefix=".picture-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            draft.write_text(page, encoding="utf-8", newline="\n")
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Can't write {path}: {error.strerror}. Check that its folder exists and is yours."
        ) from error


def render(memory: EntityMemory) -> str:
    style = _part("style.css")
    script = "\n".join(_part(f"{name}.js") for name in SCRIPTS)
    # With no "<" in it, no remembered text can end the element that holds the data.
    data = json.dumps(contents_of(memory), separators=(",", ":")).replace("<", "\\u003c")
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    page = Template(_part("page.html"))
    return page.substitute(policy=policy, style=style, data=data, script=script)


def _part(name: str) -> str:
    return (files("agent.picture") / "page" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
