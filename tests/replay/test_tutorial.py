# ruff: noqa: F811
"""Follows the tutorial in docs/testing.md to the letter, and runs the format page's example."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

from rigs.samples import FIXTURES, ROOT
from tests.support.scenarios import cli, run_scenario  # noqa: F401

STEP = re.compile(
    r"Save this as `(?P<name>[^`]+)`.*?```\w+\n(?P<text>.*?)```|```console\n(?P<session>.*?)```",
    re.DOTALL,
)


def without_wording(output):
    """How a question is put, and so how long it takes, is not what the tutorial teaches."""
    return re.sub(r"(?<=  said ).*|(?<=, at )[\d.]+", "", output)


def test_the_tutorial_prints_what_it_shows(cli, tmp_path):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    (tmp_path / "voice").mkdir()
    checked = []
    for step in STEP.finditer((ROOT / "docs" / "testing.md").read_text(encoding="utf-8")):
        if step["name"]:
            (tmp_path / step["name"]).write_text(step["text"])
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", step["session"], re.M):
            program, *args = shlex.split(command)
            if program == "voiceprompt":
                done = cli(*args)
                printed = done.out
            elif program == "pytest":
                run = [sys.executable, "-m", "pytest", *args]
                printed = subprocess.run(run, capture_output=True, text=True).stdout
            else:
                assert command == "echo $?"
                printed = f"{done.status}\n"
            pair = without_wording(shown), without_wording(printed)
            assert doctest.OutputChecker().check_output(*pair, doctest.ELLIPSIS), printed
            checked.append(program)
    assert checked.count("voiceprompt") >= 6
    assert "pytest" in checked
    assert "data:audio/wav" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_format_pages_example_passes(tmp_path):
    page = (ROOT / "docs" / "scenarios.md").read_text(encoding="utf-8")
    path = shutil.copytree(FIXTURES, tmp_path / "fixtures") / "scenarios" / "example.scenario.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    assert run_scenario(path).problems == []
