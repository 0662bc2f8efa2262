"""Ratios of whole processes: time to the prompt, and peak memory."""

import os
import pty
import subprocess
import sys
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.library import LARGE, SMALL
from benchmarks.ratio import Ratio, milliseconds
from benchmarks.stores import USER, Stores
from memory.models import pretrained

PROMPT = b"\x1b[?2004h"  # the line editor turns on bracketed paste as it starts to read
KEYLESS = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
LOAD_SPACY = "import sys, spacy; spacy.load(sys.argv[1])"
CHAT = """
import sys
from agent import Agent
from benchmarks.chatter import QUESTIONS, SHAPES, Chatter
with Agent(sys.argv[1], sys.argv[2]) as agent:
    for text in Chatter().take(100, SHAPES + QUESTIONS):
        agent.chat(text)
"""
# Not ru_maxrss: a child starts with its parent's figure there.
PRINT_PEAK = (
    "\nprint([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"
)


def start_up(stores: Stores) -> Iterator[Ratio]:
    path, pipeline = (
        str(stores.copy(SMALL)[0]),
        str(pretrained.locate_pipeline(pretrained.DEFAULT_PIPELINE)),
    )
    # It leaves at once, so that tearing the model down is not counted.
    load = [sys.executable, "-c", f"{LOAD_SPACY}; import os; os._exit(0)", pipeline]
    rows = [(_to_prompt(path), milliseconds(subprocess.check_call, load)) for _ in range(3)]
    prompt, spacy = map(median, zip(*rows, strict=True))
    yield Ratio("The REPL's prompt ÷ importing spaCy and loading `md`", prompt, spacy, 0.5)


def _to_prompt(db: str) -> float:
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "agent", "--db", db, "--user", USER]
    start, shown = time.perf_counter(), b""
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen(command, env=KEYLESS | {"TERM": "xterm"}, **streams) as repl:  # type: ignore[call-overload]
        os.close(terminal)
        while PROMPT not in shown:
            shown += os.read(screen, 4096)
        elapsed = time.perf_counter() - start
        repl.kill()
    os.close(screen)
    return elapsed * 1000


def peak_memory(stores: Stores) -> Iterator[Ratio]:
    def peak(code: str, *arguments: object) -> float:
        command = [sys.executable, "-c", code + PRINT_PEAK, *map(str, arguments)]
        return int(subprocess.check_output(command, env=KEYLESS)) / 1024

    ours = peak(CHAT, stores.copy(LARGE)[0], USER)
    bare = peak(LOAD_SPACY, pretrained.locate_pipeline(pretrained.DEFAULT_PIPELINE))
    yield Ratio(f"Peak memory, {LARGE:,} messages ÷ `md` alone", ours, bare, 2, "MB")
