"""Plays a text sentence by sentence, the first while the rest are rendered."""

import asyncio
import contextlib
from collections.abc import Iterator

import numpy as np

from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.local.streams import Clip, Streams
from voiceprompt.voice.synthesis import Synthesizer
from voiceprompt.voice.synthesis.sentences import sentences

_PAUSE_SECONDS = 0.25


def silence(seconds: float) -> Audio:
    return Audio(np.zeros(round(seconds * RATE), np.float32), RATE)


class Playback:
    """Rendering starts at once, so that it overlaps the opening of the devices."""

    def __init__(self, text: str, synthesizer: Synthesizer) -> None:
        self._sentences = sentences(text)
        self._rendered = [asyncio.create_task(synthesizer.render(s.text)) for s in self._sentences]
        self._clips: list[Clip] = []
        self._queueing: asyncio.Task[None] | None = None

    def close(self) -> None:
        for task in self._rendered:
            if not task.cancel() and not task.cancelled():
                task.exception()  # only the first fault is reported

    @contextlib.contextmanager
    def playing(self, streams: Streams, *, then: Audio | None = None) -> Iterator[None]:
        """Plays from the first sentence that has not been played whole."""
        self._clips = [clip for clip in self._clips if clip.end is not None]
        self._queueing = asyncio.create_task(self._queue(streams, then))
        try:
            yield
        finally:
            self._queueing.cancel()

    async def queued(self) -> None:
        assert self._queueing
        await self._queueing

    def is_done(self) -> bool:
        """Whether the last word has gone out. Raises the engine's fault, if there was one."""
        if not (self._queueing and self._queueing.done()):
            return False
        self._queueing.result()
        return all(clip.end is not None for clip in self._clips)

    @property
    def end(self) -> int:
        return (self._clips[-1].end or 0) if self._clips else 0

    def end_of(self, chars: int) -> int | None:
        """When the sentence that holds the text's first `chars` ended, if it has."""
        count = sum(sentence.start < chars for sentence in self._sentences)
        if count > len(self._clips):
            return None
        return self._clips[count - 1].end if count else 0

    async def _queue(self, streams: Streams, then: Audio | None) -> None:
        first = len(self._clips)
        for number, rendered in enumerate(self._rendered[first:]):
            audio = await asyncio.shield(rendered)
            if number:
                streams.play(silence(_PAUSE_SECONDS))
            self._clips.append(streams.play(audio))
        if then:
            streams.play(then)
