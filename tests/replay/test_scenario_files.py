"""A scenario that could not test what it says is refused, with its file, its place and the fix."""

import json
import shutil
import tomllib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rigs.samples import prompt_file
from tests.support.scenarios import SAYS_YES, run_scenario, write_scenario
from voiceprompt.replay.writing import toml_text

PENDING = '\nexpect.status = "pending"'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('turns = ["yes"]', "It expects nothing"),
        ('turns = ["yes"]\n[expect]', "It expects nothing"),
        ("expect.answers = {}", "expect.answers: is empty"),
        ('expect.said = "?!"', "has no word in it"),
        ("expect.answer.go = true", "expect.answer: unknown key. Did you mean 'answers'?"),
        ("expect.answers.og = true", "expect.answers.og: "),
        ('expect.answers.go = "yes"', "true or false, without quotes"),
        ('expect.routes.go = "speech"', "expect.routes.go: should be 'voice' or 'screen'"),
        ("expect.answers.go = true" + PENDING, "a pending prompt has none"),
        ('turns = ["a", { sya = "b" }]' + PENDING, "turn 2: sya: unknown key. Did you mean 'say'?"),
        ('turns = [{ say = "a", cancel = true }]' + PENDING, "turn 1: has say and cancel"),
        ('turns = ["yes.wav"]' + PENDING, 'write audio = "yes.wav"'),
        ("turns = [{}]" + PENDING, "turn 1: does nothing"),
        ("turns = [{ silence = true, confidence = 0.5 }]" + PENDING, "confidence goes with"),
        ('turns = [{ say = "a", confidence = 80 }]' + PENDING, "turn 1: confidence: should be"),
        ('turns = [{ cancel = true, expect.heard = "a" }]', "expect.heard can't be tested"),
        ('turns = [{ audio = "gone.flac" }]' + PENDING, "turn 1: audio: "),
        ('turns = [{ audio = "one.scenario.toml" }]' + PENDING, "is not audio"),
        ("has_screen = false\nturns = [{ cancel = true }]" + PENDING, "cancel needs a screen"),
        ('policy = "cautous"' + PENDING, "Did you mean 'cautious'?"),
        ("policy.confidence.yes = 2" + PENDING, "confidence.yes"),
        ("turns = [", "is not valid TOML"),
        (f"turns = {json.dumps(['a'] * 1001)}" + PENDING, "at most 1000"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_scenario_is_not_played(tmp_path, body, message):
    result = run_scenario(path := write_scenario(tmp_path, body))
    assert (result.verdict, result.conversation) == ("invalid", None)
    assert str(path) in result.problems[0]
    assert message in result.problems[0]


COMMAND = 'hook.payload = { tool_name = "Bash", tool_input = { command = "git reset --hard" } }\n'
HOOK = f'version = 2\nhook.agent = "codex"\n{COMMAND}'


@pytest.mark.parametrize(
    ("text", "verdict", "message"),
    [
        (HOOK + 'turns = ["yes"]\nexpect.decision = "allow"', "failed", 'but got "none"'),
        (HOOK + "expect.risky = false", "failed", "expected false, but got true"),
        (HOOK + 'turns = ["no"]\nexpect.output.hookSpecificOutput.a = 1', "failed", "Output.a: "),
        (HOOK.replace("= 2", "= 1") + PENDING, "invalid", "needs `version = 2`"),
        (HOOK.replace("codex", "codx") + PENDING, "invalid", "Did you mean 'codex'?"),
        (HOOK.replace("Bash", "mcp__voiceprompt__x") + PENDING, "invalid", "asks nothing"),
        (HOOK + 'prompt = "x.json"' + PENDING, "invalid", "Leave out `prompt`"),
        ('version = 2\nexpect.decision = "deny"', "invalid", "Add a [hook]"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_hooks_exchange_can_fail_or_be_refused(tmp_path, text, verdict, message):
    (path := tmp_path / "hook.scenario.toml").write_text(text)
    result = run_scenario(path)
    assert result.verdict == verdict
    assert message in result.problems[0]


def test_every_problem_is_listed_at_once(tmp_path):
    body = 'policy = "nope"\nturns = [{ touch = "where" }]\nexpect.answers.base = "mian"'
    (problem,) = run_scenario(write_scenario(tmp_path, body, prompt="menu")).problems
    for part in ("policy: No policy is named", "turn 1: touch: ", "Did you mean 'main'?"):
        assert part in problem


@pytest.mark.parametrize(
    ("first_line", "fix"), [("", "Begin the file with `version = 2`"), ("version = 3", "Upgrade")]
)
def test_the_version_is_required_and_known(tmp_path, first_line, fix):
    path = write_scenario(tmp_path, SAYS_YES)
    path.write_text(path.read_text().replace("version = 1", first_line))
    assert fix in run_scenario(path).problems[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_runs_from_any_folder(tmp_path, monkeypatch, encoding):
    (tmp_path / "my prompts").mkdir()
    shutil.copy(prompt_file("confirm"), tmp_path / "my prompts" / "ask.json")
    text = f"Version = 1\nPrompt = 'my prompts\\ask.json'\n{SAYS_YES}\nexpect.status = 'Answered'"
    (path := tmp_path / "a.scenario.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    monkeypatch.chdir(tmp_path.parent)
    assert run_scenario(path).verdict == "passed"


def test_the_users_choice_of_policy_does_not_change_a_result(tmp_path, home):
    (home / "settings.toml").write_text('version = 1\npolicy = "screen-only"')
    assert run_scenario(write_scenario(tmp_path, SAYS_YES)).verdict == "passed"


@given(key=st.text(), text=st.text())
@example(key="a.b", text='\x1b[0m \x7f "\\e" \r\n')
@example(key="\x1b", text="\\\x1b")
def test_any_text_survives_being_saved(key, text):
    data = {
        "turns": [{"submit": {key: text}}, {"submit": {}}],
        "expect": {"answers": {key: [text]}},
    }
    assert tomllib.loads(toml_text(data)) == data
