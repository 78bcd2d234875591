"""How fast scenarios replay: `python -m benchmarks.replay`.

Every figure is for a whole command, start-up and model loading included. The peers are the time
that the same conversations take live, and pytest running as many tests that do nothing.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from voiceprompt.base import places

FIXTURES = places.shipped("fixtures")
REPLAY = [sys.executable, "-m", "voiceprompt", "replay"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]

# A prompt, what the person says, and the answers. A third have two turns or more.
CONVERSATIONS = [
    ("confirm", ["yes"], "go = true"),
    ("confirm", ["no thanks"], "go = false"),
    ("menu", ["number two"], 'base = "next"'),
    ("message", ["keep it"], 'message = "Fix the login timeout"'),
    ("risky", ["yes", "confirm"], "go = true"),
    ("agenda", ["keep it", "say that again", "yes"], "send = true"),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    live_seconds: float | None


def measure(command: list[str], folder: Path, runs: int) -> Cost:
    """The quickest of several runs. Each must pass."""
    costs = []
    for _ in range(runs):
        before, began = os.times(), time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds, after = time.perf_counter() - began, os.times()
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        live = re.search(r"Replayed ([\d,]+) s", done.stderr)
        cpu_seconds = sum(after[2:4]) - sum(before[2:4])
        costs.append(Cost(seconds, cpu_seconds, float(live[1].replace(",", "")) if live else None))
    return min(costs, key=lambda cost: cost.seconds)


def write_transcripts(folder: Path, count: int) -> None:
    """Each has a prompt file of its own with its own title, so that no cache does the work."""
    folder.mkdir()
    for number in range(count):
        name, turns, answers = CONVERSATIONS[number % len(CONVERSATIONS)]
        prompt = json.loads((FIXTURES / "prompts" / f"{name}.json").read_text(encoding="utf-8"))
        (folder / f"{number}.json").write_text(json.dumps(prompt | {"title": f"Job {number}"}))
        (folder / f"{number}.scenario.toml").write_text(
            f'version = 1\nprompt = "{number}.json"\nturns = {json.dumps(turns)}\n'
            f"[expect]\nanswers = {{ {answers} }}\n"
        )


def write_copies(fixtures: Path, name: str, pattern: str, copies: int) -> str:
    folder = fixtures / "scenarios" / name
    shutil.copytree(folder.with_name("audio"), folder, ignore=shutil.ignore_patterns("*.toml"))
    for source in folder.with_name("audio").glob(pattern):
        for number in range(copies):
            shutil.copy(source, folder / f"{number}-{source.name}")
    return str(folder)


def commands(folder: Path, *, audio: bool) -> dict[str, list[str]]:
    listed = {}
    for count in (1_000, 3_000, 10_000):
        write_transcripts(folder / str(count), count)
        listed[f"{count:,} transcript scenarios"] = [*REPLAY, str(count)]
    listed["10,000, with `--jobs 2`"] = [*REPLAY, "10000", "--jobs", "2"]
    listed["1,000, through pytest"] = [*PYTEST, "1000"]
    (folder / "test_peer.py").write_text("".join(f"def test_{n}(): pass\n" for n in range(1_000)))
    listed["peer: pytest, 1,000 empty tests"] = [*PYTEST, "test_peer.py"]
    if audio:
        fixtures = Path(shutil.copytree(FIXTURES, folder / "fixtures"))
        every = write_copies(fixtures, "every", "*.toml", 10)
        shortest = write_copies(fixtures, "shortest", "yes.*.toml", 50)
        listed["`replay fixtures`"] = [*REPLAY, "fixtures"]
        listed["its audio scenarios, ten times"] = [*REPLAY, every]
        listed["the same, with `--jobs 2`"] = [*REPLAY, every, "--jobs", "2"]
        listed["one short question and a spoken yes, 50 times"] = [*REPLAY, shortest]
    return listed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-audio", action="store_true", help="leave out what needs a model")
    args = parser.parse_args()
    print("| run | seconds | CPU seconds | live seconds | times faster |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        os.environ["VOICEPROMPT_HOME"] = str(Path(name, "home"))
        for label, command in commands(Path(name), audio=not args.no_audio).items():
            cost = measure(command, Path(name), args.runs)
            live = cost.live_seconds
            against_live = f"{live:,.0f} | {live / cost.seconds:,.0f}" if live else "|"
            row = f"| {label} | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {against_live} |"
            print(row, flush=True)


if __name__ == "__main__":
    main()
