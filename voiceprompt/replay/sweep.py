"""Repeats a scenario with its clips made worse, to find where it breaks."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from voiceprompt.dialogue.question import Outcome
from voiceprompt.prompt.answers import Answer
from voiceprompt.replay.conversation import Conversation
from voiceprompt.replay.judging import judge
from voiceprompt.replay.playing import play
from voiceprompt.replay.scenario import Scenario
from voiceprompt.replay.values import shown

if TYPE_CHECKING:
    from voiceprompt.voice.audio.samples import Audio
    from voiceprompt.voice.recognizers import Recognizer

_MISSES = {Outcome.UNCLEAR, Outcome.SILENCE}
_SAME_QUESTION_FOLLOWS = _MISSES | {Outcome.REPEAT, Outcome.HELP, Outcome.WAIT}


@dataclass(frozen=True)
class Variation:
    kind: str
    level: str
    conversation: Conversation
    broke: str | None  # where and how, if the scenario no longer passes
    wrong: bool  # an answer was taken that the person did not give


def sweep(
    scenario: Scenario, clean: Conversation, recognizer: "Recognizer", seed: int
) -> Iterator[Variation]:
    for kind, level, degrade in _conditions():
        # Seeded by the sound itself, so that neither a file's place nor the order matters.
        clips = {
            path: degrade(clip, zlib.crc32(clip.samples.tobytes(), zlib.crc32(b"%d" % seed)))
            for path, clip in scenario.clips.items()
        }
        varied = play(replace(scenario, clips=clips), recognizer)
        failures = judge(scenario, varied)
        difference, wrong = _first_difference(clean, varied)
        broke = (difference or failures[0]) if failures or wrong else None
        yield Variation(kind, level, varied, broke, wrong)


def _conditions() -> Iterator[tuple[str, str, Callable[["Audio", int], "Audio"]]]:
    from voiceprompt.replay import degrade

    def noise(snr_db: int) -> Callable[["Audio", int], "Audio"]:
        return lambda clip, seed: degrade.with_noise(clip, snr_db, seed=seed)

    def headset(rate: int) -> Callable[["Audio", int], "Audio"]:
        return lambda clip, _: degrade.through_headset(clip, rate)

    def room(seconds: float) -> Callable[["Audio", int], "Audio"]:
        return lambda clip, seed: degrade.with_reverberation(clip, seconds, seed=seed)

    def gain(decibels: int) -> Callable[["Audio", int], "Audio"]:
        return lambda clip, _: degrade.with_gain(clip, decibels)

    yield from (("noise", f"{db} dB", noise(db)) for db in (20, 10, 5, 0, -5))
    yield from (("headset", f"{rate // 1000} kHz", headset(rate)) for rate in (16_000, 8_000))
    yield from (("reverb", f"{seconds} s", room(seconds)) for seconds in (0.3, 0.6, 1.2))
    yield from (("gain", f"{db:+} dB", gain(db)) for db in (-60, -40, -20, 12, 24))


def _first_difference(clean: Conversation, varied: Conversation) -> tuple[str | None, bool]:
    """Stops where the two part ways: from there on, clips meet questions they were not for."""
    first = None
    for before, after in zip(clean.exchanges, varied.exchanges, strict=False):
        was, now = before.meant, after.meant
        if was is None or now is None or (was.outcome, was.answer) == (now.outcome, now.answer):
            continue
        how = f"{_reading(now.outcome, now.answer)} in place of {_reading(was.outcome, was.answer)}"
        heard = f" (heard {shown(now.heard)}, {after.confidence:.2f})" if now.heard else ""
        place = after.title if after.number else f"at {after.at_seconds:.1f} s"
        difference, both = f"{place}: {how}{heard}", {was.outcome, now.outcome}
        if now.outcome is Outcome.ANSWER and now.answer != was.answer:
            return difference, True
        if not both <= _MISSES:
            first = first or difference
        if not both <= _SAME_QUESTION_FOLLOWS:
            break
    return first, False


def _reading(outcome: Outcome, answer: Answer | None) -> str:
    return f"{outcome} {shown(answer.plain)}" if answer else outcome
