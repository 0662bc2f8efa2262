import pytest

from tests.chat_server import ChatServer
from tests.refine.answers import answer, refining


@pytest.fixture
def server():
    with ChatServer(default=answer()) as started:
        yield started


@pytest.fixture
def talk(server):
    with refining(server) as opened:
        yield opened
