"""Tells our own sound, coming back through the microphone, from anyone else's.

We know what we played. Its spectrogram is matched against the microphone's to find the delay
and the gain, which bound how loud the echo can be at each moment and pitch. Sound over that
bound is foreign. Only magnitudes are compared, so drifting clocks and codecs do no harm.
"""

import numpy as np
from numpy.typing import NDArray

from voiceprompt.voice.audio.cues import LISTENING_HERTZ
from voiceprompt.voice.audio.samples import RATE, Samples

HOP = 256
LONGEST_DELAY = 5 * RATE // 2  # speakers on a network lag by two seconds

_WINDOW = np.hanning(2 * HOP).astype(np.float32) / HOP
_BINS = slice(4, 224)  # 125 to 7,000 Hz
_LAGS = LONGEST_DELAY // HOP
_FIT_FRAMES = 4 * RATE // HOP
_REFIT_FRAMES = 12
_MEMORY_FRAMES = 1.5 * RATE / HOP  # a gap in playback shifts the delay, so recent sound counts most
_MATCH = 0.25
_SURE_MATCH = 0.4
_PRIOR = 500.0
_SAME_WORDS = 0.5
_SYLLABLE_FRAMES = 24
_SYLLABLE_PRIOR = 100.0
_SAME_LAG_FRAMES = 2
_CUE_BIN = round(LISTENING_HERTZ * 2 * HOP / RATE) - _BINS.start
_CUE_SHARE = 0.75
_CUE_FRAMES = 3
_JUMP_FRAMES = RATE // 2 // HOP
_DECAY = 10 ** (-6 * HOP / RATE / 0.6)  # a bare room's reverberation: 60 dB in 0.6 s
_ECHO_MARGIN = 10.0
_NOISE_MARGIN = 10.0
_FOREIGN_SHARE = 0.15
_WORD_FRAMES = RATE // 2 // HOP
_SILENT = 1e-11

_Frames = NDArray[np.float32]
_Scores = NDArray[np.float64]


