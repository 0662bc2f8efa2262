"""Run the benchmarks. The exit status is 1 if a target is missed."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import dates, forgetting, library, many_users, processes, stalls, turns
from benchmarks.stores import Stores

RATIOS = {
    "writing": library.writing,
    "turns": turns.turns,
    "growing": library.growing,
    "stalls": stalls.stalls,
    "pastes": stalls.pastes,
    "forgetting": forgetting.forgetting,
    "start-up": processes.start_up,
    "memory": processes.peak_memory,
}
NAMES = (*RATIOS, "dates", "users")
POSTGRES = "ENTITY_MEMORY_TEST_POSTGRES"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the filled databases")
    options = parser.parse_args()
    held = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "filled")
        folder.mkdir(parents=True, exist_ok=True)
        stores = Stores(folder, Path(scratch))
        print("| Measure | Measured | Ratio | Target |\n|---|---|---|---|")
        for measure in (RATIOS[name] for name in RATIOS if name in options.only):
            for ratio in measure(stores):
                print(ratio, flush=True)
                held.append(ratio.holds)
    if "dates" in options.only:
        held.append(dates.main() == 0)
    if "users" in options.only:
        if url := os.environ.get(POSTGRES):
            held.append(many_users.report(url))
        else:
            print(f"Many users: skipped. Set {POSTGRES} to the URL of a PostgreSQL server.")
    return int(not all(held))


if __name__ == "__main__":
    raise SystemExit(main())
