"""How soon the voice starts, stops for someone who talks over it, and has a reply."""

import asyncio
import itertools
import logging
import random
import time
from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks.room.stage import (
    CONFIRM,
    Json,
    Loop,
    Recordings,
    browser_voice,
    in_each_loop,
    spread,
    staged,
    turn_for,
    verdict,
    warm_up,
)
from rigs.air import BLOCK
from rigs.room import next_cue
from rigs.turns import trimmed
from voiceprompt.base.settings import Settings
from voiceprompt.voice.audio.files import read_clip
from voiceprompt.voice.audio.samples import Audio, Samples
from voiceprompt.voice.synthesis import Synthesizer
from voiceprompt.voice.synthesis.sentences import sentences

log = logging.getLogger(__name__)

LOOPS = [Loop(0, 0), Loop(0.03, 100), Loop(0.1, 300), Loop(0.3, 100), Loop(1.0, 200)]

# One sentence with no pause in it, so that a silence can only be a stop.
_DESCRIPTION = "It moves all the billing rules into one module and renames a few of them as well"
_SPEAK_AFTER_SECONDS = (2.2, 3.0)
_STOP_SECONDS = 0.4
_NEVER_MS = 1000
_REACTION_SECONDS = 0.6


async def barge_in(
    settings: Settings,
    recordings: Recordings,
    count: int,
    seed: int,
    loops: list[Loop] = LOOPS,
    *,
    in_browser: bool = False,
) -> Json:
    """From the reply's first sound at the microphone to the last sound from the speaker."""
    chance = random.Random(seed)
    turn = turn_for({**CONFIRM, "description": _DESCRIPTION})
    stops = {loop: [] for loop in loops}
    verdicts = {loop: Counter() for loop in loops}
    async with staged(settings, in_browser=in_browser) as (room, voice):
        microphone = room.record_microphone()
        for number, loop in in_each_loop(room, count, loops):
            word = ("yes", "no")[number % 2]
            clip = trimmed(read_clip(path := chance.choice(recordings.words[word])))
            asking = asyncio.create_task(voice.ask(turn))
            await asyncio.to_thread(room.wait_until_speaking)
            await asyncio.sleep(chance.uniform(*_SPEAK_AFTER_SECONDS))
            microphone.clear()
            await asyncio.to_thread(room.say, clip)
            found = verdict(turn, await asking, word)
            onset = _arrival(clip, microphone[:])
            stop_ms = 1000 * (_stop(room.sound_times, onset) - onset)
            if stop_ms < _NEVER_MS:
                stops[loop].append(stop_ms)
            verdicts[loop][found] += 1
            log.info("%s %s: %d ms, %s %s", loop, path.name, stop_ms, found, asking.result())
            if found == "asked_again":  # the question after such a reply can't be interrupted
                await voice.ask(replace(turn, text="Again.", timeout_seconds=0.1))
    return {
        "replies": count,
        "wrong": sum(found["wrong"] for found in verdicts.values()),
        "loops": [
            loop._asdict()
            | {
                "stopped": len(stops[loop]),
                "within_200_ms": sum(ms <= 200 for ms in stops[loop]),
                "stop_ms": spread(stops[loop]),
                **verdicts[loop],
            }
            for loop in loops
        ],
    }


def _arrival(clip: Audio, blocks: list[tuple[float, Samples]]) -> float:
    """When the microphone got the clip's first 10 ms that is within 20 dB of its loudest."""
    return _when_heard(clip, _loud_samples(clip)[0], blocks)


def _loud_samples(clip: Audio) -> np.ndarray:
    level = np.convolve(np.square(clip.samples), np.ones(BLOCK), "same")
    return np.flatnonzero(level > level.max() / 100)


