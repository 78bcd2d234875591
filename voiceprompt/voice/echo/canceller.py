"""Takes our own voice out of the microphone's sound, with WebRTC's canceller (the `echo` extra)."""

from importlib.util import find_spec

import numpy as np

from voiceprompt.voice.audio.samples import RATE, Samples

_BLOCK = RATE // 100
_LEAD = RATE // 25  # the canceller wants what was played a little before its echo


def is_installed() -> bool:
    return find_spec("pywebrtc_audio") is not None


class Canceller:
    """For one known delay, which spares the canceller the second that it takes to find one."""

    def __init__(self, delay: int) -> None:
        from pywebrtc_audio import EchoCanceller

        self.delay = delay
        self._engine = EchoCanceller(sample_rate=RATE)
        self._heard = np.zeros(0, np.float32)
        self._played = np.zeros(max(0, delay - _LEAD), np.float32)

    def feed(self, heard: Samples, played: Samples) -> Samples:
        """Gives back whole blocks of 10 ms, and keeps the rest for the next call."""
        heard, played = np.append(self._heard, heard), np.append(self._played, played)
        whole = len(heard) - len(heard) % _BLOCK
        self._heard, self._played = heard[whole:], played[whole:]
        if not whole:
            return heard[:0]
        return np.asarray(self._engine.process(heard[:whole], played[:whole]), np.float32)
