"""How the decodes of one word are combined. The odds are of the kind that clipped words give."""

import numpy as np
import pytest

from rigs.samples import sample
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.expected import expected
from voiceprompt.dialogue.question import Heard, Hypothesis, Question
from voiceprompt.routing.loading import load_policy
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.recognizers.whisper.model import DecoderStep, Decoding
from voiceprompt.voice.recognizers.whisper.recognizer import _Recognition


class GivenOdds:
    def __init__(self, short, hinted, wide):
        self._short, self._hinted, self._wide = short, hinted, wide

    def encode(self, samples, *, window_seconds):
        return self._short if window_seconds <= 2 else self._wide

    def decode(self, encoded, *, hint="", most_tokens):
        odds = self._hinted if hint else encoded
        word = max(odds, key=odds.get)
        return Decoding(word, (DecoderStep(word, tuple(odds.items())),), True, 0.0)


@pytest.mark.parametrize(
    ("short", "hinted", "wide", "outcome"),
    [
        ({"yes": 0.53, "yeah": 0.26}, {"yes": 0.78}, {"yeah": 0.51, "yes": 0.26}, "check"),
        ({"yes": 0.6}, {"yes": 0.9}, {"go": 0.5, "yes": 0.1}, "check"),
        ({"yes": 0.4}, {"yes": 0.7}, {"yes": 0.2}, "check"),
        ({"yes": 0.4}, {"yes": 0.7}, {"yes": 0.8}, "answer"),
        ({"yes": 0.6, "yeah": 0.3}, {"yes": 0.9}, {"yeah": 0.8, "yes": 0.15}, "answer"),
    ],
)
def test_a_doubtful_yes_is_taken_only_if_a_wide_window_agrees(short, hinted, wide, outcome):
    prompt = sample("confirm")
    question = Question(prompt, prompt.fields[0], load_policy("default"))
    sound = Audio(np.zeros(RATE, np.float32), RATE)
    shares = _Recognition(GivenOdds(short, hinted, wide), sound, expected(question)).shares()
    heard = Heard(tuple(Hypothesis(*pair) for pair in shares.items()), sound=True)
    assert understand(question, heard).outcome == outcome
