"""A recording in the microphone's place."""

import numpy as np

from voiceprompt.dialogue.question import Heard, Turn
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.audio.vad import FRAME_SECONDS, SpeechDetector
from voiceprompt.voice.listening import Listening
from voiceprompt.voice.recognizers import Recognizer

_SHORTEST_WORD_SECONDS = 0.15


class Tape:
    """Runs only while the voice listens. After its end there is silence."""

    def __init__(self, audio: Audio, recognizer: Recognizer) -> None:
        self._samples, self._recognizer = audio.at(RATE).samples, recognizer
        self._position = 0

    @property
    def has_ended(self) -> bool:
        return self._position >= len(self._samples)

    @property
    def position_seconds(self) -> float:
        return min(self._position, len(self._samples)) / RATE

    def hear(self, turn: Turn) -> tuple[Heard, Audio, float]:
        """One reply, the part of the recording that it took, and the seconds that the turn did."""
        listening = Listening(turn.question, self._recognizer, timeout_seconds=turn.timeout_seconds)
        rest = self._samples[self._position :]
        heard = listening.feed(rest)
        while heard is None:
            heard = listening.feed(np.zeros(RATE, np.float32))
        taken = round(listening.seconds * RATE)
        self._position += taken
        return heard, Audio(rest[:taken], RATE), listening.seconds

    def unheard_speech_seconds(self) -> float | None:
        """Where speech begins in what was never listened to, if there is any."""
        if self.has_ended:
            return None
        detector, run = SpeechDetector(), 0
        for index, frame in enumerate(detector.feed(self._samples[self._position :])):
            run = run + 1 if frame.speech else 0
            if run * FRAME_SECONDS >= _SHORTEST_WORD_SECONDS:
                return self.position_seconds + (index + 1 - run) * FRAME_SECONDS
        return None
