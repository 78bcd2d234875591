"""Writes scenario files, and runs the command line in this process, which is quicker."""

import signal
import subprocess
from dataclasses import dataclass

import pytest

from rigs.samples import FIXTURES, prompt_file
from tests.support.command import COMMAND
from voiceprompt.cli import main
from voiceprompt.replay.runner import ReplayOptions, Runner

SAYS_YES = 'turns = ["yes"]\nexpect.answers.go = true'
EXPECTS_THE_OPPOSITE = 'turns = ["no"]\nexpect.answers.go = true'


def clip(name):
    return (FIXTURES / "audio" / f"{name}.flac").as_posix()


def write_scenario(folder, body, *, name="one", prompt="confirm"):
    path = folder / f"{name}.scenario.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    head = f"version = 1\nprompt = '{prompt_file(prompt).as_posix()}'\n"
    path.write_text(f"{head}{body}\n", encoding="utf-8")
    return path


def run_scenario(path, **options):
    return Runner(ReplayOptions(**options)).run_file(path)


def start_command(*args):
    """It heeds Ctrl-C even where the tests run in the background, which ignores that."""
    return subprocess.Popen(
        [*COMMAND, *map(str, args)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """`cli("replay", ".")` runs a command in `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        try:
            status = main(list(map(str, args)))
        except SystemExit as usage_error:
            status = usage_error.code
        return Finished(status, *capsys.readouterr())

    return run
