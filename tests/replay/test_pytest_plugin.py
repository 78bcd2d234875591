"""The plugin, in a pytest of its own and in somebody else's project."""

import os
import subprocess
import sys

import pytest

from rigs.samples import prompt_file, sample
from tests.support.scenarios import EXPECTS_THE_OPPOSITE, SAYS_YES, write_scenario
from voiceprompt.routing.loading import load_policy

PLUGIN = "voiceprompt.replay.pytest_plugin"


def run_pytest(folder, *args):
    """Other installed plugins are left out, since some take seconds to import."""
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "voiceprompt", *args],
        cwd=folder,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    ).stdout


def test_files_and_the_fixture_run_under_xdist_and_fail_readably(tmp_path):
    write_scenario(tmp_path, SAYS_YES, name="deep/good")
    write_scenario(tmp_path, EXPECTS_THE_OPPOSITE, name="wrong")
    write_scenario(tmp_path, "turns = [", name="broken")
    (tmp_path / "test_mine.py").write_text(
        "def test_passes(voice_scenario):\n"
        f"    voice_scenario({str(prompt_file('confirm'))!r}, turns=['yes'])\n"
        "def test_has_a_typo(voice_scenario):\n"
        f"    voice_scenario({str(prompt_file('confirm'))!r}, truns=['yes'])\n"
    )
    out = run_pytest(tmp_path, "-p", "xdist.plugin", "-n", "2")
    assert "3 failed, 2 passed" in out
    for part in ("understood  answer false", "is not valid TOML", "Did you mean 'turns'?"):
        assert part in out
    assert "runner.py" not in out


def test_a_policy_can_be_laid_over_every_scenario(tmp_path):
    path = write_scenario(tmp_path, SAYS_YES)
    out = run_pytest(tmp_path, path.name, "--voiceprompt-policy=screen-only")
    assert "1 failed" in out
    assert "go: screen" in out


def test_a_project_that_does_not_use_it_loads_nothing_heavy(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        f"    assert {PLUGIN!r} in sys.modules\n"
        "    assert not {'pydantic', 'numpy', 'voiceprompt.dialogue'} & set(sys.modules)\n"
    )
    assert "1 passed" in run_pytest(tmp_path)


def test_the_fixture_takes_objects_and_returns_the_conversation(voice_scenario):
    played = voice_scenario(sample("menu"), policy=load_policy("hands-free"), turns=["nightly"])
    assert played.response.answers["base"].selected_id == "next"
    assert played.routes["base"].rule == "anything-speakable"
    assert (played.status, played.outcomes, played.screen_shown) == ("answered", ["answer"], False)
    assert "Which branch" in played.said


def test_the_fixture_fails_on_an_unused_turn(voice_scenario):
    with pytest.raises(pytest.fail.Exception, match="turn 2: left unused"):
        voice_scenario(prompt_file("confirm"), turns=["yes", "no"])
