"""Turns, with the real speech detector and the real Whisper, on the synthetic fixtures."""

# ruff: noqa: F811

import numpy as np
import pytest

from rigs.models import whisper  # noqa: F401
from rigs.turns import spoken, turn, value_of
from voiceprompt.dialogue.question import Heard
from voiceprompt.voice.audio import vad
from voiceprompt.voice.audio.samples import RATE, Audio
from voiceprompt.voice.listening import Listening, hear_clip

QUESTION = turn().question


def sound(*parts):
    """Fixtures by name, and silences in seconds."""
    pieces = [
        spoken(part).samples if isinstance(part, str) else np.zeros(round(part * RATE), np.float32)
        for part in parts
    ]
    return Audio(np.concatenate(pieces), RATE)


class Watched:
    """Notes how far the turn had come at each recognition."""

    def __init__(self, recognizer):
        self.recognizer, self.at_seconds = recognizer, []
        self.listening = Listening(QUESTION, self, timeout_seconds=8)

    def recognize(self, audio, expected):
        self.at_seconds.append(self.listening.seconds)
        return self.recognizer.recognize(audio, expected)


def test_a_yes_is_recognized_at_the_first_pause_and_committed_later(whisper):
    watched, end = Watched(whisper), spoken("yes").seconds
    assert value_of(watched.listening.feed(sound("yes", 3).samples)) is True
    (recognized,) = watched.at_seconds
    assert recognized - end < 0.35
    assert 0.7 < watched.listening.seconds - end < 1.2


def test_a_no_ends_the_turn_sooner(whisper):
    listening = Listening(QUESTION, whisper, timeout_seconds=8)
    assert value_of(listening.feed(sound("no", 3).samples)) is False
    assert listening.seconds - spoken("no").seconds < 0.6


@pytest.mark.parametrize("voice", ["cori", "john", "espeak"])
@pytest.mark.parametrize("pause", [0.1, 0.7])
def test_a_change_of_mind_after_a_natural_pause_is_no_yes(whisper, voice, pause):
    audio = sound(f"by-voice/yes.{voice}", pause, f"by-voice/no.{voice}")
    assert value_of(hear_clip(QUESTION, whisper, audio)) is not True


def test_a_yes_that_opens_other_talk_is_no_yes(whisper):
    assert value_of(hear_clip(QUESTION, whisper, sound("yes", 0.5, "talk"))) is None


def test_a_quick_word_at_the_very_first_sample_is_heard(whisper):
    word = spoken("by-voice/no.espeak").samples[: RATE // 5]
    assert value_of(hear_clip(QUESTION, whisper, Audio(word, RATE))) is False


def test_the_size_of_the_pieces_makes_no_difference(whisper):
    audio = sound(0.3, "yes", 2)
    listening = Listening(QUESTION, whisper, timeout_seconds=8)
    heard = [listening.feed(audio.samples[at : at + 137]) for at in range(0, 3 * RATE, 137)]
    assert heard[-1] == hear_clip(QUESTION, whisper, audio)


def test_silence_runs_no_recognizer_and_ends_at_the_timeout(whisper):
    watched = Watched(whisper)
    assert watched.listening.feed(sound(60).samples) == Heard()
    assert watched.listening.seconds == pytest.approx(8, abs=0.1)
    assert not watched.at_seconds


def test_talk_that_goes_on_is_ended_at_the_limit(whisper):
    listening = Listening(QUESTION, whisper, timeout_seconds=8)
    heard = listening.feed(sound(*["talk"] * 20).samples)
    assert heard.overran
    assert listening.seconds < QUESTION.policy.timeouts.turn_seconds + 1


def test_the_portable_detector_finds_the_same_speech(monkeypatch):
    samples = sound(0.5, "yes", 0.5).samples
    usual = [frame.speech for frame in vad.SpeechDetector().feed(samples)]
    monkeypatch.setattr(vad, "_idle_models", [vad._PortableSilero()])
    portable = [frame.speech for frame in vad.SpeechDetector().feed(samples)]
    assert sum(usual) > 8
    assert np.sum(np.not_equal(usual, portable)) <= 3
