"""Run the benchmarks. The exit status is 1 if a target is missed."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import dates, forgetting, library, many_users, processes, stalls, turns
from benchmarks.stores import POSTGRES, Stores

RATIOS = {
    "writing": library.writing,
    "turns": turns.turns,
    "growing": library.growing,
    "stalls": stalls.stalls,
    "postgres": stalls.stalls_on_postgres,
    "pastes": stalls.pastes,
    "forgetting": forgetting.forgetting,
    "dates": dates.dates,
    "start-up": processes.start_up,
    "memory": processes.peak_memory,
}
NAMES = (*RATIOS, "users")
GROUPS = f"the groups of rows to run; by default all but `users`, which needs {POSTGRES}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=NAMES, default=RATIOS, help=GROUPS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the filled databases")
    options = parser.parse_args()
    held = []
    with tempfile.TemporaryDirectory() as scratch:
        stores = Stores(options.keep or Path(scratch, "filled"), Path(scratch))
        print("| Measure | Measured | Ratio | Target |\n|---|---|---|---|")
        for name in (name for name in RATIOS if name in options.only):
            start = time.monotonic()
            for ratio in RATIOS[name](stores):
                print(ratio, flush=True)
                held.append(ratio.holds)
            print(f"({name}: {time.monotonic() - start:.0f} s)", file=sys.stderr)
    if "users" in options.only:
        if url := os.environ.get(POSTGRES):
            held.append(many_users.report(url))
        else:
            print(f"Many users: skipped. Set {POSTGRES} to the URL of a PostgreSQL server.")
    return int(not all(held))


if __name__ == "__main__":
    raise SystemExit(main())
