"""What the person hears and sees for a request, by the real router and the real wording."""

import itertools
import json
import re
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.agents import permission
from voiceprompt import language
from voiceprompt.agents.hooks import protocol
from voiceprompt.agents.requests.spelling import show, spell
from voiceprompt.language.speech import spoken, unspeakable
from voiceprompt.prompt.request import parse_prompt
from voiceprompt.routing.loading import load_policy
from voiceprompt.routing.risk import is_risky
from voiceprompt.routing.router import route_prompt

ENGLISH = language.load("en", {})


def requests(tool, cwd="/work/shop", **given):
    return protocol.requests_for(protocol.read_call("codex", permission(tool, cwd, **given)))


def asked(tool, cwd="/work/shop", **given):
    """The channel, whether it takes a second word, and the text."""
    prompt, policy = parse_prompt(requests(tool, cwd, **given).first), load_policy("default")
    (field,) = prompt.fields
    text = " ".join(filter(None, (field.label, field.description)))
    return route_prompt(prompt, policy)[field.id].channel, is_risky(field, policy, prompt), text


@pytest.mark.parametrize(
    ("command", "risky", "label"),
    [
        ("npm test", False, "Run npm test?"),
        ("npm test\n", False, "Run npm test?"),
        (["git", "status"], False, "Run git status?"),
        ("pytest tests/test_api.py", False, "Run pytest tests slash test underscore api.py?"),
        ("npm ci && npm test", False, "Run npm ci, and then npm test?"),
        ('git commit -m "Fix it"', False, "Run git commit -m quote Fix it quote?"),
        ("git branch -D old", True, "Run git branch dash capital D old?"),
        ("rm -rf /tmp", True, "Run rm -rf space slash tmp?"),
        ("rm -rf / tmp", True, "Run rm -rf space slash space tmp?"),
        ("ls > out", True, "Run ls, greater than out?"),
    ],
)
def test_a_short_command_is_said_whole_and_its_description_never(command, risky, label):
    assert asked("Bash", command=command, description="Look around") == ("voice", risky, label)


@pytest.mark.parametrize(
    "command",
    [
        "ls " + "some/folder " * 20 + "; rm x",
        "npm test\nrm -rf build",
        "echo a and then ls",
        "rm -rf slash",
        'rm "a"b',
        "echo `ls` ```",
        "git show 0123456789abcdef",
    ],
)
def test_what_cannot_be_said_faithfully_is_shown_whole(command):
    channel, _, text = asked("Bash", command=command)
    assert channel == "screen"
    assert f"\n{command}\n" in text


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("ls\r rm x", "ls⟦U+000D⟧ rm x"),
        ("ls \u202ex mr", "ls ⟦U+202E⟧x mr"),
        ("npm\u00a0test", "npm⟦U+00A0⟧test"),
        ("ls \ud800", "ls ⟦U+D800⟧"),
        ("npm install r\u0435act", "U+0435 cyrillic small letter ie"),
    ],
    ids=ascii,
)
def test_hidden_and_look_alike_characters_are_pointed_out(command, shown):
    channel, risky, text = asked("Bash", command=command)
    assert (channel, risky) == ("screen", True)
    assert shown in text


def test_no_two_commands_that_differ_in_their_marks_sound_the_same():
    pieces = ["ab", " ", "/", ".", "-", "*", "~", "_", ";", "$", "dot"]
    by_sound = defaultdict(set)
    for parts in itertools.product(pieces, repeat=4):
        command = " ".join(f"rm {''.join(parts)}".split())
        if said := spell(command, strictly=True):
            words = re.findall(r"\w+", spoken(f"Run {said}?", ENGLISH))
            by_sound[" ".join(words)].add(re.sub(" ?; ?", ";", command))
    assert len(by_sound) > 5000
    assert [alike for alike in by_sound.values() if len(alike) > 1][:10] == []


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=20), st.booleans())
def test_what_is_spelt_can_be_spoken_and_what_is_shown_cannot(text, strictly):
    if said := spell(text, strictly=strictly):
        assert unspeakable(f"Run {said}?", ENGLISH) is None
    assert unspeakable(show(text), ENGLISH)


def test_the_screen_gets_the_exact_text_of_a_command_that_was_spoken():
    on_screen = requests("Bash", command="rm -r a_b/*").on_screen
    assert on_screen["fields"][0]["description"] == "```\nrm -r a_b/*\n```"
    assert on_screen["fields"][0]["risky"]


def test_what_comes_with_a_command_is_not_hidden():
    unsandboxed = asked("Bash", command="ls", dangerouslyDisableSandbox=True)
    assert unsandboxed == ("voice", True, "Run ls? It would run outside the sandbox.")
    _, risky, text = asked("Bash", command="ls", workdir="elsewhere")
    assert risky and "elsewhere" in text
    reaching = asked("Bash", command="npm test", description="network-access example.com")
    assert reaching == ("voice", True, "Run npm test? It asks to reach example.com on the network.")


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "shop"
    for folder in (".git", "src"):
        (root / folder).mkdir(parents=True)
    (root / "src/app.py").write_text("x")
    (root / "link").symlink_to(tmp_path)
    (root / "notes").symlink_to(root / ".claude")
    return root


