from contextlib import ExitStack
from unittest.mock import patch

import pytest

from memory.schema.reading import Reading
from tests.resolve.marked import Chat


@pytest.fixture
def chat():
    """Opens a memory with these settings and adds the marked messages.

    The reader finds nothing, so these tests hold whatever its weights are.
    """
    with ExitStack() as stack:
        stack.enter_context(patch("memory.extract.model.reader.read", lambda *_: Reading()))

        def opened(messages, **settings):
            new = Chat(**settings)
            stack.enter_context(new.memory)
            return new.say(messages)

        yield opened
