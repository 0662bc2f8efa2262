from contextlib import ExitStack

import pytest

from tests.resolve.marked import Chat


@pytest.fixture
def chat():
    """Opens a memory with these settings and adds the marked messages."""
    with ExitStack() as stack:

        def opened(messages, **settings):
            new = Chat(**settings)
            stack.enter_context(new.memory)
            return new.say(messages)

        yield opened
