"""A voice made of a host's speech and its raw audio, which our recognizer hears."""

import asyncio
from collections import deque
from contextlib import AbstractAsyncContextManager
from dataclasses import replace

import numpy as np

from voiceprompt.base.errors import BadInput, Unavailable
from voiceprompt.base.settings import load_settings
from voiceprompt.dialogue.question import Heard, Turn
from voiceprompt.voice.audio.samples import RATE, Samples
from voiceprompt.voice.audio.vad import SpeechDetector
from voiceprompt.voice.hosted.speech import HostSpeech, Speak, credence
from voiceprompt.voice.listening import Listening
from voiceprompt.voice.local.streams import resampler
from voiceprompt.voice.recognizers import Recognizer, load

_RATES = range(8_000, 192_001)
_TAIL_SECONDS = 1.0
# Speech that runs across the question's end is passed over, up to a pause this long.
_PAUSE_SECONDS = 0.4
# If it lasts longer than an echo trails, the person was talking, and is asked again.
_ECHO_SECONDS = 1.0
_UNCLEAR = Heard(sound=True)


def load_recognizer(name: str | None = None) -> Recognizer:
    """By default the one in the user's settings. Blocks while it loads, and never downloads."""
    return load(name or load_settings().recognizer)


class AudioVoice:
    """Implements `Voice` for one person. Use it from one event loop.

    The host feeds it all the while, silence included. Voices may share one recognizer.
    """

    def __init__(
        self, speak: Speak, recognizer: Recognizer, *, sample_rate: int, channels: int = 1
    ) -> None:
        if sample_rate not in _RATES or channels < 1:
            raise BadInput("Give a sample rate from 8,000 to 192,000, and at least one channel.")
        if isinstance(recognizer, str):
            raise BadInput(f"Give voiceprompt.load_recognizer({recognizer!r}), not its name.")
        self._speech, self._recognizer, self._channels = HostSpeech(speak), recognizer, channels
        self._resample = resampler(sample_rate)
        self._odd_bytes = b""
        self._tail: Samples = np.zeros(0, np.float32)  # the latest sound outside a turn
        self._waiting: deque[Samples] | None = None
        self._floor = asyncio.Lock()
        self._news = asyncio.Event()

    def feed(self, pcm: bytes | bytearray | memoryview) -> None:
        """Takes 16-bit little-endian samples, interleaved, in pieces of any length."""
        if not isinstance(pcm, bytes | bytearray | memoryview):
            raise BadInput(f"Feed bytes of 16-bit samples, not {type(pcm).__name__}.")
        data = self._odd_bytes + bytes(pcm)
        whole = len(data) - len(data) % (2 * self._channels)
        self._odd_bytes = data[whole:]
        frames = np.frombuffer(data[:whole], "<i2").reshape(-1, self._channels)
        samples = self._resample(frames.mean(axis=1, dtype=np.float32) / np.float32(32768))
        if self._waiting is None:
            self._tail = np.concatenate([self._tail, samples])[-int(_TAIL_SECONDS * RATE) :]
        else:
            self._waiting.append(samples)
            self._news.set()

    async def problem(self) -> str | None:
        return None

    def floor(self) -> AbstractAsyncContextManager[None]:
        return self._floor

    async def say(self, text: str) -> None:
        await self._speech.say(text)

    async def ask(self, turn: Turn) -> Heard:
        if not await self._speech.say(turn.text):
            return _UNCLEAR
        tail, self._tail = self._tail, self._tail[:0]
        self._waiting = waiting = deque[Samples]()
        try:
            hearing = await asyncio.to_thread(
                _Hearing, turn, self._recognizer, tail, self._speech.lately(turn)
            )
            while True:
                samples = await self._next(waiting, turn.question.policy.timeouts.reply_seconds)
                if heard := await asyncio.to_thread(hearing.feed, samples):
                    return heard
        finally:
            self._waiting = None

    async def acknowledge(self) -> None:
        pass

    async def _next(self, waiting: deque[Samples], patience_seconds: float) -> Samples:
        try:
            async with asyncio.timeout(patience_seconds):
                while not waiting:
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            # A gap is not quiet: the lost part could be "wait, no".
            raise Unavailable("The host stopped sending audio.") from None
        samples = np.concatenate(waiting)
        waiting.clear()
        return samples


class _Hearing:
    """One turn's sound from the end of its question on, with time counted in samples."""

    def __init__(self, turn: Turn, recognizer: Recognizer, tail: Samples, said: str) -> None:
        self._turn, self._recognizer, self._said = turn, recognizer, said
        self._seconds = 0.0
        self._detector = SpeechDetector()
        spoke = any(frame.speech for frame in self._detector.feed(tail))
        overlaps = spoke and self._detector.quiet_seconds < _PAUSE_SECONDS
        self._listening = None if overlaps else self._listen()

    def feed(self, samples: Samples) -> Heard | None:
        for piece in np.array_split(samples, len(samples) // (RATE // 50) + 1):
            self._seconds += len(piece) / RATE
            if heard := self._take(piece):
                return heard
        return None

    def _take(self, piece: Samples) -> Heard | None:
        if self._listening is None:
            return self._pass_over(piece)
        heard = self._listening.feed(piece)
        if heard is None or not heard.hypotheses:
            return heard
        theirs = min(credence(h.text, self._said, self._turn.question) for h in heard.hypotheses)
        if not theirs:
            self._listening = self._listen()
            return None if self._seconds < self._turn.timeout_seconds else _UNCLEAR
        weighed = (replace(h, confidence=h.confidence * theirs) for h in heard.hypotheses)
        return replace(heard, hypotheses=tuple(weighed))

    def _pass_over(self, piece: Samples) -> Heard | None:
        self._detector.feed(piece)
        if self._detector.quiet_seconds < _PAUSE_SECONDS:
            too_long = self._seconds > self._turn.question.policy.timeouts.turn_seconds
            return Heard(sound=True, overran=True) if too_long else None
        if self._seconds > _ECHO_SECONDS + _PAUSE_SECONDS:
            return _UNCLEAR
        self._listening = self._listen()
        return None

    def _listen(self) -> Listening:
        turn = self._turn
        return Listening(turn.question, self._recognizer, timeout_seconds=turn.timeout_seconds)
