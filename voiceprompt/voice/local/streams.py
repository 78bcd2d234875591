"""An open microphone and speaker, on one timeline counted in 16 kHz samples."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from voiceprompt.base.errors import Unavailable
from voiceprompt.voice.audio.samples import RATE, Audio, Samples, to_mono
from voiceprompt.voice.local import install_hints
from voiceprompt.voice.workers import Header
from voiceprompt.voice.workers.parent import Worker
from voiceprompt.voice.workers.portaudio import BLOCKS_A_SECOND

STOPPED = "The microphone or the speaker stopped working. Check that it is plugged in."
PREFERRED_RATE = RATE

_BLOCK = RATE // BLOCKS_A_SECOND
_OPEN_SECONDS = 8  # a Bluetooth headset changes profile when its microphone opens
_STALL_SECONDS = 3


async def expect(worker: Worker, kind: str, seconds: float) -> Header:
    """The worker's reply to a request. Sound that comes before it is dropped."""
    try:
        async with asyncio.timeout(seconds):
            while (reply := (await worker.receive(seconds))[0])["kind"] not in (kind, "failed"):
                pass
    except TimeoutError:
        raise Unavailable(STOPPED) from None
    if reply["kind"] == kind:
        return reply
    if not reply["loaded"]:
        raise Unavailable(
            f"PortAudio can't be loaded ({reply['error']}). {install_hints.portaudio()}"
        )
    raise Unavailable(f"{reply['error']}.")


@dataclass
class Clip:
    """A sound in the speaker's queue. `end` is known once its last block has gone out."""

    samples: Samples
    end: int | None = None


class Streams:
    def __init__(self, worker: Worker) -> None:
        self.position = 0  # how much the microphone has given
        self.played_until = 0
        self.latency_seconds = 0.0  # out and back, as far as the devices admit
        self._worker = worker
        self._speaker_rate = self._speaker_channels = self._speaker_block = 0
        self._clips: list[Clip] = []
        self._hushed = 0
        self._outgoing: deque[tuple[int, Samples]] = deque()
        self._speaker_offset = -RATE * 3600
        self._due: dict[str, float] = {}  # when each device counts as stalled

    async def open(self, role: str, name: str, index: int, rate: int, channels: int) -> None:
        # The system's own resampling adds less delay than ours.
        rates = [PREFERRED_RATE, rate] if role == "microphone" else [rate]
        self._worker.send(f"open_{role}", device=index, rates=rates, channels=channels)
        try:
            opened = await expect(self._worker, f"open_{role}", _OPEN_SECONDS)
        except Unavailable as error:
            raise Unavailable(
                f'The {role} "{name}" can\'t be opened. {error} Close any program that holds it,'
                " or choose another."
            ) from None
        self.latency_seconds += opened["latency"]
        if role == "speaker":
            self._speaker_rate = rate
            self._speaker_channels, self._speaker_block = opened["channels"], opened["block"]
        else:
            self._resample = resampler(opened["rate"])
            self._allow("microphone", _OPEN_SECONDS)

    @property
    def playing(self) -> bool:
        return len(self._clips) > self._hushed and self._clips[-1].end is None

    def play(self, audio: Audio) -> Clip:
        """Queues a sound behind those that are playing."""
        if not self.playing:
            self._allow("speaker", _OPEN_SECONDS)
        blocks = int(audio.seconds * BLOCKS_A_SECOND) + 1
        clip = Clip(_padded(audio.at(RATE).samples, blocks * _BLOCK))
        mono = _padded(audio.at(self._speaker_rate).samples, blocks * self._speaker_block)
        sound = np.repeat(np.clip(mono, -1, 1), self._speaker_channels)
        self._worker.send("play", sound.tobytes(), clip=len(self._clips))
        self._clips.append(clip)
        return clip

    def hush(self) -> None:
        self._worker.send("hush")
        self._hushed = len(self._clips)
        self._due.pop("speaker", None)

    async def read(self) -> tuple[Samples, Samples]:
        """Waits for the devices. Gives what was heard since last time, and what went out then.

        The two are equally long, and an echo always comes later than its sound.
        """
        start, blocks = self.position, [np.zeros(0, np.float32)]
        while True:
            header, payload = await self._receive()
            if header["kind"] == "heard":
                blocks.append(self._heard(header, payload))
            elif header["kind"] == "played":
                self._played(header)
            elif header["kind"] == "failed":
                raise _stalled("speaker")
            if not self._worker.has_message:
                break
        now = asyncio.get_running_loop().time()
        for role, due in self._due.items():
            if now > due:
                raise _stalled(role)
        return np.concatenate(blocks), self._went_out(start)

    async def _receive(self) -> tuple[Header, bytes]:
        role = min(self._due, key=self._due.__getitem__)
        left = self._due[role] - asyncio.get_running_loop().time()
        try:
            return await self._worker.receive(max(left, 0.5))
        except TimeoutError:
            raise _stalled(role) from None

    def _heard(self, header: Header, payload: bytes) -> Samples:
        self._allow("microphone", _STALL_SECONDS)
        frames = np.nan_to_num(np.frombuffer(payload, np.float32)).reshape(header["frames"], -1)
        lost = np.zeros(min(header["lost"], BLOCKS_A_SECOND) * header["frames"], np.float32)
        samples = self._resample(np.concatenate([lost, to_mono(frames)]))
        self.position += len(samples)
        return samples

    def _played(self, header: Header) -> None:
        # A block can't have gone out before the sound that the microphone has already given.
        self._speaker_offset = max(self._speaker_offset, self.position - header["tick"] * _BLOCK)
        at = self._speaker_offset + header["tick"] * _BLOCK
        clip, start = self._clips[header["clip"]], header["index"] * _BLOCK
        self.played_until = at + _BLOCK
        if "microphone" in self._due:
            self._outgoing.append((at, clip.samples[start : start + _BLOCK]))
        if start + _BLOCK == len(clip.samples):
            clip.end = self.played_until
        if self.playing:
            self._allow("speaker", _STALL_SECONDS)
        else:
            self._due.pop("speaker", None)

    def _went_out(self, start: int) -> Samples:
        played = np.zeros(self.position - start, np.float32)
        while self._outgoing and self._outgoing[0][0] < self.position:
            at, block = self._outgoing.popleft()
            fits = block[: self.position - at]
            played[at - start : at - start + len(fits)] = fits
            if len(fits) < len(block):
                self._outgoing.appendleft((self.position, block[len(fits) :]))
        return played

    def _allow(self, role: str, seconds: float) -> None:
        self._due[role] = asyncio.get_running_loop().time() + seconds


def resampler(rate: int) -> Callable[[Samples], Samples]:
    if rate == RATE:
        return lambda samples: samples
    import soxr

    resample: Callable[[Samples], Samples] = soxr.ResampleStream(rate, RATE, 1).resample_chunk
    return resample


def _stalled(role: str) -> Unavailable:
    return Unavailable(f"The {role} stopped working. Check that it is plugged in.")


def _padded(samples: Samples, length: int) -> Samples:
    return np.pad(samples[:length], (0, max(0, length - len(samples)))).astype(np.float32)
