"""Fifty users chat at once on PostgreSQL, through one process, with two workers beside it."""

import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import quantiles

from agent import Agent
from benchmarks.chatter import Chatter
from benchmarks.ratio import milliseconds
from benchmarks.turns import stand_in_model
from memory import EntityMemory

USERS, TURNS, WORKERS = 50, 20, 2


@contextmanager
def _workers(url: str) -> Iterator[None]:
    command = [sys.executable, "-m", "agent", "worker", "--db", url]
    workers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(WORKERS)]
    try:
        yield
    finally:
        for worker in workers:
            worker.terminate()
            worker.wait()


def report(url: str) -> bool:
    """Each user sends the next message as soon as the reply is in. True if all is intact."""
    run = uuid.uuid4().hex[:8]
    said = {f"{run}-{n}": Chatter(n).take(TURNS) for n in range(USERS)}
    with _workers(url), stand_in_model() as model, Agent(url, run, model) as agent:
        agent.chat("Warm up.")
        time.sleep(15)  # the workers load their models

        def chat(user: str) -> list[float]:
            return [milliseconds(agent.for_user(user).chat, text) for text in said[user]]

        start = time.perf_counter()
        with ThreadPoolExecutor(USERS) as pool:
            times = [one for own in pool.map(chat, said) for one in own]
        views = [agent.memory.for_user(user) for user in said]
        for view in views:
            view.flush()
        seconds = time.perf_counter() - start
        faults = sum(not _is_intact(view, said[view.user]) for view in views)
        for view in (*views, agent.memory):
            view.forget_user()
    cuts = quantiles(times, n=20)
    print(
        f"{USERS} users, {WORKERS} workers, {len(times):,} turns: "
        f"{len(times) / seconds:.1f} turns a second, median {cuts[9]:.0f} ms, "
        f"p95 {cuts[18]:.0f} ms; users with anything lost, doubled or crossed: {faults}"
    )
    return not faults


def _is_intact(memory: EntityMemory, texts: list[str]) -> bool:
    stats, everything = memory.stats(), " ".join(texts)
    forms = {m.text for entity in memory.entities() for m in memory.why(entity.id)}
    return (
        [message.text for message in memory.messages() if message.role == "user"] == texts
        and (stats["replies"], stats["pending"], stats["parked"]) == (len(texts), 0, 0)
        and bool(forms)
        and all(form in everything for form in forms)
        and memory.rebuild() == []
    )
