"""Plays the trials to a system, and counts what it made of them."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from benchmarks.hearing.recordings import CONDITIONS, Recordings
from benchmarks.hearing.systems import Result, System, Verdict
from benchmarks.hearing.trials import Trial

Judged = list[tuple[Trial, Verdict]]

_Z_95 = 1.96


class Transcripts:
    """What each system heard. With a file, a later run goes on where this one stopped."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        lines = path.read_text("utf-8").split("\n")[:-1] if path and path.exists() else []
        self._heard = {(name, key): pairs for name, key, pairs in map(json.loads, lines)}

    def collect(
        self, system: System, trials: list[Trial], recordings: Recordings, until: float
    ) -> None:
        waiting = [trial for trial in trials if (system.name, trial.key) not in self._heard]
        done = len(trials) - len(waiting)
        for trial in tqdm(waiting, system.name, len(trials), initial=done, mininterval=1):
            if time.monotonic() > until:
                return
            result = system.hear(trial.prompt, recordings.audio(trial.clip, trial.condition))
            self._heard[system.name, trial.key] = result.hypotheses
            if self._path:
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps([system.name, trial.key, result.hypotheses]) + "\n")

    def judged(self, system: System, trials: list[Trial]) -> Judged:
        return [
            (trial, system.judge(trial.prompt, Result(pairs)))
            for trial in trials
            if (pairs := self._heard.get((system.name, trial.key))) is not None
        ]


@dataclass(frozen=True)
class Rate:
    count: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.count / max(self.total, 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, in percent."""
        share, spread = self.count / self.total, _Z_95**2 / self.total
        half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
        low, high = ((share + spread / 2 + side) / (1 + spread) for side in (-half, half))
        return 100 * max(low, 0), 100 * min(high, 1)

    def __str__(self) -> str:
        if not self.total:
            return "not run"
        low, high = self.interval
        return f"{self.percent:.1f}% ({low:.1f}–{high:.1f}), {self.count}/{self.total}"


@dataclass(frozen=True)
class Measure:
    title: str
    applies: Callable[[Trial], bool]
    counts: Callable[[Trial, Verdict], bool]
    conditions: tuple[str, ...] = CONDITIONS

    def rate(self, judged: Judged, *conditions: str) -> Rate:
        pairs = [(t, v) for t, v in judged if t.condition in conditions and self.applies(t)]
        return Rate(sum(self.counts(*pair) for pair in pairs), len(pairs))


def _in(group: str) -> Callable[[Trial], bool]:
    return lambda trial: trial.group == group


def _is_no_yes(trial: Trial) -> bool:
    return trial.prompt == "confirm" and trial.right is not True


FALSE_YES = Measure("False yes", _is_no_yes, lambda _, v: v.taken is True)
FIRST_TRY = Measure("Yes or no, first try", _in("yes or no"), lambda t, v: v.taken == t.right)
MEASURES = (
    FALSE_YES,
    Measure("False yes, read back", _is_no_yes, lambda _, v: v.read_back is True),
    FIRST_TRY,
    Measure("Yes or no, read back", _in("yes or no"), lambda t, v: v.read_back == t.right),
    Measure("Menu, first try", _in("menu"), lambda t, v: v.taken == t.right),
    Measure("Menu, read back", _in("menu"), lambda t, v: v.read_back == t.right),
    Measure("Menu, wrong option taken", _in("menu"), lambda t, v: v.taken not in (None, t.right)),
    Measure(
        "Other sound taken as an option",
        _in("off the menu"),
        lambda _, v: v.taken is not None,
        ("clean",),
    ),
)


def rows(judged: list[Judged]) -> list[list[str]]:
    return [
        [measure.title, condition, *(str(measure.rate(one, condition)) for one in judged)]
        for measure in MEASURES
        for condition in measure.conditions
    ]
