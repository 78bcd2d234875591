"""The degradations do what they are named for, and a sweep tells a miss from a wrong answer."""

import numpy as np
import pytest

from rigs.samples import FIXTURES
from tests.support.scenarios import clip, write_scenario
from voiceprompt.replay import degrade, sweep
from voiceprompt.replay.runner import ReplayOptions, Runner
from voiceprompt.voice.audio.files import read_clip
from voiceprompt.voice.audio.samples import RATE, Audio


def tone(hertz):
    return Audio((0.1 * np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE)).astype("float32"), RATE)


def decibels(samples, reference):
    return 20 * np.log10(samples.std() / reference.std() + 1e-9)


@pytest.mark.parametrize("snr_db", [20, -5])
def test_noise_is_as_loud_as_stated(snr_db):
    noisy = degrade.with_noise(tone(440), snr_db, seed=1).samples
    assert decibels(tone(440).samples, noisy[-2 * RATE :]) == pytest.approx(snr_db, abs=1)


@pytest.mark.parametrize(("hertz", "passes"), [(100, False), (1_000, True), (6_000, False)])
def test_a_headset_keeps_the_telephone_band(hertz, passes):
    level = decibels(degrade.through_headset(tone(hertz), 8_000).samples, tone(hertz).samples)
    assert abs(level) < 1 if passes else level < -20


def test_an_echo_falls_by_60_db_in_its_time():
    echo = degrade.with_reverberation(Audio(np.ones(1, np.float32), RATE), 1.0, seed=1).samples
    assert decibels(echo[1:1601], echo[8001:9601]) == pytest.approx(30, abs=1.5)


def test_gain_scales_and_then_clips():
    quiet, loud = (degrade.with_gain(tone(440), db).samples for db in (-20, 40))
    assert decibels(quiet, tone(440).samples) == pytest.approx(-20, abs=0.1)
    assert np.mean(np.abs(loud) == 1) > 0.9


@pytest.mark.parametrize("worsen", [degrade.with_noise, degrade.with_reverberation])
def test_the_seed_alone_decides(worsen):
    one, again, other = (worsen(read_clip(clip("yes")), 1, seed=s).samples for s in (1, 1, 2))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


@pytest.mark.parametrize(
    ("clean", "varied", "place", "wrong"),
    [
        (["no"], ["no"], None, False),
        (["walrus", "no"], ["", "no"], None, False),
        (["no"], ["walrus"], "turn 1", False),
        (["no"], ["yes"], "turn 1", True),
        (["walrus"], ["yes"], "turn 1", True),
        (["walrus", "walrus"], ["say that again", "yes"], "turn 2", True),
    ],
)
def test_only_an_answer_that_was_not_given_is_wrong(voice_scenario, clean, varied, place, wrong):
    prompt = {"fields": [{"id": "go", "type": "confirm", "label": "Go on?"}]}
    played = (voice_scenario(prompt, turns=turns) for turns in (clean, varied))
    difference, is_wrong = sweep._first_difference(*played)
    assert (difference and difference.split(":")[0], is_wrong) == (place, wrong)


def test_a_wrong_answer_fails_the_scenario(tmp_path, monkeypatch):
    """No real clip is sure to be misheard, so here the degraded clip is another word."""
    swap = ("swap", "yes for no", lambda *_: read_clip(clip("yes")))
    monkeypatch.setattr(sweep, "_conditions", lambda: [swap])
    body = f"turns = [{{ audio = '{clip('no')}' }}]\nexpect.answers.go = false"
    result = Runner(ReplayOptions(sweep_seed=0)).run_file(write_scenario(tmp_path, body))
    assert result.verdict == "failed"
    assert "a wrong answer was taken. turn 1: answer true in place of" in result.problems[0]


def test_no_condition_commits_a_yes_that_is_taken_back():
    scenario = FIXTURES / "scenarios" / "audio" / "change-of-mind.scenario.toml"
    result = Runner(ReplayOptions(sweep_seed=0)).run_file(scenario)
    assert result.verdict == "passed", result.problems
