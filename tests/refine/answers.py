"""A memory with the labelled reader and a real ChatOpenAI, and answers for the server to give."""

import json
import threading
from contextlib import contextmanager
from unittest.mock import patch

from memory import EntityMemory, Settings
from memory.integrations import ChatRefiner
from memory.refine.proposals import KINDS
from tests.labelled import Talk
from tests.support import PATIENCE

ON = Settings(embeddings=False, reranker=False, refine=True)


@contextmanager
def refining(server, db=":memory:", settings=ON, like=None, **model):
    """With `like`, the reader knows the labels of that talk."""
    talk = like or Talk(None)
    refiner = ChatRefiner(server.model(**model))
    with (
        patch("memory.extract.model.reader.read", talk.read),
        EntityMemory(db, "ana", settings, refiner=refiner) as talk.memory,
    ):
        yield talk


def sent(request):
    return json.loads(request.turns[-1][1])


def numbered(request):
    return [row for row in sent(request)["messages"] if "n" in row]


def answer(*proposals):
    """A server's step. A claim is named by its wording, and looked up in the request."""

    def step(request):
        ids = {row.get("is") or row["was"]: row["id"] for row in sent(request)["claims"]}
        lists = {kind: [] for kind in KINDS}
        for kind, fields in proposals:
            claim = {"claim": ids[fields["claim"]]} if isinstance(fields.get("claim"), str) else {}
            lists[kind].append(fields | claim)
        return json.dumps(lists)

    return step


def add(message, quote, claim, stance="holds"):
    subject, attribute, value = claim.split(" | ")
    attribute, _, label = attribute.partition(":")
    fields = {"subject": subject, "attribute": attribute, "label": label, "value": value}
    return propose("add", message, quote, stance=stance, **fields)


def propose(kind, message, quote, **fields):
    return kind, {"message": message, "quote": quote, **fields}


def refine(talk, server, *proposals):
    server.script(answer(*proposals))
    report = talk.memory.refine()
    assert not report.error
    return report


class Held:
    """A step that keeps its call in flight until it is released."""

    def __init__(self, step=None):
        self.step = step or answer()
        self.reached, self.released = threading.Event(), threading.Event()

    def __call__(self, request):
        self.reached.set()
        self.released.wait(PATIENCE)
        return self.step(request)


@contextmanager
def in_flight(talk, server, *proposals):
    """The block runs while the model works on this answer."""
    held = Held(answer(*proposals))
    server.script(held)
    thread = threading.Thread(target=talk.memory.refine)
    thread.start()
    try:
        assert held.reached.wait(PATIENCE)
        yield
    finally:
        held.released.set()
        thread.join()
