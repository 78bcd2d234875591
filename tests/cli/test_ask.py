import json
import signal
import subprocess

import pytest

from rigs.hub import as_answer, note_and_question, question
from rigs.models import whisper  # noqa: F401
from rigs.polling import until
from tests.support.asking import one_hub, shared_home, waiting  # noqa: F401
from tests.support.command import COMMAND, voiceprompt
from voiceprompt.base import places

FIXTURES = places.shipped("fixtures")
CONFIRM, LAUNCH = (FIXTURES / "prompts" / name for name in ("confirm.json", "launch.json"))


def ask(*args, **how):
    """The exit status, and standard output, which must be one JSON value and nothing else."""
    done = voiceprompt("ask", *args, **how)
    return done.returncode, json.loads(done.stdout)


def test_a_no_is_an_answer():
    status, response = ask("-", "--say", "no", stdin=json.dumps(question()))
    assert status == 0
    assert response.pop("respondedAt") > 1e12 and response.pop("promptId")
    expected = {"answers": {"go": as_answer(False)}, "channels": {"go": "voice"}}
    assert response == expected | {"respondedBy": "voice"}


def test_a_cancel_has_no_answers():
    status, response = ask(CONFIRM, "--say", "cancel")
    assert status == 1
    assert response.keys() == {"cancelled", "respondedBy", "respondedAt", "promptId"}


def test_silence_is_pending_whatever_the_default():
    request = question()
    request["fields"][0]["defaultValue"] = True
    status, response = ask("-", "--say", "", "--timeout", 0.2, stdin=json.dumps(request))
    assert (status, response.keys()) == (3, {"pending", "promptId"})


@pytest.mark.parametrize(
    ("redirection", "status", "lines"), [("2>&-", 0, 1), (">&-", 0, 0), (">/dev/full", 4, 0)]
)
def test_a_closed_or_full_stream_gives_no_stray_output(redirection, status, lines):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, "ask", CONFIRM, "--say", "yes"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, len(done.stdout.splitlines())) == (status, lines)
    assert "Traceback" not in done.stderr


def test_both_halves_merge_into_one_response():
    with waiting("ask", LAUNCH, "--say", "canary", "--say", "yes") as (process, tab, prompt_id):
        until(lambda: "answer" in tab.view(prompt_id)["fields"]["target"])
        regions = json.loads(LAUNCH.read_text())["fields"][2]["items"]
        order = {"type": "reorder", "orderedIds": [each["id"] for each in regions[::-1]]}
        answers = {"notes": as_answer("Out now"), "regions": order | {"removedIds": []}}
        assert tab.submit(prompt_id, answers)[0] == 200
        response = json.loads(process.stdout.read())
        assert process.wait(30) == 0
    assert response["respondedBy"] == "mixed"
    assert list(response["answers"].items()) == [
        ("target", {"type": "singleSelect", "selectedId": "canary"}),
        *answers.items(),
        ("publish", as_answer(True)),
    ]


def test_recordings_and_transcripts_take_a_turn_each_in_the_order_given(whisper):  # noqa: F811
    fields = [{"type": "confirm", "id": name, "label": f"Build the {name}?"} for name in "xyz"]
    no, yes = FIXTURES / "audio/no.flac", FIXTURES / "audio/yes.flac"
    replies = ["--audio", no, "--say", "no", "--audio", yes]
    status, response = ask("-", *replies, "--timeout", 60, stdin=json.dumps({"fields": fields}))
    assert status == 0
    assert [answer["value"] for answer in response["answers"].values()] == [False, False, True]


def test_only_recordings_need_a_model(tmp_path):
    missing = ["--recognizer", f"vosk:{tmp_path / 'none'}"]
    assert ask(CONFIRM, "--say", "yes", *missing)[0] == 0
    done = voiceprompt("ask", CONFIRM, "--audio", FIXTURES / "audio/yes.flac", *missing)
    assert (done.returncode, done.stdout) == (4, "")


def test_a_browser_opens_only_for_the_screen_and_only_if_allowed(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    browser.chmod(0o700)
    env, briefly = {"BROWSER": str(browser)}, ["--policy", "screen-only", "--timeout", 0.2]
    voiceprompt("hub", "stop")  # one that has just opened a browser waits for its tab
    assert ask(CONFIRM, "--say", "yes", env=env)[0] == 0
    printed = voiceprompt("ask", CONFIRM, *briefly, "--no-browser", env=env)
    assert "http://127.0.0.1:" in printed.stderr and "http" not in printed.stdout
    assert not opened.exists()
    assert ask(CONFIRM, *briefly, env=env)[0] == 3
    until(opened.exists)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_ending_the_command_withdraws_its_prompt_and_keeps_the_draft(tmp_path, number):
    path = tmp_path / "prompt.json"
    path.write_text(json.dumps(note_and_question()))
    with waiting("ask", path, "--say", "") as (process, tab, prompt_id):
        tab.act(prompt_id, "edit", fieldId="note", draft=as_answer("Half"))
        process.send_signal(number)
        assert process.wait(30) != 0 and process.stdout.read() == ""
        until(lambda: tab.view(prompt_id)["status"] == "withdrawn")
    with waiting("ask", path, "--say", "") as (_, tab, prompt_id):
        assert tab.view(prompt_id)["fields"]["note"]["draft"] == as_answer("Half")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_people_save_them_and_from_the_callers_folder(tmp_path, encoding):
    text = json.dumps(question("Öppna?"), indent=1, ensure_ascii=False)
    (tmp_path / "a prompt.json").write_text(text, encoding, newline="\r\n")
    policy = 'version = 1\n[[rules]]\nname = "all"\nchannel = "voice"\n'
    policy += '[dialogue]\nlead_word = "computer"\n'
    (tmp_path / "mine.toml").write_text(policy, encoding, newline="\r\n")
    replies = ["--say", "yes", "--say", "computer, no"]
    _, response = ask("a prompt.json", "--policy", "mine.toml", *replies, "--timeout", 30)
    assert response["answers"] == {"go": as_answer(False)}


@pytest.mark.parametrize(
    ("args", "stdin", "told"),
    [
        (["missing.json"], "", "missing.json"),
        (["-"], "{", "not valid JSON"),
        (["-"], '{"fields": [{"type": "singleSelect", "id": "a", "label": "A"}]}', "fields[0]."),
        (["-"], " " * (1 << 20) + "{}", "over the limit"),
        ([CONFIRM, "--policy", "nosuch"], "", "nosuch"),
        ([CONFIRM, "--recognizer", "nosuch"], "", "nosuch"),
        ([CONFIRM, "--audio", CONFIRM], "", "confirm.json"),
        ([CONFIRM, "--timeout", "nan"], "", "number of seconds"),
    ],
    ids=["file", "json", "request", "size", "policy", "recognizer", "clip", "timeout"],
)
def test_bad_input_is_refused_before_anything_is_said(args, stdin, told):
    done = voiceprompt("ask", *args, "--say", "yes", stdin=stdin)
    assert (done.returncode, done.stdout) == (2, "")
    assert told in done.stderr
    assert "Traceback" not in done.stderr and "Voice:" not in done.stderr
