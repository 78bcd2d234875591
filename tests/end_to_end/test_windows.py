"""The built wheel on the real Windows Python, under Wine. There is no sound device there."""

import json
import shutil
import subprocess

import pytest
from mcp import Client, StdioServerParameters, stdio_client

from rigs.hub import Tab, as_answer
from rigs.models import korean_vosk_name, whisper  # noqa: F401
from rigs.polling import until
from rigs.samples import FIXTURES, prompt_file
from tests.support import wine
from tests.support.agents import ASK, CONFIRM, SILENT_SERVE, WAIT, YES, permission
from voiceprompt.routing.loading import load_policy

pytestmark = [
    pytest.mark.skipif(not wine.IS_SET_UP, reason="needs scripts/setup_wine"),
    pytest.mark.timeout(600),
    pytest.mark.xdist_group("wine"),
]

NPM_TEST = json.dumps(permission("Bash", cwd="C:\\Users\\Zoé\\shop", command="npm test"))
ON_SCREEN = ["--policy", "screen-only", "--no-browser", "--timeout", "300"]


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    user = wine.WindowsUser(tmp_path_factory.mktemp("windows"))
    user.install()
    yield user
    try:
        user.voiceprompt("hub", "stop")
        user.voiceprompt("hub", "status", status=1)
    finally:
        user.log_off()


@pytest.fixture
def tab(user):
    return Tab(user.voiceprompt("open", "--no-browser").strip())


def clip(name):
    return FIXTURES / f"audio/{name}.flac"


def test_confirm_exits_with_the_answer(user):
    user.voiceprompt("confirm", "Go on?", "--say", "yes")
    user.voiceprompt("confirm", "Go on?", "--say", "no", status=1)


@pytest.mark.usefixtures("whisper")
def test_a_mixed_prompt_is_answered_by_recordings_and_on_the_page(user, tab):
    replies = ["--audio", clip("staging"), "--audio", clip("yes"), "--no-browser"]
    with user.running(user.program, "ask", prompt_file("launch"), *replies) as asking:
        prompt_id = tab.only_open()
        until(lambda: "answer" in tab.view(prompt_id)["fields"]["target"])
        order = [item["id"] for item in tab.forms()[prompt_id]["prompt"]["fields"][2]["items"]]
        regions = {"type": "reorder", "orderedIds": order[::-1], "removedIds": []}
        assert tab.submit(prompt_id, {"notes": as_answer("Voilà ✓"), "regions": regions})[0] == 200
        response = json.load(asking.stdout)
    assert response["respondedBy"] == "mixed"
    assert response["answers"] == {
        "target": {"type": "singleSelect", "selectedId": "staging"},
        "notes": as_answer("Voilà ✓"),
        "regions": regions,
        "publish": as_answer(True),
    }
    assert "Voilà" in user.voiceprompt("history", prompt_id)


def test_vosk_loads_from_a_folder_with_an_accent(user):
    shutil.copytree(korean_vosk_name().removeprefix("vosk:"), user.folder / "modèle")
    name = f"vosk:{wine.on_windows(user.folder / 'modèle')}"
    hear = ["hear", prompt_file("confirm"), "--field", "go", clip("yes"), "--recognizer", name]
    assert json.loads(user.voiceprompt(*hear))["heard"]


@pytest.mark.anyio
async def test_an_mcp_client_asks_and_collects(user, tab):
    command, *args = user.command(user.program, *SILENT_SERVE, "--timeout", "1")
    server = StdioServerParameters(command=command, args=args, env=user.environment)
    async with Client(stdio_client(server, errlog=subprocess.PIPE)) as client:
        prompt_id = (await client.call_tool(ASK, CONFIRM)).structured_content["promptId"]
        tab.answer(prompt_id, go=True)
        result = await client.call_tool(WAIT, {"promptId": prompt_id})
    assert result.structured_content["answers"] == YES


def test_the_hook_that_install_writes_allows_on_a_yes_and_uninstall_removes_it(user):
    settings = user.folder / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_bytes(before := '{\r\n  "model": "é"\r\n}\r\n'.encode())
    user.voiceprompt("install", "claude-code", "--no-download")
    [hook] = json.loads(settings.read_bytes())["hooks"]["PermissionRequest"][0]["hooks"]
    output = user.check(hook["command"], *hook["args"], "--say", "yes", stdin=NPM_TEST)
    assert json.loads(output)["hookSpecificOutput"]["decision"] == {"behavior": "allow"}
    user.voiceprompt("uninstall", "claude-code")
    assert settings.read_bytes() == before


def test_a_hook_withdraws_its_question_when_its_agent_is_killed(user, tab):
    agent = (
        "import os, subprocess as s, sys\n"
        "hook = s.Popen(sys.argv[1:], stdin=s.PIPE, creationflags=s.CREATE_BREAKAWAY_FROM_JOB)\n"
        "hook.stdin.write(input().encode()); hook.stdin.close(); input(); os._exit(1)"
    )
    hook = [user.program, "hook", "claude-code", *ON_SCREEN]
    with user.running(wine.FOLDER / "python/python.exe", "-c", agent, *hook) as process:
        print(NPM_TEST, file=process.stdin, flush=True)
        prompt_id = tab.only_open()
        print(file=process.stdin, flush=True)
        until(lambda: tab.view(prompt_id)["status"] == "withdrawn")


def test_a_killed_hub_is_replaced_and_its_prompt_goes_on(user, tab):
    def hub_pid():
        return json.loads(user.voiceprompt("hub", "start", "--json"))["pid"]

    with user.running(user.program, "confirm", "Carry on?", *ON_SCREEN) as asking:
        prompt_id, first = tab.only_open(), hub_pid()
        user.check("taskkill", "/f", "/pid", str(first))
        assert hub_pid() != first
        tab.answer(prompt_id, **dict.fromkeys(tab.view(prompt_id)["fields"], True))
        assert asking.wait(120) == 0


def test_what_policy_show_prints_loads_again(user):
    written, printed = user.folder / "written.toml", user.folder / "printed.toml"
    written.write_text('version = 2\ndescription = "Café ✓"\n', "utf-8")
    printed.write_text(user.voiceprompt("policy", "show", written), "cp1252")
    user.voiceprompt("policy", "check", printed)
    assert load_policy(printed).description == "Café ✓"


def test_the_hubs_folder_is_open_to_its_owner_alone(user, tab):
    script = (
        "import os, sys, win32security as s\n"
        "found = s.GetFileSecurity(sys.argv[1], s.DACL_SECURITY_INFORMATION)\n"
        "rules = found.GetSecurityDescriptorDacl()\n"
        "for n in range(rules.GetAceCount()):\n"
        "    print(s.LookupAccountSid(None, rules.GetAce(n)[2])[0])"
    )
    names = set(user.check(user.python, "-c", script, user.home / "hub").split())
    assert len(names - {"SYSTEM"}) == 1 and "Everyone" not in names
