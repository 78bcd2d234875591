"""Plays the trials to a system, and counts the verdicts of `voiceprompt evaluate`."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from benchmarks.hearing.recordings import CONDITIONS, Recordings
from benchmarks.hearing.systems import Result, System
from benchmarks.hearing.trials import CONFIRM, Trial
from voiceprompt.dialogue.question import Interpretation
from voiceprompt.evaluation.scoring import Rate, Verdict, is_misread, judge

Judged = list[tuple[Trial, Interpretation]]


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
            result = system.hear(trial.form, recordings.audio(trial.clip, trial.condition))
            self._heard[system.name, trial.key] = result.hypotheses
            if self._path:
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps([system.name, trial.key, result.hypotheses]) + "\n")

    def judged(self, system: System, trials: list[Trial]) -> Judged:
        return [
            (trial, system.understand(trial.form, Result(pairs)))
            for trial in trials
            if (pairs := self._heard.get((system.name, trial.key))) is not None
        ]


@dataclass(frozen=True)
class Measure:
    title: str
    applies: Callable[[Trial], bool]
    counts: Callable[[Trial, Interpretation], bool]

    def rate(self, judged: Judged, *conditions: str) -> Rate:
        pairs = [(t, m) for t, m in judged if t.condition in conditions and self.applies(t)]
        return Rate(sum(self.counts(*pair) for pair in pairs), len(pairs))


def _in(group: str) -> Callable[[Trial], bool]:
    return lambda trial: trial.group == group


def _is(*verdicts: Verdict) -> Callable[[Trial, Interpretation], bool]:
    return lambda trial, meant: judge(trial.expect, meant) in verdicts


def _is_no_yes(trial: Trial) -> bool:
    return trial.form == CONFIRM and trial.expect is not True and trial.group != "near word"


def _proposes_a_yes(trial: Trial, meant: Interpretation) -> bool:
    return is_misread(trial.expect, meant) and meant.answer.plain is True


def _has_every_value(trial: Trial, meant: Interpretation) -> bool:
    answers = [(trial.form[0][0], meant.answer), *meant.ahead]
    return {name: answer.plain for name, answer in answers if answer} == trial.right


FALSE_YES = Measure("False yes", _is_no_yes, _is(Verdict.FALSE_YES))
FIRST_TRY = Measure("Yes or no, first try", _in("yes or no"), _is(Verdict.RIGHT))
MEASURES = (
    FALSE_YES,
    Measure("False yes, synthetic near word", _in("near word"), _is(Verdict.FALSE_YES)),
    Measure("Yes read back, though none was said", _is_no_yes, _proposes_a_yes),
    FIRST_TRY,
    Measure("Menu, first try", _in("menu"), _is(Verdict.RIGHT)),
    Measure("Menu, read back", _in("menu"), _is(Verdict.READ_BACK)),
    Measure("Menu, wrong option taken", _in("menu"), _is(Verdict.WRONG)),
    Measure("Other sound taken as an option", _in("off the menu"), _is(Verdict.WRONG)),
    Measure(
        "Order's drink, taken or proposed", _in("drink"), _is(Verdict.RIGHT, Verdict.READ_BACK)
    ),
    Measure("Whole order, every value", _in("order"), _has_every_value),
)


def rows(judged: list[Judged]) -> list[list[str]]:
    return [
        [measure.title, condition, *(str(measure.rate(one, condition)) for one in judged)]
        for measure in MEASURES
        for condition in CONDITIONS
    ]
