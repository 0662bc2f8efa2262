"""The `mcp` command."""

import os
import socket
from importlib.util import find_spec

import click

from agent.cli import display
from agent.cli.session import Session
from memory import InputError, ResourceError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8765


@click.command()
@click.option("--http", is_flag=True, help="Serve streamable HTTP instead of stdio.")
@click.option("--host", metavar="ADDRESS", help=f"With --http (default {DEFAULT_HOST}).")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"With --http (default {DEFAULT_PORT}; 0 takes a free one).",
)
@click.pass_obj
def mcp(session: Session, http: bool, host: str | None, port: int | None) -> None:
    """Serve this user's memory to an MCP client.

    Over HTTP, any address but loopback needs a bearer token in ENTITY_MEMORY_MCP_TOKEN.
    """
    if not http and (host is not None or port is not None):
        raise InputError("--host and --port go with --http. Add it.")
    if not find_spec("mcp"):
        raise ResourceError("The MCP SDK is not installed. Install entity-memory[mcp].")
    session.serving = True
    if http:
        _serve_http(session, host or DEFAULT_HOST, DEFAULT_PORT if port is None else port)
    else:
        from memory.integrations.mcp import mcp_server

        mcp_server(session.memory).run()


def _serve_http(session: Session, host: str, port: int) -> None:
    import uvicorn

    from memory.integrations.mcp import http_app

    app = http_app(session.memory, host, os.environ.get("ENTITY_MEMORY_MCP_TOKEN", "").strip())
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise ResourceError(
            f"Can't listen on {name}:{port}: {error.strerror}. Choose another --host or --port."
        ) from error
    with listener:
        note = f"Serving http://{name}:{listener.getsockname()[1]}/mcp until Ctrl-C."
        display.console(stderr=True).print(display.quiet(note))
        # Clients hold streams open, which must not hold up Ctrl-C.
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])
