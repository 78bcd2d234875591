"""One question spoken and one reply heard, on open streams."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from voiceprompt.base.errors import Unavailable
from voiceprompt.dialogue.question import Heard, Turn
from voiceprompt.voice.audio import cues
from voiceprompt.voice.audio.samples import RATE, Audio, Samples
from voiceprompt.voice.echo.reply_start import Opening, ReplyStart
from voiceprompt.voice.listening import Listening
from voiceprompt.voice.local.playback import Playback, silence
from voiceprompt.voice.local.streams import Streams

_T = TypeVar("_T")

_LEVEL_SAMPLES = RATE // 15
_INTERRUPTION_SECONDS = 0.8  # if no words have begun by then, the question goes on
_BEFORE_CUE_SECONDS = 0.04
_WORDLESS_LEAD_SAMPLES = RATE // 3  # with no question, time to notice speech that is under way
_MOST_ECHOES = 3
_LOST_WORD = RATE // 4  # the canceller can take a word out together with the echo
_DROPOUT = RATE // 10
_NO_SIGNAL = 1e-6  # under the least that 16 bits can hold
_HIDING_SHARE = 0.5  # an echo this loud beside the person may have covered their first words
_GARBLING_SHARE = 0.125  # cancelling one this loud can turn a "no" into a "yeah"


class Ears(Protocol):
    """Runs recognition off the event loop."""

    def start(self, turn: Turn, timeout_seconds: float) -> Awaitable[Listening]: ...

    def feed(self, listening: Listening, samples: Samples) -> Awaitable[Heard | None]: ...


class SpokenTurn:
    def __init__(
        self,
        turn: Turn,
        streams: Streams,
        reply_start: ReplyStart,
        playback: Playback,
        ears: Ears,
        on_level: Callable[[float], None] | None,
    ) -> None:
        self.interrupted = False
        self.reply: list[Samples] = []  # what the recognizer was given
        self._turn, self._streams, self._reply_start = turn, streams, reply_start
        self._playback, self._ears, self._on_level = playback, ears, on_level
        self._level_at = 0
        self._unfed: list[tuple[Samples, Samples]] = []

    async def run(self, *, interruptible: bool) -> Heard:
        # A Bluetooth headset loses whatever plays while its microphone starts.
        lead = 1 if self._turn.text.strip() else _WORDLESS_LEAD_SAMPLES
        while self._streams.position < lead:
            self._unfed.append(await self._streams.read())
        while await self._speak(interruptible=interruptible):
            self.interrupted = True
            if (heard := await self._listen(_INTERRUPTION_SECONDS)) and heard.sound:
                return heard
            self._reply_start.close()
            interruptible = False
        self.interrupted = False
        for _ in range(_MOST_ECHOES):
            self._reply_start.question_ends(max(self._playback.end, lead))
            if (heard := await self._listen(self._turn.timeout_seconds)) is not None:
                if not heard.sound and not self._reply_start.heard[:].any():
                    raise Unavailable(self._streams.faults.silent)
                return heard
            self._reply_start.close()
        return Heard(sound=True)

    async def _speak(self, *, interruptible: bool) -> bool:
        """Says what is left of the question, and tells whether someone spoke over it."""
        with self._playback.playing(self._streams, then=_cue()):
            while not self._playback.is_done():
                await self._pump()
                if interruptible and await asyncio.to_thread(self._reply_start.interrupt):
                    self._streams.hush()
                    return True
        return False

    async def _listen(self, timeout_seconds: float) -> Heard | None:
        """None if the speech was our own."""
        listening = await self._meanwhile(self._ears.start(self._turn, timeout_seconds))
        while not (opening := self._reply_start.opening):
            await self._pump()
        heard, self.reply = None, []
        while heard is None:
            self.reply.append(self._reply_start.take())
            heard = await self._meanwhile(self._ears.feed(listening, self.reply[-1]))
        if listening.speech_start_seconds is None or not heard.sound:
            return heard
        start = opening.start + round(listening.speech_start_seconds * RATE)
        if await asyncio.to_thread(self._reply_start.echo.is_ours, start, start + RATE):
            return None
        has_gap = self._streams.lost_until > max(0, start - _LOST_WORD)
        if has_gap or _broke_off(self._reply_start.heard[:], start):
            return Heard(sound=True)
        return self._weighed(heard, opening, start)

    def _weighed(self, heard: Heard, opening: Opening, start: int) -> Heard:
        """The end of "don't say yes" must not pass for a reply."""
        onset, share = opening.onset, 0.0
        if onset is not None or opening.close_behind:
            share = self._reply_start.echo.share_around(onset or opening.start)
        lost_a_word = onset is not None and start > onset + _LOST_WORD
        if start < opening.spoilt_until or lost_a_word or share > _HIDING_SHARE:
            return replace(heard, hypotheses=(), early=True)
        if onset is None:
            return replace(heard, crowded=opening.crowded)
        return replace(heard, early=share > _GARBLING_SHARE or self._is_early(min(start, onset)))

    def _is_early(self, onset: int) -> bool:
        said = self._playback.end_of(self._turn.must_hear_chars)
        lag = self._reply_start.echo.delay or self._streams.latency_seconds * RATE
        return said is None or onset < said + lag

    async def _meanwhile(self, work: Awaitable[_T]) -> _T:
        """Keeps reading the microphone while recognition runs."""
        task = asyncio.ensure_future(work)
        try:
            await self._pump()
            while not task.done():
                await self._pump()
            return task.result()
        finally:
            task.cancel()

    async def _pump(self) -> None:
        self._unfed.append(await self._streams.read())
        heard, played = (np.concatenate(parts) for parts in zip(*self._unfed, strict=True))
        self._unfed.clear()
        if not len(heard):
            return
        await asyncio.to_thread(self._reply_start.feed, heard, played)
        if self._on_level and self._streams.position >= self._level_at + _LEVEL_SAMPLES:
            self._level_at = self._streams.position - self._streams.position % _LEVEL_SAMPLES
            self._on_level(_level(self._reply_start.heard[-_LEVEL_SAMPLES:]))


def _broke_off(heard: Samples, start: int) -> bool:
    """Whether the signal fell away after `start`, as it may in the middle of "yes… wait, no".

    A microphone with a noise gate does so all the time, and so had done before.
    """
    pieces = heard[: len(heard) - len(heard) % _DROPOUT].reshape(-1, _DROPOUT)
    signal = np.abs(pieces).max(axis=1) > _NO_SIGNAL
    before, after = signal[signal.argmax() : start // _DROPOUT], signal[start // _DROPOUT :]
    return len(before) * _DROPOUT >= RATE and bool(before.all()) and not after.all()


def _cue() -> Audio:
    return Audio(np.append(silence(_BEFORE_CUE_SECONDS).samples, cues.listening().samples), RATE)


def _level(samples: Samples) -> float:
    """0 at -60 dB and below, 1 at -10 dB and above."""
    decibels = 20 * math.log10(float(samples.std()) + 1e-9)
    return min(1.0, max(0.0, (decibels + 60) / 50))
