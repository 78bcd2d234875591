# ruff: noqa: F811
import json

import pytest

from rigs.samples import prompt_file
from tests.support.command import voiceprompt
from tests.support.scenarios import cli  # noqa: F401

LAUNCH = prompt_file("launch")


def test_json_gives_each_field_its_channel_rule_and_reason():
    done = voiceprompt("route", "-", "--json", stdin=LAUNCH.read_text(encoding="utf-8"))
    assert (done.returncode, done.stderr) == (0, "")
    ((key, routes),) = json.loads(done.stdout).items()
    assert key == "routes"
    assert [(name, route["channel"]) for name, route in routes.items()] == [
        ("target", "voice"),
        ("notes", "screen"),
        ("regions", "screen"),
        ("publish", "voice"),
    ]
    for route in routes.values():
        assert list(route) == ["channel", "rule", "reason"]
        assert all(route.values())


def test_without_json_it_is_a_table(cli):
    rows = [line.split()[:4] for line in cli("route", LAUNCH).out.splitlines()]
    assert rows[0] == ["FIELD", "TYPE", "CHANNEL", "RULE"]
    assert rows[2] == ["notes", "editText", "screen", "long-draft"]


def test_the_flag_goes_before_the_settings(cli, home):
    (home / "settings.toml").write_text('version = 1\npolicy = "screen-only"')
    assert " voice " not in cli("route", LAUNCH).out
    assert " voice " in cli("route", LAUNCH, "--policy", "default").out


def test_explain_shows_each_rule_up_to_the_one_that_matched(cli):
    regions = cli("route", LAUNCH, "--explain").out.split("\n\n")[2]
    assert "rule long-draft: does not match\n    fails  type" in regions
    assert "rule long-reorder: matches" in regions
    assert "holds  min_items = 7: it has" in regions
    assert "long-list" not in regions
    tried = json.loads(cli("route", LAUNCH, "--explain", "--json").out)["routes"]["regions"][
        "tried"
    ]
    assert (tried[0]["matched"], tried[-1]["matched"]) == (False, True)


def test_explain_tells_when_the_matching_rule_is_overruled(cli, tmp_path):
    (tmp_path / "whole.toml").write_text('version = 1\nmode = "whole-prompt"')
    target = cli("route", LAUNCH, "--explain", "--policy", "whole.toml").out.split("\n\n")[0]
    assert "matches, for the voice\n  => screen, by whole-prompt." in target


@pytest.mark.parametrize("flags", [[], ["--explain"]])
def test_a_prompts_text_cannot_drive_the_terminal(cli, tmp_path, flags):
    field = {"id": "a\x1b[2J", "type": "confirm", "label": "Go?"}
    (tmp_path / "ask.json").write_text(json.dumps({"fields": [field]}))
    done = cli("route", "ask.json", *flags)
    assert done.status == 0
    assert "\x1b" not in done.out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("{", "is not valid JSON"),
        ('{"fields": [{"id": "a", "type": "singleSelect", "label": "A"}]}', "fields[0].options"),
    ],
)
def test_a_bad_prompt_is_bad_input(cli, tmp_path, text, message):
    (tmp_path / "ask.json").write_text(text)
    done = cli("route", "ask.json", "--json")
    assert (done.status, done.out) == (2, "")
    assert message in done.err
