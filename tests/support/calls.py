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
GO_ON = "Fine, go on"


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

    def next_requests(self, results):
        """The model's calls. It goes on with a pending prompt, once the person has spoken again."""
        if results and "reason" in results[-1] and self.model_heard[-1] == GO_ON:
            return [{"promptId": results[-1]["promptId"]}]
        return [] if results else self.requests

    def synthesize(self, text, rate):
        self.said.append(text)
        if text == self.hold_at:
            self.hold_at, self.held = None, True
        begun = next((words for words in self._speech_seconds if text.startswith(words)), None)
        seconds = self._speech_seconds.pop(begun, SPEECH_SECONDS)
        return b"\0\1" * int(rate * seconds)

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

    async def listing(self):
        """Returns once the question has been played, and its choices have begun."""
        await until_async(lambda: any(text.startswith("Option 1") for text in self.said))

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