class EchoDetector:
    """Follows one turn. Frame `n` of `foreign` is centred on sample `n * HOP`."""

    def __init__(self) -> None:
        self.delay: int | None = None  # in samples, once an echo has been found
        self.foreign: list[bool] = []
        self._heard, self._played = _Spectrogram(), _Spectrogram()
        self._ringing: list[_Frames] = []  # what we played, with the room's decay
        self._gain = np.zeros(_BINS.stop - _BINS.start, np.float32)
        self._noise = self._gain + _SILENT
        self._fitted = 0
        self._best_match = 0.0

    def feed(self, heard: Samples, played: Samples) -> None:
        for start in range(0, len(heard), RATE):  # a busy machine can be many seconds behind
            self._follow(heard[start : start + RATE], played[start : start + RATE])

    def _follow(self, heard: Samples, played: Samples) -> None:
        self._heard.feed(heard)
        self._played.feed(played)
        for frame in self._played.frames[len(self._ringing) :]:
            ringing = np.maximum(frame, self._ringing[-1] * _DECAY) if self._ringing else frame
            self._ringing.append(np.where(ringing > _SILENT, ringing, np.float32(0)))
        if len(self._ringing) >= self._fitted + _REFIT_FRAMES:
            self.refit()
        elif len(self._ringing) > len(self.foreign):
            self.foreign += self._judge(len(self.foreign))

    def refit(self) -> None:
        """Estimates the room afresh, and judges the last few seconds again."""
        self._fitted = stop = len(self._ringing)
        start = max(0, stop - _FIT_FRAMES)
        if not stop:
            return
        heard = np.array(self._heard.frames[start:])
        quietest = np.argsort(heard.sum(axis=1))[: max(3, len(heard) // 20)]
        self._noise = _widened(heard[quietest].mean(axis=0)) + np.float32(_SILENT)
        recency = np.exp(np.arange(start - stop, 0) / _MEMORY_FRAMES)
        if self._may_be_arriving(stop):
            scores = self._matches(start, recency, _PRIOR)
            scores[_JUMP_FRAMES : self._shortest_long_lag()] = 0
            self._best_match = max(self._best_match, scores.max())
            if scores.max() > _MATCH:
                self.delay = int(scores.argmax()) * HOP
                self._gain = _gain(heard - self._noise, self._delayed(start, stop))
            elif scores.max() < _MATCH / 2 and self._best_match < _SURE_MATCH:
                # It was someone's talk, alike by chance. A sure echo is only drowned out.
                self.delay, self._gain = None, np.zeros_like(self._gain)
        self.foreign[start:] = self._judge(start)

    def is_ours(self, start: int, stop: int) -> bool:
        """Whether these samples hold nothing but something that we played."""
        self.refit()
        first, last = start // HOP, min(stop // HOP, len(self._ringing))
        if last <= first:
            return False
        ringing = self.delay is not None and self._delayed(first, last).any()
        if ringing and sum(self.foreign[first:last]) < 3:
            return True
        # A stalled device moves the delay, but keeps the order: our words come back before the cue.
        if cue := self._cue():
            sent, back = cue
            if first >= back - _CUE_FRAMES:
                over = back + 2 * _CUE_FRAMES
                return first < over and sum(self.foreign[over:last]) < 3
            if self.delay is None or back - sent > self.delay // HOP + _SAME_LAG_FRAMES:
                return True
        return self._is_our_sentence(first, last) or self._holds_our_syllable(first, last)

    def share_around(self, onset: int) -> float:
        """Our echo's greatest power around here, as a share of that of whoever begins here."""
        first = onset // HOP
        voice = _rows(self._heard.frames, first, first + _WORD_FRAMES)
        echo = self._delayed(first - _WORD_FRAMES, first + _WORD_FRAMES) * self._gain
        return float(echo.sum(axis=1).max() / (voice.sum(axis=1).max() + _SILENT))

    def is_ringing(self) -> bool:
        """Whether our sound may still be heard over the noise."""
        now = len(self._ringing)
        return bool((self._delayed(now - 1, now) * self._gain).sum() > 2 * self._noise.sum())

    def _cue(self) -> tuple[int, int] | None:
        """The frames in which the listening cue went out and came back, if it has."""
        sent = _tone_in(np.array(self._played.frames), last=True)
        if sent is None:
            return None
        heard = _rows(self._heard.frames, sent, sent + _LAGS) - 2 * self._noise
        lag = _tone_in(np.maximum(heard, 0))
        return None if lag is None else (sent, sent + lag)

    def _is_our_sentence(self, first: int, last: int) -> bool:
        lag = (self.delay or 0) // HOP
        scores = self._matches(first, np.ones(last - first), _PRIOR)
        return bool(scores[max(0, lag - _JUMP_FRAMES) : lag + _JUMP_FRAMES].max() > _SAME_WORDS)

    def _holds_our_syllable(self, first: int, last: int) -> bool:
        """Whether some foreign syllable is one of ours, at another delay than the known one."""
        lags = np.arange(_LAGS + 1)
        if self.delay is not None:
            lags = lags[np.abs(lags - self.delay // HOP) > _SAME_LAG_FRAMES]
        elif not any(self.foreign[: max(0, first - _SYLLABLE_FRAMES)]):
            lags = lags[:_JUMP_FRAMES]  # a headset, or a device whose own canceller let a word by
        return any(
            self._matches(start, np.ones(_SYLLABLE_FRAMES), _SYLLABLE_PRIOR)[lags].max()
            > _SAME_WORDS
            for start in range(max(0, first - 4), max(first, last - _SYLLABLE_FRAMES), 4)
            if sum(self.foreign[start : start + _SYLLABLE_FRAMES]) >= 3
        )

    def _shortest_long_lag(self) -> int:
        """A late echo brings our first words too. A later word alone is someone's reply."""
        if self.delay is not None:
            return 0
        sent = next((n for n, frame in enumerate(self._played.frames) if frame.any()), 0)
        return max(0, [*self.foreign, True].index(True) - sent - _JUMP_FRAMES)

    def _may_be_arriving(self, stop: int) -> bool:
        lag = _LAGS if self.delay is None else self.delay // HOP + _REFIT_FRAMES
        return any(frame.any() for frame in self._played.frames[max(0, stop - lag) :])

    def _judge(self, start: int) -> list[bool]:
        heard = np.array(self._heard.frames[start:])
        echo = self._delayed(start, len(self._ringing)) * self._gain
        distortion = echo.mean(axis=1, keepdims=True) / 100
        bound = _ECHO_MARGIN * (echo + distortion) + _NOISE_MARGIN * self._noise
        over = np.where(heard > bound, heard, 0).sum(axis=1)
        enough = np.maximum(_FOREIGN_SHARE * heard.sum(axis=1), self._noise.sum() + 1e-8)
        return list((over > enough).tolist())

    def _delayed(self, start: int, stop: int) -> _Frames:
        """What we played, as it would arrive in these frames if a little sooner or later."""
        lag = (self.delay or 0) // HOP
        frames = _rows(self._ringing, start - lag - 1, stop - lag + 2)
        return _widened(np.maximum.reduce([frames[n : n + stop - start] for n in range(4)]))

    def _matches(self, start: int, weights: _Scores, prior: float) -> _Scores:
        """For each lag in frames, how well the rises in loudness correlate."""
        stop = start + len(weights)
        played = _rows(self._played.frames, start - _LAGS - 2, stop)
        if not played.any():
            return np.zeros(_LAGS + 1)
        ours = _rises(played, 0)
        theirs = _rises(_rows(self._heard.frames, start - 2, stop), 4 * self._noise)
        size = len(ours)
        spectra = np.fft.rfft(ours, axis=0) * np.fft.rfft(theirs * weights[:, None], size, 0).conj()
        products = np.fft.irfft(spectra.sum(axis=1), size)[: _LAGS + 1]
        our_energy = np.correlate(np.square(ours).sum(axis=1), weights)
        their_energy = np.square(theirs).sum(axis=1) @ weights
        # A little sound matches anything, so both sides start with some that matches nothing.
        scores = products / np.sqrt((our_energy + prior) * (their_energy + prior))
        return np.asarray(scores[::-1])


class _Spectrogram:
    def __init__(self) -> None:
        self.frames: list[_Frames] = []
        self._rest = np.zeros(HOP, np.float32)

    def feed(self, samples: Samples) -> None:
        self._rest = np.concatenate([self._rest, samples])
        if len(self._rest) >= 2 * HOP:
            windows = np.lib.stride_tricks.sliding_window_view(self._rest, 2 * HOP)[::HOP]
            spectra = np.fft.rfft(windows * _WINDOW)[:, _BINS]
            self.frames.extend(np.square(np.abs(spectra)).astype(np.float32))
            self._rest = self._rest[len(windows) * HOP :]


def _rows(frames: list[_Frames], start: int, stop: int) -> _Frames:
    """A slice, with silence for what lies outside the recording."""
    rows = np.zeros((stop - start, _BINS.stop - _BINS.start), np.float32)
    if inside := frames[max(0, start) : max(0, stop)]:
        rows[max(0, -start) :][: len(inside)] = inside
    return rows


def _tone_in(frames: _Frames, *, last: bool = False) -> int | None:
    """Where the first, or the last, run of frames begins that hold little but the cue's pitch."""
    pitch = frames[:, _CUE_BIN - 2 : _CUE_BIN + 3].sum(axis=1)
    pure = pitch > _CUE_SHARE * frames.sum(axis=1) + _SILENT
    runs = np.convolve(pure, np.ones(_CUE_FRAMES), "valid") == _CUE_FRAMES
    starts = np.flatnonzero(np.diff(runs.astype(np.int8), prepend=0) == 1)
    return int(starts[-1 if last else 0]) if len(starts) else None


def _rises(frames: _Frames, noise: _Frames | float) -> _Frames:
    """Rises in each band, less what all bands share: any two sounds have beginnings."""
    floor = frames.max() * 1e-4 + noise + _SILENT
    levels = np.log1p(frames / floor)
    rises = np.maximum(levels[2:] - levels[:-2], 0)
    centred: _Frames = rises - rises.mean(axis=1, keepdims=True)
    return centred


def _widened(frames: _Frames) -> _Frames:
    wide = frames.copy()
    np.maximum(wide[..., 1:], frames[..., :-1], out=wide[..., 1:])
    np.maximum(wide[..., :-1], frames[..., 1:], out=wide[..., :-1])
    return wide


def _gain(heard: _Frames, ours: _Frames) -> _Frames:
    """For each band, from the frames in which we were loud and nobody else seems to be."""
    heard, totals = np.maximum(heard, 0), ours.sum(axis=1) + _SILENT
    ratios = heard.sum(axis=1) / totals
    loud = totals >= totals.max() / 30
    typical = np.median(ratios[loud])
    alone = (ratios <= 5 * typical) & (totals >= totals.max() / 1000)
    gain = heard[alone].sum(axis=0) / (ours[alone].sum(axis=0) + _SILENT)
    bounded: _Frames = np.clip(_widened(gain), typical / 2, typical * 100).astype(np.float32)
    return bounded
