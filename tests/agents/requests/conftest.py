"""Assesses an agent's requests in a small project. No command is ever run."""

import pytest

from voiceprompt.agents.requests import tools
from voiceprompt.agents.requests.assessment import assess
from voiceprompt.routing.loading import load_policy


class Project:
    def __init__(self, root):
        self.root, self.policy = root, load_policy("default")

    def file(self, name, text=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def use_policy(self, text):
        self.policy = load_policy(self.file("../own.toml", f"version = 2\n{text}"))

    def assess(self, kind, **given):
        found = assess(kind(folder=str(self.root), **given), self.policy)
        assert not found.rule.startswith("fault"), "the assessment crashed"
        return found

    def command(self, command, **more):
        return self.assess(tools.ShellCommand, command=command, **more)


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    project = Project(tmp_path / "shop")
    for name in (".git/config", ".env", "app.py", "README.md", "web/package.json", "src/cart.py"):
        project.file(name, "text\n")
    return project
