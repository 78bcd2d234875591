"""Whisper as a recognizer of replies."""

import re
from pathlib import Path

import numpy as np

from voiceprompt.dialogue.expected import Expected
from voiceprompt.dialogue.question import Hypothesis
from voiceprompt.voice.audio import RATE, Audio
from voiceprompt.voice.recognizers.whisper_model import WhisperModel


class WhisperRecognizer:
    def __init__(self, folder: Path) -> None:
        self._model = WhisperModel(folder)

    def recognize(self, audio: Audio, expected: Expected) -> tuple[Hypothesis, ...]:
        model, samples = self._model, audio.at(RATE).samples
        samples = samples * np.float32(0.5 / max(float(np.abs(samples).max()), 1e-4))
        encoded = model.encode(samples, window_seconds=max(8, audio.seconds + 3))
        decoding = model.decode(encoded, most_tokens=int(5 + 6 * audio.seconds))
        text = model.text([step.token for step in decoding.steps]).strip()
        shares = []
        for step in decoding.steps:
            if word := _letters(model.text([step.token])):
                share = sum(p for t, p in step.odds.items() if _letters(model.text([t])) == word)
                boost = 5 if word in expected.words else 2
                shares.append(boost * share / (boost * share + 1 - share))
        if not shares or decoding.no_speech > 0.7:
            return ()
        return (Hypothesis(text, min(0.999, float(np.prod(shares) ** (1 / len(shares))))),)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