@pytest.mark.parametrize(
    ("tool", "path", "content", "risky", "begins"),
    [
        ("Edit", "src/app.py", "", False, "Edit src slash app.py?"),
        ("Write", "new.md", "x", False, "Create new.md?"),
        ("Write", "src/app.py", "y", False, "Rewrite src slash app.py?"),
        ("Write", "src/app.py", "", True, "Erase src slash app.py?"),
        ("Edit", ".claude/settings.json", "", True, "Edit dot claude slash settings.json?"),
        ("Edit", ".git/hooks/pre-commit", "", True, "Edit dot git slash hooks"),
        ("Edit", "notes/settings.json", "", True, "Edit dot claude slash settings.json?"),
        ("Edit", "../other.py", "", True, ""),
        ("Edit", "link/other.py", "", True, ""),
        ("Read", ".env", "", True, "Read dot env?"),
    ],
)
def test_an_edit_names_the_file_that_it_really_reaches(project, tool, path, content, risky, begins):
    _, is_it, text = asked(tool, project / "src", file_path=str(project / path), content=content)
    assert is_it == risky
    assert text.startswith(begins)


@pytest.mark.parametrize(
    ("body", "risky", "label"),
    [
        ("*** Update File: src/app.py\n@@\n-x\n+y", False, "Edit src slash app.py?"),
        ("*** Add File: new.md\n+*** Delete File: x", False, "Create new.md?"),
        ("*** Add File: src/app.py\n+y", True, "Overwrite src slash app.py?"),
        ("*** Add File: one\n+y\n  *** Delete File: two", True, "Create one, and delete two?"),
        ("*** Update File: one\r\n*** Move to: two", True, "Delete one, and create two?"),
    ],
)
def test_a_patch_names_every_file(project, body, risky, label):
    patch = f"*** Begin Patch\n{body}\n*** End Patch"
    assert asked("apply_patch", project, command=patch) == ("voice", risky, label)


def test_a_risky_command_says_which_folder_of_the_project_it_runs_in(project):
    assert asked("Bash", project / "src", command="rm x")[2].endswith("in the folder src.")
    assert asked("Bash", project, command="rm x")[2] == "Run rm x?"
    assert asked("Bash", project, command="cd link && black .")[1]


@pytest.mark.parametrize(
    ("arguments", "doubted"),
    [
        ({"cmd": "apply_patch <<E\n{}\nE"}, False),
        ({"cmd": "apply_patch <<E\n{}\nE", "workdir": "/etc"}, True),
        ({"cmd": "cd /etc && apply_patch <<E\n{}\nE"}, True),
    ],
)
def test_a_patch_whose_folder_is_not_told_is_not_spoken(tmp_path, arguments, doubted):
    patch = "*** Begin Patch\n*** Add File: notes\n+cd workdir\n*** End Patch"
    given = json.dumps(arguments | {"cmd": arguments["cmd"].format(patch)})
    log = tmp_path / "transcript.jsonl"
    log.write_text(json.dumps({"payload": {"type": "function_call", "arguments": given}}))
    call = permission("apply_patch", command=patch) | {"transcript_path": str(log)}
    (field,) = protocol.requests_for(protocol.read_call("codex", call)).first["fields"]
    assert (field["risky"], field["label"] != "Create notes?") == (doubted, doubted)


def test_a_patch_of_many_files_lists_them_on_the_screen(project):
    patch = "\n".join(f"*** Update File: f{number}" for number in range(9))
    channel, _, text = asked("apply_patch", project, command=patch)
    assert channel == "screen"
    assert all(f"edit f{number}" in text for number in range(9))


@pytest.mark.parametrize(
    ("tool", "arguments", "channel", "risky", "holds"),
    [
        ("mcp__hub__get_issue", {"id": 7}, "voice", False, "get issue of hub, with id: 7?"),
        ("mcp__hub__deleteRepo", {}, "voice", True, "deleteRepo of hub?"),
        ("mcp__db__query", {"text": "select 1"}, "voice", True, "with text: select 1?"),
        ("mcp__hub__add_note", {"body": "word " * 50}, "screen", False, "word " * 50),
        ("WebFetch", {"url": "https://example.com/a"}, "voice", False, "example dot com slash a?"),
        ("Edit", {"file_path": 7}, "voice", True, "with file path: 7?"),
    ],
)
def test_another_tool_is_named_with_all_of_its_arguments(tool, arguments, channel, risky, holds):
    found = asked(tool, **arguments)
    assert found[:2] == (channel, risky)
    assert holds in found[2]
