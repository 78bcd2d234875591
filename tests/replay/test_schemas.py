# ruff: noqa: F811
import json
import tomllib

import pytest
from jsonschema import Draft7Validator

from rigs.samples import ROOT
from tests.support.scenarios import cli  # noqa: F401
from voiceprompt.replay.schemas import SCHEMAS


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_copy_in_the_repository_is_current(cli, name):
    printed = json.loads(cli("schema", name).out)
    Draft7Validator.check_schema(printed)
    saved = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8"))
    assert saved == printed, "Run: python scripts/make_schemas.py"


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("policy", "policies/*.toml"),
        ("scenario", "fixtures/**/*.scenario.toml"),
        ("scenario", "tests/formats/*.scenario.toml"),
    ],
)
def test_our_own_files_fit(name, pattern):
    validator, paths = Draft7Validator(SCHEMAS[name]()), list(ROOT.glob(pattern))
    assert paths
    for path in paths:
        validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("policy", "confidence.yes = 0.9", "confidence.yes = 9"),
        ("policy", "timeouts.reply_seconds = 3", "timeouts.reply_second = 3"),
        ("policy", "rules = [{ name = 'a', channel = 'voice' }]", "rules = [{ name = 'a' }]"),
        ("scenario", "prompt = 'a'\nturns = [{ say = 'a' }]", "prompt = 'a'\nturns = [{ sy = 1 }]"),
        ("scenario", "prompt = 'a'\npolicy.mode = 'per-field'", "prompt = 'a'\npolicy.mode = 'x'"),
    ],
)
def test_an_editor_would_mark_a_mistake(name, good, bad):
    fits = Draft7Validator(SCHEMAS[name]()).is_valid
    assert [fits(tomllib.loads(f"version = 1\n{text}")) for text in (good, bad)] == [True, False]
