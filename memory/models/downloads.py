"""Fetch model files into the cache folder: hash-checked, atomic, and one process at a time."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, cast

from memory.errors import ResourceError


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("ENTITY_MEMORY_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("entity-memory")


def cached(name: str, fill: Callable[[Path, Path], None], otherwise: str) -> Path:
    """The cache's folder `name`, which `fill(folder, scratch)` makes on first use.

    The folder appears whole or not at all. `otherwise` says how to do without the download.
    """
    target = cache_folder() / name
    if target.is_dir():
        return target
    from filelock import FileLock

    scratch = target.with_name(f"{name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{name}.lock")):
            if not target.is_dir():
                shutil.rmtree(scratch, ignore_errors=True)  # left by an interrupted start
                (scratch / name).mkdir(parents=True)
                try:
                    fill(scratch / name, scratch)
                    (scratch / name).rename(target)
                finally:
                    shutil.rmtree(scratch, ignore_errors=True)
    except Exception as error:  # the download clients share no error class
        cause = (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")
        raise ResourceError(
            f"Could not fetch {name} into {target.parent}: {cause}. "
            f"Check the network and that folder, then try again, or {otherwise}."
        ) from error
    return target


def check_hash(path: Path, sha256: str) -> None:
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found != sha256:
        raise ResourceError(f"{path.name} has SHA-256 {found}, not the expected {sha256}")


def save(path: Path, size: int | None, sha256: str, download: Callable[[BinaryIO], None]) -> None:
    """Let `download` write the file, with a progress bar, and check what arrived."""
    from tqdm import tqdm

    with (
        path.open("wb") as file,
        tqdm.wrapattr(file, "write", total=size, desc=f"Fetching {path.name}", leave=False) as bar,
    ):
        download(cast(BinaryIO, bar))
    check_hash(path, sha256)


def fetch_conda_package(spec: str, sha256: str, folder: Path) -> None:
    """Unpack a `noarch` package of conda-forge into the folder."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer, extract

    def fetch() -> None:
        gateway = Gateway(cache_dir=folder / "index")
        [records] = asyncio.run(gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False))
        record = next((r for r in records if r.sha256 and r.sha256.hex() == sha256), None)
        if record is None:
            raise ResourceError(f"conda-forge lists no {spec} with the expected hash")
        archive = folder / record.file_name
        save(
            archive,
            record.size,
            sha256,
            lambda file: asyncio.run(download_to_writer(Client(), record.url, file)),
        )
        extract(archive, folder / "unpacked")

    # A notebook's own thread already runs an event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(fetch).result()


def fetch_hub_file(repository: str, name: str, sha256: str, target: Path) -> None:
    """Copy one file of a Hugging Face model to `target`."""
    from huggingface_hub import get_session, hf_hub_url

    def download(file: BinaryIO) -> None:
        url = hf_hub_url(repository, name)
        with get_session().stream("GET", url, follow_redirects=True, timeout=60) as response:
            response.raise_for_status()
            for chunk in response.iter_bytes():
                file.write(chunk)

    save(target, None, sha256, download)
