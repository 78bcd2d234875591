import json

import pytest

from rigs.agents.offline import scratch_user
from rigs.hub import hub_stopped  # noqa: F401
from rigs.room import room  # noqa: F401
from tests.support.command import voiceprompt
from voiceprompt.agents.setup import command_line
from voiceprompt.cli import main
from voiceprompt.hub import paths
from voiceprompt.voice import recognizers


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    for name, value in scratch_user(tmp_path).items():
        monkeypatch.setenv(name, value)
    return tmp_path


def doctor(*options):
    done = voiceprompt("doctor", "--json", *options)
    checks = json.loads(done.stdout)["checks"]
    return done.returncode, {check["part"]: (check["state"], check["text"]) for check in checks}


def test_a_machine_that_works_passes(room):  # noqa: F811
    recognizers.download("whisper")
    room.hum()
    main(["install", "codex", "--no-download"])
    status, found = doctor()
    assert status == 0, found
    notes = {part for part, (state, _) in found.items() if state != "ok"}
    assert notes == {"claude-code", "opencode", "copilot"}
    assert "dBFS" in found["input level"][1]
    assert paths.read_address() is None, "the hub was left running"


def test_every_fault_is_found_in_one_run_and_has_its_fix(room, user, home, monkeypatch):  # noqa: F811
    (home / "settings.toml").write_text('speaker = "gramophone"')
    paths.set_muted(True)
    monkeypatch.setattr(command_line, "program", lambda: ["/gone/voiceprompt"])
    main(["install", "claude-code", "--no-download"])
    (user / ".codex").mkdir()
    (user / ".codex/config.toml").write_text("[")
    status, found = doctor("--recognizer", f"whisper:{user}", "--policy", "cautios")
    assert status == 4
    for part, state, fix in [
        ("policy", "fail", "cautious"),
        ("speaker", "fail", "settings.toml"),
        ("input level", "fail", "Unmute"),
        ("browser", "note", "Talk here"),
        ("recognizer", "fail", "Give the folder"),
        ("hub", "note", "voiceprompt unmute"),
        ("claude-code", "fail", "voiceprompt install claude-code"),
        ("codex", "fail", "not valid TOML"),
    ]:
        assert found[part][0] == state and fix in found[part][1], found[part]
