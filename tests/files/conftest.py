import json

import pytest

from memory.files.readers import read_messages


@pytest.fixture
def reading(tmp_path):
    """What is read from a file that holds the bytes, the text, or the value as JSON."""

    def write_and_read(name, content, **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_messages(path, **options)

    return write_and_read


@pytest.fixture
def read(reading):
    """The rows of such a file, without replies."""
    return lambda *file, **options: [r for r in reading(*file, **options).rows if not r.is_reply]
