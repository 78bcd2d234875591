"""Makes a recording worse in the ways that rooms and headsets do. A seed fixes the result."""

import numpy as np
from numpy.typing import NDArray

from voiceprompt.voice.audio.samples import Audio, Samples

_USUAL_SPEECH_LEVEL = 0.05  # stands in for the level of a clip that is silent
_LOWEST_NOISE_HERTZ = 50
_MU = 255


def with_noise(audio: Audio, snr_db: float, *, seed: int) -> Audio:
    """Adds pink noise, as from a fan, `snr_db` under the speech. It goes on past both ends."""
    samples = np.pad(audio.samples, (audio.rate // 4, audio.rate * 2))
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=len(samples)))
    hertz = np.fft.rfftfreq(len(samples), 1 / audio.rate)
    shape = (hertz >= _LOWEST_NOISE_HERTZ) / np.sqrt(np.maximum(hertz, 1))
    noise = np.fft.irfft(spectrum * shape, len(samples))
    noise *= speech_level(audio) / 10 ** (snr_db / 20) / noise.std()
    return _within_range(samples + noise, audio.rate)


def through_headset(audio: Audio, rate: int) -> Audio:
    """A Bluetooth headset's link: `rate` samples a second, 8 bits, and a steep cut at each end.

    At 8 kHz that is the telephone's band, 300 to 3,400 Hz.
    """
    narrow = audio.at(rate).samples
    size = len(narrow) + rate // 10
    hertz = np.fft.rfftfreq(size, 1 / rate)
    passed = np.clip(np.minimum(hertz - 280, 0.425 * rate + 20 - hertz) / 20, 0, 1)
    thin = np.fft.irfft(np.fft.rfft(narrow, size) * passed, size)[: len(narrow)]
    steps = np.round(127 * np.log1p(_MU * np.minimum(np.abs(thin), 1)) / np.log1p(_MU))
    coarse = np.sign(thin) * np.expm1(steps / 127 * np.log1p(_MU)) / _MU
    return _within_range(coarse, rate).at(audio.rate)


def with_reverberation(audio: Audio, seconds: float, *, seed: int) -> Audio:
    """A room whose echo falls by 60 dB in `seconds`. At 1 s it is as strong as the voice."""
    times = np.arange(int(seconds * audio.rate)) / audio.rate
    response = np.random.default_rng(seed).normal(size=len(times)) * 1000 ** (-times / seconds)
    response *= np.sqrt(seconds) / np.linalg.norm(response)
    response[0] = 1
    size = len(audio.samples) + len(response)
    wet = np.fft.irfft(np.fft.rfft(audio.samples, size) * np.fft.rfft(response, size), size)
    return _within_range(wet / np.linalg.norm(response), audio.rate)


def with_gain(audio: Audio, decibels: float) -> Audio:
    """Turns a 16-bit microphone up until it clips, or down until its steps show."""
    scaled = np.clip(audio.samples * 10 ** (decibels / 20), -1, 1)
    return _within_range(np.round(scaled * 32767) / 32767, audio.rate)


def speech_level(audio: Audio) -> float:
    """The RMS of the parts within 20 dB of the loudest, so that pauses don't lower it."""
    size = audio.rate // 50
    frames = np.pad(audio.samples, (0, -len(audio.samples) % size)).reshape(-1, size)
    power = np.square(frames).mean(axis=1)
    return float(np.sqrt(power[power >= power.max() / 100].mean())) or _USUAL_SPEECH_LEVEL


def _within_range(samples: NDArray[np.floating], rate: int) -> Audio:
    scaled: Samples = (samples / np.abs(samples).max(initial=1.0)).astype(np.float32)
    return Audio(scaled, rate)
