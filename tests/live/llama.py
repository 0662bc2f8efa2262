"""Set up llama.cpp and SmolLM2 in the cache folder, and serve the model on the loopback."""

import asyncio
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from memory.models.downloads import cache_folder, cached

REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
OTHERWISE = "set ENTITY_MEMORY_LIVE_URL to a running server"
PATIENCE = 180


def server_program():
    if found := shutil.which("llama-server"):
        return Path(found)

    def fill(folder, scratch):
        from rattler import Gateway, VirtualPackage, install, solve

        async def fetch():
            records = await solve(
                ["conda-forge"],
                ["llama.cpp * cpu*"],
                gateway=Gateway(cache_dir=scratch / "index"),
                virtual_packages=VirtualPackage.detect(),
            )
            await install(
                records,
                folder,
                cache_dir=scratch / "packages",
                alternative_target_prefix=cache_folder() / folder.name,
            )

        asyncio.run(fetch())

    return cached("llama.cpp", fill, OTHERWISE) / "bin" / "llama-server"


def model_file():
    def fill(folder, scratch):
        from huggingface_hub import hf_hub_download

        from tests.live.smollm_to_gguf import convert

        for name in FILES:
            hf_hub_download(REPOSITORY, name, local_dir=scratch / "download")
        convert(scratch / "download", folder / "model.gguf")

    return cached(Path(REPOSITORY).name, fill, OTHERWISE) / "model.gguf"


@contextmanager
def serving(log, longest=80):
    """The base URL of a server that runs for as long as the block."""
    command = [server_program(), "-m", model_file(), "-c", "4096", "--jinja"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    # Greedy and short, so that a run can be repeated and ends soon.
    command += ["--host", "127.0.0.1", "--port", str(port), "--temp", "0", "-np", "1"]
    command += ["-n", str(longest)]
    command += ["--threads", os.environ.get("OMP_NUM_THREADS", "-1")]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            _wait_until_ready(server, f"http://127.0.0.1:{port}/health", log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def _wait_until_ready(server, url, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=5):
            return
        time.sleep(0.5)
    raise RuntimeError(f"llama-server did not start:\n{log.read_text()[-2000:]}")
