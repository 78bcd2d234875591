"""The process that holds the microphone and the speaker.

Here the audio callbacks never wait for the host's threads, a restart of PortAudio can't close
the host's own streams, and a driver that hangs on an unplugged device can be killed.
"""

import itertools
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from voiceprompt.base import system
from voiceprompt.voice.workers import Header
from voiceprompt.voice.workers.child import Parent

BLOCKS_A_SECOND = 50
_SAMPLE_BYTES = 4


class _Card:
    def __init__(self, parent: Parent) -> None:
        self._parent = parent
        self._library: Any = None
        self._streams: list[Any] = []
        self._unplayed: deque[tuple[int, int, bytes]] = deque()
        self._speaker_block_bytes = 0
        self._speaker: Any = None
        self._tick = 0
        self._last_heard = 0.0

    def probe(self, _: Header, __: bytes) -> Header:
        if self._library:
            # PortAudio lists devices only as it starts.
            self._library._terminate()
            self._library._initialize()
        else:
            import sounddevice

            self._library = sounddevice
        return {
            "devices": list(self._library.query_devices()),
            "defaults": list(self._library.default.device),
        }

    def verify(self, request: Header, _: bytes) -> Header:
        """Far quicker than a probe, and records nothing."""
        self._library.check_input_settings(request["microphone"], channels=1)
        return {}

    def open_microphone(self, request: Header, _: bytes) -> Header:
        self._last_heard = time.monotonic()
        opened = self._open(self._library.RawInputStream, self._capture, request)
        self._streams[-1].start()
        return opened

    def open_speaker(self, request: Header, _: bytes) -> Header:
        self._tick = 0
        opened = self._open(self._library.RawOutputStream, self._fill, request)
        self._speaker_block_bytes = opened["block"] * opened["channels"] * _SAMPLE_BYTES
        self._speaker = self._streams[-1]
        return opened

    def play(self, request: Header, sound: bytes) -> None:
        size = self._speaker_block_bytes
        for index, start in enumerate(range(0, len(sound), size)):
            block = sound[start : start + size].ljust(size, b"\0")
            self._unplayed.append((request["clip"], index, block))
        # Started any sooner, the speaker would have a buffer of silence to play first.
        if self._speaker.stopped:
            self._speaker.start()

    def hush(self, _: Header, __: bytes) -> None:
        self._unplayed.clear()
        self._speaker.abort()  # drops what the device has buffered too

    def close(self, _: Header, __: bytes) -> Header:
        self._unplayed.clear()
        while self._streams:
            stream = self._streams.pop()
            stream.abort()
            stream.close()
        return {}

    def _open(self, kind: Any, callback: Callable[..., None], request: Header) -> Header:
        """Takes the first format that the device accepts: some take only their own."""
        counts = dict.fromkeys([min(2, request["channels"]), request["channels"]])
        formats = list(itertools.product(request["rates"], counts))
        for rate, channels in formats:
            block = round(rate / BLOCKS_A_SECOND)
            try:
                stream = kind(
                    device=request["device"],
                    samplerate=rate,
                    channels=channels,
                    blocksize=block,
                    dtype="float32",
                    latency=system.SOUND_BUFFER_SECONDS,
                    callback=callback,
                )
                break
            except self._library.PortAudioError:
                if (rate, channels) == formats[-1]:
                    raise
        self._streams.append(stream)
        return {"rate": rate, "channels": channels, "block": block, "latency": stream.latency}

    def _capture(self, data: Any, frames: int, _: Any, status: Any) -> None:
        now, before = time.monotonic(), self._last_heard
        self._last_heard = now
        lost = round((now - before) * BLOCKS_A_SECOND) - 1 if status.input_overflow else 0
        self._parent.send("heard", bytes(data), frames=frames, lost=max(0, lost))

    def _fill(self, data: Any, *_: Any) -> None:
        try:
            clip, index, data[:] = self._unplayed.popleft()
        except IndexError:
            data[:] = bytes(len(data))
        else:
            self._parent.send("played", clip=clip, index=index, tick=self._tick)
        self._tick += 1


def main() -> None:
    parent = Parent()
    card = _Card(parent)
    for request, payload in parent:
        try:
            reply = getattr(card, request["kind"])(request, payload)
        except Exception as error:
            parent.send("failed", error=str(error), loaded=card._library is not None)
        else:
            if reply is not None:
                parent.send(request["kind"], **reply)


if __name__ == "__main__":
    main()
