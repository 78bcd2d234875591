"""Runs `ask` and `confirm` as a script does. A module's tests share one home, and so one hub."""

import re
import subprocess
from contextlib import contextmanager

import pytest

from rigs.hub import Tab
from tests.support.command import COMMAND
from voiceprompt.hub.client import launch


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    yield folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VOICEPROMPT_HOME", str(folder))
        launch.stop_hub()


@pytest.fixture(autouse=True)
def one_hub(home, shared_home, tmp_path, monkeypatch):
    """Each test is a project of its own, so that none finds another's drafts."""
    monkeypatch.setenv("VOICEPROMPT_HOME", str(shared_home))
    monkeypatch.chdir(tmp_path)


@contextmanager
def waiting(*args):
    """The command's process, a tab at the address that it printed, and the prompt's id."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *map(str, args), "--no-browser"], **pipes) as process:
        try:
            url = next(
                found[0] for line in process.stderr if (found := re.search(r"http\S+", line))
            )
            tab = Tab(url)
            yield process, tab, tab.only_open()
        finally:
            process.kill()
