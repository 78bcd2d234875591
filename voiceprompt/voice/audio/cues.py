"""Two short sounds, "listening now" and "answer taken". They are pure tones, unlike speech."""

import numpy as np

from voiceprompt.voice.audio.samples import RATE, Audio

LISTENING_HERTZ = 1400


def listening() -> Audio:
    return _notes(LISTENING_HERTZ)


def taken() -> Audio:
    return _notes(700, 1050)


def _notes(*pitches: int) -> Audio:
    times = np.arange(int(0.08 * RATE)) / RATE
    fade = np.minimum(1, np.minimum(times, times[::-1]) / 0.01)
    notes = [0.12 * fade * np.sin(2 * np.pi * hertz * times) for hertz in pitches]
    return Audio(np.concatenate(notes).astype(np.float32), RATE)
