"""A call with a voice agent, whichever framework runs it.

The framework, its speech detector and its turn taking are real. The LLM, STT and TTS are
stand-ins: the person's audio is a synthetic clip, and its transcript is given with it.
"""

import asyncio
from collections import deque

from rigs.polling import until_async
from tests.support.hosts import pcm
from voiceprompt import actions

RATE = 16_000
FRAME_BYTES = 2 * RATE // 50
SPEECH_SECONDS = 0.05


class Call:
    def __init__(self, *requests, speech_seconds=None):
        self.requests = requests  # what the model asks, all at once, in its first turn
        self.said, self.model_heard, self.results, self.events = [], [], [], []
        self.transcripts = deque()
        self.tts_works = True
        self._speech_seconds = speech_seconds or {}
        self.played_seconds = 0.0
        self.hold_at, self.held = None, False  # the speaker stalls on these words, until let go
        self._microphone = bytearray()

    def synthesize(self, text, rate):
        self.said.append(text)
        if text == self.hold_at:
            self.hold_at, self.held = None, True
        return b"\0\1" * int(rate * self._speech_seconds.pop(text, SPEECH_SECONDS))

    async def play(self, seconds):
        await until_async(lambda: not self.held)
        await asyncio.sleep(seconds)
        self.played_seconds += seconds

    async def next_audio(self):
        await asyncio.sleep(0.02)
        frame = bytes(self._microphone[:FRAME_BYTES]).ljust(FRAME_BYTES, b"\0")
        del self._microphone[:FRAME_BYTES]
        return frame

    async def speak(self, transcript, clip="staging"):
        self.transcripts.append(transcript)
        self._microphone += pcm(clip)
        await until_async(lambda: not self._microphone)

    async def question(self, words):
        """Returns once a question with these words has been played, and a reply is awaited."""
        await until_async(lambda: any(words in text for text in self.questions[-1:]))
        await until_async(self.is_listening)

    async def result(self):
        await until_async(lambda: self.results)
        return self.results[-1]

    @property
    def questions(self):
        return [event.text for event in self.events if isinstance(event, actions.Asked)]

    def detects_speech(self):
        return self.voice()._activity.is_reported

    def is_listening(self):
        reply = self.voice()._reply
        return reply is not None and reply._opened_at < float("inf")
