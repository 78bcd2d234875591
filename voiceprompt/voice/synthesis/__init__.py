"""Text to sound, with pyttsx3 or Piper. The engine runs in a worker, and we play the sound."""

import asyncio
import contextlib

import numpy as np

from voiceprompt.base.settings import Settings
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.synthesis import piper_voices
from voiceprompt.voice.synthesis.sentences import sentences
from voiceprompt.voice.synthesis.synthesizer import Synthesizer

__all__ = ["Synthesizer", "download", "render"]


def render(text: str, settings: Settings) -> Audio:
    """Blocks while the configured engine starts and speaks. Raises Unavailable with the fix."""

    async def run() -> Audio:
        async with contextlib.aclosing(Synthesizer(settings)) as synthesizer:
            parts = [await synthesizer.render(sentence.text) for sentence in sentences(text)]
        rate = parts[0].rate if parts else RATE
        return Audio(np.concatenate([np.zeros(0, np.float32), *(p.samples for p in parts)]), rate)

    return asyncio.run(run())


def download(settings: Settings) -> None:
    """Fetches Piper's voice if it is chosen and missing, and says so on standard error."""
    if settings.synthesizer == "piper":
        piper_voices.download(settings.voice)
