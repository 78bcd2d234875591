"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np

from voiceprompt.voice.audio.samples import RATE, Samples

_FFT_SAMPLES = 400
_HOP_SAMPLES = 160


def log_mel(samples: Samples, window_seconds: float, bands: int) -> Samples:
    """Bands by frames, for the samples followed by silence up to the window's length."""
    frame_count = int(window_seconds * RATE / _HOP_SAMPLES) // 2 * 2
    padded = np.pad(samples, (_FFT_SAMPLES // 2, _FFT_SAMPLES))
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT_SAMPLES)[::_HOP_SAMPLES]
    taper = np.hanning(_FFT_SAMPLES + 1)[:-1].astype(np.float32)
    power = np.square(np.abs(np.fft.rfft(frames[:frame_count] * taper))).astype(np.float32)
    energy = np.zeros((bands, frame_count), np.float32)
    # Not `@`: that wakes the BLAS threads, whose spinning costs more than the product does.
    energy[:, : len(power)] = np.einsum("bf,tf->bt", _mel_filters(bands), power)
    level = np.log10(np.maximum(energy, 1e-10))
    scaled: Samples = (np.maximum(level, level.max() - 8) + 4) / 4
    return scaled


@cache
def _mel_filters(bands: int) -> Samples:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz, logarithmic above."""
    mels_per_log = 27 / np.log(6.4)
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) * mels_per_log, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) / mels_per_log))
    low, middle, high = edges[:-2, None], edges[1:-1, None], edges[2:, None]
    hertz = np.fft.rfftfreq(_FFT_SAMPLES, 1 / RATE)
    triangles = np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle))
    filters: Samples = (np.maximum(triangles, 0) * 2 / (high - low)).astype(np.float32)
    return filters