def _when_heard(clip: Audio, sample: int, blocks: list[tuple[float, Samples]]) -> float:
    recording = np.concatenate([block for _, block in blocks])
    size = len(recording) + len(clip.samples)
    cross = np.fft.rfft(recording, size) * np.fft.rfft(clip.samples, size).conj()
    likeness = np.fft.irfft(cross / (np.abs(cross) + 1e-9), size)[: len(recording) - sample]
    return blocks[(likeness.argmax() + sample) // BLOCK][0]


def _stop(sound_times: list[float], onset: float) -> float:
    times = [onset, *(at for at in sound_times if at > onset), np.inf]
    return next(at for at, then in itertools.pairwise(times) if then - at > _STOP_SECONDS)


async def browser_delay(settings: Settings, recordings: Recordings, count: int, seed: int) -> Json:
    """From a word's last loud sound at the microphone to the reply, by each way in turn."""
    chance, turn = random.Random(seed), turn_for({**CONFIRM, "label": "Continue?"})
    delays = {word: {"local": [], "browser": []} for word in ("no", "yes")}
    verdicts = {"local": Counter(), "browser": Counter()}
    async with staged(settings) as (room, local), browser_voice(settings, room) as browser:
        await warm_up(browser)
        microphone = room.record_microphone()
        for _, word in zip(range(count), itertools.cycle(delays)):
            clip = trimmed(read_clip(chance.choice(recordings.words[word])))
            pair = {}
            for way, voice in chance.sample([("local", local), ("browser", browser)], 2):
                found, delay_ms = await _timed_reply(room, voice, turn, clip, word, microphone)
                verdicts[way][found] += 1
                if found == "taken":
                    pair[way] = delay_ms
                log.info("%s %s: %s, %d ms", way, word, found, delay_ms)
            for way in pair if len(pair) == 2 else ():  # a doubtful reply is waited on for longer
                delays[word][way].append(pair[way])
    return {
        "replies": count,
        "wrong": sum(found["wrong"] for found in verdicts.values()),
        "taken": {way: found["taken"] for way, found in verdicts.items()},
        **{
            word: {f"{way}_ms": spread(each) for way, each in ways.items()}
            | {"pairs": len(ways["local"])}
            | {"ratio": round(float(np.median(ways["browser"]) / np.median(ways["local"])), 2)}
            for word, ways in delays.items()
            if ways["local"]
        },
    }


async def _timed_reply(room, voice, turn, clip, word, microphone) -> tuple[str, float]:
    cues, asking = len(room.cues), asyncio.create_task(voice.ask(turn))
    if not await next_cue(room, asking, cues):
        return verdict(turn, await asking, word), 0.0
    await asyncio.sleep(_REACTION_SECONDS)
    microphone.clear()
    player = room.say(clip, wait=False)
    heard, replied_at = await asking, time.monotonic()
    await asyncio.to_thread(player.wait)
    await asyncio.sleep(_REACTION_SECONDS)  # for the recording to catch up
    ended_at = _when_heard(clip, _loud_samples(clip)[-1], microphone[:])
    return verdict(turn, heard, word), 1000 * (replied_at - ended_at)


async def first_sound(settings: Settings, count: int) -> Json:
    """From a request to its first sound, beside the time that rendering all of it takes."""
    text = " ".join([CONFIRM["label"], *[f"{_DESCRIPTION}."] * 4])
    first, whole = [], []
    async with staged(settings) as (room, voice):
        synthesizer = Synthesizer(settings)
        try:
            await synthesizer.render("Ready.")
            await voice.say("Ready.")
            for _ in range(count):
                began = time.monotonic()
                for sentence in sentences(text):
                    await synthesizer.render(sentence.text)
                whole.append(1000 * (time.monotonic() - began))
                await asyncio.sleep(0.5)
                sounds, began = len(room.sound_times), time.monotonic()
                saying = asyncio.create_task(voice.say(text))
                await asyncio.to_thread(room.wait_until_speaking)
                first.append(1000 * (room.sound_times[sounds] - began))
                saying.cancel()
                await asyncio.sleep(1.5)
        finally:
            await synthesizer.aclose()
    return {"runs": count, "first_sound_ms": spread(first), "render_all_ms": spread(whole)}
