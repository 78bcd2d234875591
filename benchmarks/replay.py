"""How fast scenarios replay: `python -m benchmarks.replay`.

Every figure is for a whole command, start-up and model loading included. The peers are the time
that the same conversations take live, and pytest running as many tests that do nothing.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from voiceprompt.base import places
from voiceprompt.base.settings import Settings
from voiceprompt.language.speech import seconds_to_say
from voiceprompt.replay.runner import ReplayOptions, Runner
from voiceprompt.routing.loading import load_policy
from voiceprompt.voice.synthesis import Synthesizer

FIXTURES = places.shipped("fixtures")
REPLAY = [sys.executable, "-m", "voiceprompt", "replay"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "voiceprompt"]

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
class Case:
    label: str
    command: list[str]
    live_seconds: float | None = None


def measure(command: list[str], folder: Path, runs: int) -> tuple[float, float]:
    """The seconds and CPU seconds of the quickest of several runs. Each must pass."""
    costs = []
    for _ in range(runs):
        before, began = os.times(), time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds, after = time.perf_counter() - began, os.times()
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        costs.append((seconds, sum(after[2:4]) - sum(before[2:4])))
    return min(costs)


def live_seconds(paths: Iterable[Path]) -> float:
    """The virtual clock only estimates the voice's part, so that is synthesized and timed."""
    played = [result.conversation for result in map(Runner(ReplayOptions()).run_file, paths)]
    english = load_policy("default").language
    said = [each.said for each in played if each.said]
    estimated = sum(seconds_to_say(text, english) for text in said)
    return sum(each.seconds for each in played) - estimated + asyncio.run(spoken_seconds(said))


async def spoken_seconds(texts: list[str]) -> float:
    synthesizer = Synthesizer(Settings())
    try:
        return sum([(await synthesizer.render(text)).seconds for text in texts])
    finally:
        await synthesizer.aclose()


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


def transcript_cases(folder: Path) -> Iterator[Case]:
    write_transcripts(folder / "sample", len(CONVERSATIONS))
    each = live_seconds((folder / "sample").glob("*.toml")) / len(CONVERSATIONS)
    for count in (1_000, 10_000):
        write_transcripts(folder / str(count), count)
        yield Case(f"{count:,} transcript scenarios", [*REPLAY, str(count)], each * count)
    yield Case("1,000, through pytest", [*PYTEST, "1000"], each * 1_000)
    (folder / "test_peer.py").write_text("".join(f"def test_{n}(): pass\n" for n in range(1_000)))
    yield Case("peer: pytest, 1,000 empty tests", [*PYTEST, "test_peer.py"])


def audio_cases(folder: Path) -> Iterator[Case]:
    scenarios = shutil.copytree(FIXTURES, folder / "fixtures") / "scenarios"
    clips = sorted(scenarios.glob("audio/*.toml"))
    with_sound = live_seconds(clips)
    without = live_seconds(set(scenarios.rglob("*.toml")) - set(clips))
    yield Case("`replay fixtures`", [*REPLAY, "fixtures"], with_sound + without)
    every = [*REPLAY, *copies_of(clips, 3)]
    yield Case(f"its {len(clips)} audio scenarios, three times", every, 3 * with_sound)
    yield Case("the same, with `--jobs 2`", [*every, "--jobs", "2"], 3 * with_sound)
    runner = Runner(ReplayOptions())
    brisk = [path for path in clips if "silence" not in runner.run_file(path).conversation.outcomes]
    label = f"the {len(brisk)} that never wait out a silence, three times"
    yield Case(label, [*REPLAY, *copies_of(brisk, 3)], 3 * live_seconds(brisk))
    yes = [scenarios / "audio" / "yes.scenario.toml"]
    label = "a three-word question and a spoken yes, 20 times"
    yield Case(label, [*REPLAY, *copies_of(yes, 20)], 20 * live_seconds(yes))


def copies_of(paths: list[Path], count: int) -> list[str]:
    """Replay keeps nothing that it has recognized, so a copy costs as much as the original."""
    names = ((path, path.with_name(f"{n}-{path.name}")) for n in range(count) for path in paths)
    return [str(shutil.copy(*pair)) for pair in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=["transcripts", "audio"])
    args = parser.parse_args()
    groups = {"transcripts": transcript_cases, "audio": audio_cases}
    print("| run | seconds | CPU seconds | live seconds | times faster |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        os.environ["VOICEPROMPT_HOME"] = str(Path(name, "home"))
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # other plugins are not ours to time
        for group in [args.only] if args.only else groups:
            for case in groups[group](Path(name)):
                seconds, cpu_seconds = measure(case.command, Path(name), args.runs)
                live = case.live_seconds
                ratio = f"{live:,.0f} | {live / seconds:,.0f}" if live else "|"
                print(f"| {case.label} | {seconds:.1f} | {cpu_seconds:.1f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
