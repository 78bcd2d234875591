"""Delay and CPU time for a yes, a no and a sentence, and the cost of listening to nothing."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, median

import numpy as np
import psutil
from tqdm import tqdm

from benchmarks.hearing.recordings import Recordings
from benchmarks.hearing.systems import Result, System
from benchmarks.hearing.trials import CONFIRM, Trial, question
from voiceprompt.evaluation.scoring import Verdict, judge
from voiceprompt.routing.policy import Policy
from voiceprompt.voice import recognizers
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.audio.vad import FRAME_SAMPLES, FRAME_SECONDS, SpeechDetector
from voiceprompt.voice.listening import Listening, hear_clip

_IDLE_SECONDS = 10
_RESAMPLES = 2_000
_SPEECH_RANGE_DB = 30


def rows(systems: list[System], trials: list[Trial], recordings: Recordings) -> list[list[str]]:
    """The systems take turns on each clip, so that a change in load touches them alike."""
    runs: list[list[tuple[Trial, float, Result]]] = [[] for _ in systems]
    for system in systems:
        system.hear(CONFIRM, recordings.audio(trials[0].clip, "clean"))
    for trial in tqdm(trials, "timing"):
        audio = recordings.audio(trial.clip, trial.condition)
        end = _end_of_speech(audio)
        for system, run in zip(systems, runs, strict=True):
            run.append((trial, end, system.hear(trial.form, audio)))
    columns = [_column(system, run) for system, run in zip(systems, runs, strict=True)]
    return [[title, *(column[title] for column in columns)] for title in columns[0]]


def _column(system: System, run: list[tuple[Trial, float, Result]]) -> dict[str, str]:
    words = [(t, end, r) for t, end, r in run if t.form == CONFIRM]
    sentences = [result for trial, _, result in run if trial.form != CONFIRM]
    right = [
        (trial, end, result)
        for trial, end, result in words
        if judge(trial.expect, system.understand(trial.form, result)) is Verdict.RIGHT
    ]
    recognized = [result.recognized_seconds - end for _, end, result in right]
    yes, no = (
        [result.committed_seconds - end for trial, end, result in right if trial.expect is said]
        for said in (True, False)
    )
    return {
        "End of speech to recognized, median": _ms(recognized, median),
        "End of speech to a yes committed, median": _ms(yes, median),
        "End of speech to a no committed, median": _ms(no, median),
        "CPU time for a word, mean": _ms([result.cpu_seconds for *_, result in words], fmean),
        "CPU time for a sentence, mean": _ms([result.cpu_seconds for result in sentences], fmean),
    }


def _ms(seconds: list[float], statistic) -> str:
    """With a bootstrapped 95% interval."""
    if not seconds:
        return "not run"
    drawn = np.random.default_rng(0).choice(seconds, (_RESAMPLES, len(seconds)))
    low, high = np.percentile([statistic(draw) for draw in drawn], [2.5, 97.5]) * 1000
    return f"{statistic(seconds) * 1000:.0f} ms ({low:.0f}–{high:.0f})"


def _end_of_speech(audio: Audio) -> float:
    """The earlier of two estimates, since the detector's own lags and would flatter us."""
    frames = SpeechDetector().feed(np.pad(audio.samples, (0, RATE)))
    power = np.array([frame.samples.var() for frame in frames])
    loud = np.flatnonzero(power >= power.max() / 10 ** (_SPEECH_RANGE_DB / 10))[-1]
    spoken = max((at for at, frame in enumerate(frames) if frame.speech), default=loud)
    return (min(int(loud), spoken) + 1) * FRAME_SECONDS


def footprint(recognizer: str, policy: Policy, replies: list[Audio]) -> tuple[float, float]:
    """Percent of a core while the room is quiet, and resident MB, in a process of their own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_footprint, recognizer, policy, replies).result()


def _footprint(name: str, policy: Policy, replies: list[Audio]) -> tuple[float, float]:
    recognizer, asked = recognizers.load(name), question(CONFIRM, policy)
    for reply in replies:
        hear_clip(asked, recognizer, reply)
    hiss = np.random.default_rng(0).normal(0, 0.001, _IDLE_SECONDS * RATE).astype(np.float32)
    listening = Listening(asked, recognizer, timeout_seconds=2 * _IDLE_SECONDS)
    cpu, wall = time.process_time(), time.perf_counter()
    for at in range(0, len(hiss), FRAME_SAMPLES):
        listening.feed(hiss[at : at + FRAME_SAMPLES])
        time.sleep(FRAME_SECONDS)  # at a microphone's pace, with cold caches, it costs more
    share = (time.process_time() - cpu) / (time.perf_counter() - wall)
    return 100 * share, psutil.Process().memory_info().rss / 1e6
