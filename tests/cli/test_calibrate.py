"""`voiceprompt calibrate`: its advice on real sound, and one run on a real sound server."""

# ruff: noqa: F811

import json
import subprocess
import time
from functools import cache

import numpy as np
import pytest

from rigs.models import whisper  # noqa: F401
from rigs.room import needs_sound_server, room  # noqa: F401
from rigs.turns import spoken
from tests.support.command import COMMAND, voiceprompt
from voiceprompt.dialogue.question import Heard
from voiceprompt.evaluation import calibration
from voiceprompt.replay.degrade import through_headset, with_gain, with_noise
from voiceprompt.routing.loading import load_policy
from voiceprompt.voice.audio.samples import RATE, Audio

POLICY = load_policy("default")
WORDS = calibration.words(POLICY)


@cache
def a_yes():
    return Audio(np.pad(spoken("yes").samples, RATE // 2), RATE)


def attempts(audio, **misheard):
    heard = {word.text: Heard.from_text(word.text, 0.9) for word in WORDS} | misheard
    return [calibration.Attempt.of(word, POLICY, heard[word.text], audio) for word in WORDS]


@pytest.mark.parametrize(
    ("worsen", "fault"),
    [
        (lambda audio: audio, None),
        (lambda audio: with_gain(audio, 24), "clips"),
        (lambda audio: with_gain(audio, -36), "faint"),
        (lambda audio: with_noise(audio, 5, seed=1), "nearly as loud"),
        (lambda audio: through_headset(audio, 8_000), "telephone"),
    ],
)
def test_each_fault_of_the_sound_is_named_and_no_other(worsen, fault):
    advice = calibration.advice(attempts(worsen(a_yes())), POLICY)
    assert [fault in line for line in advice] == ([True] if fault else [])


def test_the_bar_for_a_yes_is_raised_for_a_false_one_and_never_lowered_for_a_missed_one():
    (raised,) = calibration.advice(attempts(a_yes(), guess=Heard.from_text("yes", 0.83)), POLICY)
    assert "Raise confidence.yes to 0.84" in raised
    (missed,) = calibration.advice(attempts(a_yes(), yes=Heard.from_text("yes", 0.6)), POLICY)
    assert "confidence" not in missed


def test_a_folder_in_use_is_refused_before_anything_is_asked(tmp_path):
    (tmp_path / "01.flac").write_bytes(b"mine")
    done = voiceprompt("calibrate", "--save", tmp_path)
    assert (done.returncode, (tmp_path / "01.flac").read_bytes()) == (2, b"mine")


@needs_sound_server
def test_words_are_judged_until_the_person_falls_silent(whisper, room, tmp_path):
    (policy := tmp_path / "quick.toml").write_text(
        'version = 2\nname = "quick"\n[timeouts]\nreply_seconds = 3\n'
    )
    room.hum()
    command = [*COMMAND, "calibrate", "--json", "--policy", policy, "--save", tmp_path / "kept"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for word in WORDS[:2]:
            room.wait_until_listening()
            time.sleep(0.3)  # a person's quickest reply
            room.say(spoken(word.text))
        result = json.loads(process.communicate(timeout=120)[0])
    verdicts = [word["verdict"] for word in result["words"]]
    assert process.returncode == 0
    assert "right" in verdicts[:2]  # a busy machine can garble one
    assert verdicts[-3:] == ["asked-again"] * 3
    assert len(verdicts) < len(WORDS)
    assert voiceprompt("evaluate", tmp_path / "kept" / "cases.jsonl").returncode == 0
