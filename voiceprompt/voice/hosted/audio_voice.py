"""A voice made of a host's speech and its raw audio, which our recognizer hears."""

import asyncio
from collections import deque
from contextlib import AbstractAsyncContextManager
from dataclasses import replace

import numpy as np

from voiceprompt.base.errors import BadInput, Unavailable
from voiceprompt.base.settings import load_settings
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.question import Heard, Outcome, Turn
from voiceprompt.voice.audio.samples import RATE, Samples
from voiceprompt.voice.audio.vad import SpeechDetector
from voiceprompt.voice.hosted.speech import (
    UNCLEAR,
    HostSpeech,
    Speak,
    credence,
    credence_over_list,
    is_part_of,
    question_and_list,
)
from voiceprompt.voice.listening import Listening
from voiceprompt.voice.local.streams import resampler
from voiceprompt.voice.recognizers import Recognizer, load

_RATES = range(8_000, 192_001)
_TAIL_SECONDS = 1.0
# Speech that runs across the question's end is passed over, up to a pause this long.
_PAUSE_SECONDS = 0.4
# If it lasts longer than an echo trails, the person was talking, and is asked again.
_ECHO_SECONDS = 1.0
_NO_REPLY = (Outcome.UNCLEAR, Outcome.SILENCE)


def load_recognizer(name: str | None = None) -> Recognizer:
    """By default the one in the user's settings. Blocks while it loads, and never downloads."""
    return load(name or load_settings().recognizer)


class AudioVoice:
    """Implements `Voice` for one person. Use it from one event loop.

    The host feeds it all the while, silence included. Voices may share one recognizer.
    It is `interruptible` if cancelling `speak` stops the sound.
    """

    def __init__(
        self,
        speak: Speak,
        recognizer: Recognizer,
        *,
        sample_rate: int,
        channels: int = 1,
        interruptible: bool = False,
    ) -> None:
        if sample_rate not in _RATES or channels < 1:
            raise BadInput("Give a sample rate from 8,000 to 192,000, and at least one channel.")
        if isinstance(recognizer, str):
            raise BadInput(f"Give voiceprompt.load_recognizer({recognizer!r}), not its name.")
        self._speech, self._recognizer, self._channels = HostSpeech(speak), recognizer, channels
        self._resample, self._interruptible = resampler(sample_rate), interruptible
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
        question, choices = question_and_list(turn) if self._interruptible else (turn.text, "")
        if not await self._speech.say(question):
            return UNCLEAR
        try:
            if choices and (heard := await self._list(turn, choices)):
                return heard
            hearing = await self._begin_hearing(turn)
            while not (heard := await self._hear_more(hearing)):
                pass
            return heard
        finally:
            self._waiting = None

    async def acknowledge(self) -> None:
        pass

    async def _list(self, turn: Turn, choices: str) -> Heard | None:
        """Says the choices, up to a reply that is understood."""
        async with self._speech.saying_more(choices) as saying:
            hearing = await self._begin_hearing(turn, over_list=True)
            if hearing.overlaps:  # our question came back, and so would the choices
                self._waiting = None
                await saying
            while self._waiting is not None and (not saying.done() or hearing.has_begun):
                if not (heard := await self._hear_more(hearing)):
                    continue
                is_unclear = understand(turn.question, heard).outcome in _NO_REPLY
                if not is_unclear or (saying.done() and heard.sound):
                    return heard
                hearing = await self._begin_hearing(turn, over_list=True)
            return None if saying.result() else UNCLEAR

    async def _begin_hearing(self, turn: Turn, *, over_list: bool = False) -> "_Hearing":
        tail, self._tail = self._tail, self._tail[:0]
        if self._waiting is None:
            self._waiting = deque()
        said = self._speech.lately(turn)
        return await asyncio.to_thread(_Hearing, turn, self._recognizer, tail, said, over_list)

    async def _hear_more(self, hearing: "_Hearing") -> Heard | None:
        waiting = self._waiting
        assert waiting is not None
        try:
            async with asyncio.timeout(hearing.turn.question.policy.timeouts.reply_seconds):
                while not waiting:
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            # A gap is not quiet: the lost part could be "wait, no".
            raise Unavailable("The host stopped sending audio.") from None
        samples = np.concatenate(waiting)
        waiting.clear()
        return await asyncio.to_thread(hearing.feed, samples)


class _Hearing:
    """One turn's sound from the end of its question on, with time counted in samples."""

    def __init__(
        self, turn: Turn, recognizer: Recognizer, tail: Samples, said: str, over_list: bool
    ) -> None:
        self.turn, self._recognizer, self._said, self._over_list = turn, recognizer, said, over_list
        self._seconds = 0.0
        self._detector = SpeechDetector()
        spoke = any(frame.speech for frame in self._detector.feed(tail))
        self.overlaps = spoke and self._detector.quiet_seconds < _PAUSE_SECONDS
        self._listening = None if self.overlaps else self._listen()

    @property
    def has_begun(self) -> bool:
        return self._listening is not None and self._listening.speech_start_seconds is not None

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
        theirs = min(self._credence(hypothesis.text) for hypothesis in heard.hypotheses)
        if not theirs:
            self._listening = self._listen()
            return None if self._seconds < self.turn.timeout_seconds else UNCLEAR
        weighed = (replace(h, confidence=h.confidence * theirs) for h in heard.hypotheses)
        return replace(heard, hypotheses=tuple(weighed), early=self._over_list)

    def _credence(self, text: str) -> float:
        if self._over_list and is_part_of(text, self._said, self.turn.question):
            return credence_over_list(text, self._said, self.turn.question, is_begun=False)
        return credence(text, self._said, self.turn.question)

    def _pass_over(self, piece: Samples) -> Heard | None:
        self._detector.feed(piece)
        if self._detector.quiet_seconds < _PAUSE_SECONDS:
            too_long = self._seconds > self.turn.question.policy.timeouts.turn_seconds
            return Heard(sound=True, overran=True) if too_long else None
        if self._seconds > _ECHO_SECONDS + _PAUSE_SECONDS:
            return UNCLEAR
        self._listening = self._listen()
        return None

    def _listen(self) -> Listening:
        turn = self.turn
        return Listening(turn.question, self._recognizer, timeout_seconds=turn.timeout_seconds)
