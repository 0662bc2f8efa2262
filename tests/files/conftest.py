import json

import pytest

from memory.files.readers import read_messages


@pytest.fixture
def read(tmp_path):
    """The rows of a file that holds the bytes, the text, or the value as JSON."""

    def write_and_read(name, content, **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_messages(path, **options))

    return write_and_read
