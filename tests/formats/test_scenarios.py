"""The plugin collects and plays the samples beside this file. Here they are kept complete."""

import tomllib
from pathlib import Path

from voiceprompt.replay.format import Expectation, ScenarioFile, ScenarioTurn, TurnExpectation


def test_the_samples_use_every_key():
    paths = Path(__file__).parent.glob("scenario-v*.scenario.toml")
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    turns = [turn for file in files for turn in file["turns"]]
    for model, tables in {
        ScenarioFile: files,
        ScenarioTurn: turns,
        TurnExpectation: [turn.get("expect", {}) for turn in turns],
        Expectation: [file["expect"] for file in files],
    }.items():
        assert set().union(*tables) == set(model.model_fields)
