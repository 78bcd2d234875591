# ruff: noqa: F811
"""`voiceprompt record`, with a real sound server, synthesizer, recognizer and page server."""

import re
import signal
import tomllib
from contextlib import contextmanager

import pytest

from rigs.hub import Tab
from rigs.room import room  # noqa: F401
from rigs.samples import prompt_file
from tests.support.scenarios import cli, clip, run_scenario, start_command  # noqa: F401

TWO_HALVES = """{"fields": [
    {"id": "link", "type": "editText", "label": "Link", "initialText": "https://example.com/a"},
    {"id": "go", "type": "confirm", "label": "Go on?"}
]}"""


@contextmanager
def recording(room, *args):
    room.hum()
    with start_command("record", *args, "--no-browser") as process:
        try:
            yield process
        finally:
            process.kill()


def line_with(text, process):
    return next(line for line in process.stderr if text in line)


def reply(room, word):
    room.wait_until_listening()
    room.say(clip(word))


def test_both_halves_of_a_live_run_become_a_scenario_that_can_be_moved(room, tmp_path):
    (tmp_path / "ask.json").write_text(TWO_HALVES)
    with recording(room, tmp_path / "ask.json", tmp_path / "new" / "run") as process:
        tab = Tab(re.search(r"http://\S+", line_with("The form is at", process))[0])
        (form,) = tab.forms()
        for text in ("h", "home"):
            tab.act(form, "edit", fieldId="link", draft={"type": "editText", "text": text})
        assert tab.submit(form, {"link": {"type": "editText", "text": "home"}})[0] == 200
        reply(room, "no")
        out, err = process.communicate(timeout=120)
    assert (process.returncode, out.strip()) == (0, str(tmp_path / "new" / "run.scenario.toml"))
    assert "It passes when replayed" in err

    moved = (tmp_path / "new").rename(tmp_path / "elsewhere") / "run.scenario.toml"
    saved = tomllib.loads(moved.read_text())
    assert saved["turns"][:2] == [{"edit": {"link": "home"}}, {"submit": {"link": "home"}}]
    assert saved["turns"][2]["audio"] == "run.clips/turn-3.flac"
    assert saved["expect"]["answers"] == {"link": "home", "go": False}
    assert run_scenario(moved).problems == []


def test_a_misheard_reply_becomes_a_failing_test_even_after_ctrl_c(room, tmp_path):
    with recording(room, prompt_file("confirm"), tmp_path / "run", "--meant", "go=no") as process:
        reply(room, "say-that-again")
        line_with("Heard:", process)
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=120)
    assert process.returncode == 3
    assert "It fails when replayed" in err
    result = run_scenario(tmp_path / "run.scenario.toml")
    assert result.problems == ["turn 1: answer: expected false, but got none"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["taken"], "--force"),
        (["."], "is not a scenario's name"),
        (["taken.scenario.toml/new"], "can't be written"),
        (["new", "--meant", "yes"], "FIELD=VALUE"),
        (["new", "--meant", "go=perhaps"], "true or false"),
        (["new", "--meant", "stop=yes"], "stop"),
    ],
)
def test_what_could_not_be_saved_is_refused_before_anyone_speaks(cli, tmp_path, args, message):
    (taken := tmp_path / "taken.scenario.toml").write_text("mine")
    done = cli("record", prompt_file("confirm"), *args)
    assert done.status == 2
    assert message in done.err
    assert (list(tmp_path.iterdir()), taken.read_text()) == ([taken], "mine")
