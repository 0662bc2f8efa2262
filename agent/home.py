"""Where the command line and LangGraph's server keep their memory by default."""

import os
from pathlib import Path

DEFAULT_USER = "default"


def default_db() -> Path:
    from platformdirs import user_data_path

    chosen = os.environ.get("ENTITY_MEMORY_HOME")
    folder = Path(chosen).expanduser() if chosen else user_data_path("entity-memory")
    return folder / "memory.db"
