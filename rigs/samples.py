"""The project's own sample prompts, and an optional outside set of prompts and replies."""

import os
from pathlib import Path

import pytest

from voiceprompt.prompt.request import read_prompt

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"
OUTSIDE = Path(folder) if (folder := os.environ.get("VOICEPROMPT_SAMPLES")) else None

needs_outside_samples = pytest.mark.skipif(
    OUTSIDE is None, reason="VOICEPROMPT_SAMPLES names no folder with prompts/ and replies.tsv"
)


def prompt_file(name):
    return FIXTURES / "prompts" / f"{name}.json"


def sample(name):
    return read_prompt(prompt_file(name))
