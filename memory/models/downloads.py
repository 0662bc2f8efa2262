"""Fetch model files into the cache folder: hash-checked, atomic, and one process at a time."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from memory.errors import ResourceError

CHANNEL = "conda-forge"
# A stalled server must not hold the lock for ever.
PATIENCE = 30  # seconds
SLOWEST = 50_000  # bytes a second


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
        root = error.__cause__ or error
        cause = (str(root).splitlines() or [type(root).__name__])[0].rstrip(".")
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


def fetch_conda_package(spec: str, sha256: str, folder: Path) -> None:
    """Unpack a `noarch` package of conda-forge into the folder."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer, extract
    from tqdm import tqdm

    async def fetch() -> None:
        # rattler's time-out is for a whole request, so it has to allow for the size.
        gateway = Gateway(cache_dir=folder / "index", client=Client(timeout=2 * PATIENCE))
        [records] = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
        record = next((r for r in records if r.sha256 and r.sha256.hex() == sha256), None)
        if record is None:
            raise ResourceError(f"conda-forge lists no {spec} with the expected hash")
        archive, title = folder / record.file_name, f"Fetching {record.file_name}"
        client = Client(timeout=PATIENCE + (record.size or 0) // SLOWEST)
        with (
            archive.open("wb") as file,
            tqdm.wrapattr(file, "write", total=record.size, desc=title, leave=False) as bar,
        ):
            await download_to_writer(client, record.url, bar)
        check_hash(archive, sha256)
        extract(archive, folder / "unpacked")

    # A notebook's own thread already runs an event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, fetch()).result()


def fetch_hub_file(repository: str, name: str, sha256: str, target: Path) -> None:
    """Copy one file of a Hugging Face model to `target`."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the library loads
    from huggingface_hub import hf_hub_download

    with TemporaryDirectory(dir=target.parent) as scratch:
        # Unless forced, it spends minutes retrying a server that can't be reached.
        path = hf_hub_download(
            repository,
            name,
            local_dir=scratch,
            token=False,
            force_download=True,
            etag_timeout=PATIENCE,
        )
        check_hash(Path(path), sha256)
        Path(path).replace(target)
