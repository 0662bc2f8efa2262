"""Find and load the pretrained models, once a process and on first use."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from memory.errors import ResourceError
from memory.models import downloads

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_PIPELINE = "en_core_web_md"
PIPELINE_VERSION = "3.8.0"
PIPELINE_HASHES = {
    "en_core_web_md": "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
}
EMBEDDING_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
EMBEDDING_FILES = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}

P = ParamSpec("P")
T = TypeVar("T")


def load_once(load: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but two threads that ask at once share one load."""
    remembered: Callable[..., T] = cache(load)
    lock = threading.RLock()

    @wraps(load)
    def locked(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return remembered(*args, **kwargs)

    return locked


def locate_pipeline(name: str) -> str | Path:
    """What `spacy.load` needs: a folder, an installed pipeline, or a copy in the cache."""
    if (Path(name).expanduser() / "config.cfg").is_file():
        return Path(name).expanduser()
    if name.isidentifier() and find_spec(name):
        return name
    if name not in PIPELINE_HASHES:
        raise ResourceError(
            f"There is no spaCy pipeline {name!r}. Install it, name the folder that holds its "
            f"config.cfg, or choose one that is fetched for you: {', '.join(PIPELINE_HASHES)}."
        )
    full_name = f"{name}-{PIPELINE_VERSION}"

    def fill(folder: Path, scratch: Path) -> None:
        spec = f"spacy-model-{name}=={PIPELINE_VERSION}"
        downloads.fetch_conda_package(spec, PIPELINE_HASHES[name], scratch)
        for part in (scratch / "unpacked" / "site-packages" / name / full_name).iterdir():
            part.rename(folder / part.name)

    otherwise = f"install {name} or set `pipeline` to its folder"
    return downloads.cached(full_name, fill, otherwise)


@load_once
def load_pipeline(name: str, exclude: tuple[str, ...] = ()) -> "Language":
    location = locate_pipeline(name)
    import spacy

    try:
        return spacy.load(location, exclude=exclude)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The spaCy pipeline at {location} does not load: {error}. "
            "Delete or reinstall it, then try again."
        ) from error


def embedding_folder() -> Path:
    """The folder that holds the embedding model's `model_quantized.onnx` and `tokenizer.json`."""

    def fill(folder: Path, _scratch: Path) -> None:
        for name, sha256 in EMBEDDING_FILES.items():
            downloads.fetch_hub_file(EMBEDDING_REPOSITORY, name, sha256, folder / Path(name).name)

    return downloads.cached("all-MiniLM-L6-v2", fill, "set `embedding_model` to its folder")
