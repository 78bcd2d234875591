"""Prints one JSON line for each part, and exits 1 if an answer went astray."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.hub import stress, timing

PARTS = ("sound", "history", "crowd", "kills")


def measure(part: str, folder: Path, args: argparse.Namespace) -> stress.Json:
    if part == "sound":
        return timing.first_sound(args.runs)
    if part == "history":
        return timing.history_cost(folder, sizes=(100, 10_000), runs=100)
    if part == "crowd":
        return stress.crowd(folder, clients=20, prompts=1_000, seed=args.seed)
    return stress.kills(folder, count=args.kills, seed=args.seed, pauses=[30] * args.pauses)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hub", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="(repeatable)")
    parser.add_argument("--runs", type=int, default=9, help="hooks to time")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--pauses", type=int, default=1, help="of 30 s each, among the kills")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    faults = 0
    for part in args.only or PARTS:
        with tempfile.TemporaryDirectory() as scratch, timing.home(Path(scratch)) as folder:
            (folder / "settings.toml").write_text("open_browser = false\n")
            figures = measure(part, folder, args)
        faults += sum(figures.get(name, 0) for name in stress.FAULTS)
        load = round(os.getloadavg()[0], 1)
        print(json.dumps({"part": part, "load_average": load} | figures), flush=True)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
