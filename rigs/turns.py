"""Turns and sounds for tests of the local voice."""

import numpy as np

from rigs.samples import FIXTURES, sample
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.question import Question, Turn
from voiceprompt.routing.loading import load_policy
from voiceprompt.voice.audio.files import read_clip
from voiceprompt.voice.audio.samples import RATE, Audio

LABEL = "Apply the patch?"


def turn(text=f"{LABEL} Say yes or no to answer.", *, must_hear=LABEL, timeout_seconds=20):
    prompt = sample("confirm")
    question = Question(prompt, prompt.fields[0], load_policy("default"))
    return Turn(1, question, text, min(len(must_hear), len(text)), timeout_seconds)


def value_of(heard):
    """True or False if that is the answer, else None."""
    meant = understand(turn().question, heard)
    return meant.answer.value if meant.outcome == "answer" and not heard.early else None


def trimmed(audio):
    """Without the quiet at both ends, so that a test knows when the speech begins."""
    level = np.convolve(np.square(audio.samples), np.ones(RATE // 100), "same")
    loud = np.flatnonzero(level > level.max() / 1000)
    return Audio(audio.samples[loud[0] : loud[-1]], audio.rate)


def spoken(name):
    return trimmed(read_clip(FIXTURES / "audio" / f"{name}.flac"))
