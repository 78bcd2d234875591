"""A caller's deadline, and reminders of what was missed."""

import time

import pytest

from rigs.hub import question, submit
from rigs.polling import until
from tests.support.agents import permission, running
from voiceprompt.hub.client import launch
from voiceprompt.hub.server.timers import Deadline


def origin(hub, prompt_id):
    return hub.tab.forms()[prompt_id]["origin"]


def seconds_left(hub, prompt_id):
    return until(lambda: origin(hub, prompt_id).get("leavesAt")) / 1000 - time.time()


def hook(seconds):
    request = permission("Bash", command="npm test")
    return running("hook", "claude-code", "--no-browser", "--timeout", seconds, stdin=request)


def test_at_its_deadline_a_prompt_is_handed_back_unanswered(hub):
    with hook("0.2") as process:
        assert process.stdout.read() == ""
    [form] = hub.tab.forms().values()
    assert (form["view"]["status"], form["origin"]["ending"]) == ("withdrawn", "handed_back")
    assert "leavesAt" not in form["origin"]


@pytest.mark.parametrize("where", ["page", "voice"])
def test_a_person_at_work_puts_it_off_and_silence_does_not(hub, devices, where):
    with hook("20"):
        prompt_id = hub.tab.only_open()
        devices.reply_to("shop", "")
        until(lambda: len(devices.log) == 2)
        assert seconds_left(hub, prompt_id) < 20.1
        if where == "page":
            hub.tab.act(prompt_id, "touch", fieldId="allow")
        else:
            devices.reply_to("", "say that again")
            until(lambda: len(devices.log) == 3)
        assert 21 < seconds_left(hub, prompt_id) < 30.1


@pytest.mark.anyio
@pytest.mark.parametrize(("seconds", "may_hold", "left"), [(5, 0, 5), (5, 9, 14), (90, 9, 90)])
async def test_a_hold_keeps_within_the_callers_limit_and_never_shortens(seconds, may_hold, left):
    deadline = Deadline(seconds, may_hold, pytest.fail)
    deadline.hold()
    assert deadline.at_ms / 1000 - time.time() == pytest.approx(left, abs=3)
    deadline.cancel()


def test_a_deadline_outlasts_the_hub(hub):
    with hook("500"):
        prompt_id = hub.tab.only_open()
        before = seconds_left(hub, prompt_id)
        with launch.turn_to_start():  # or the hook would start a hub of its own meanwhile
            hub.restart()
        assert 400 < seconds_left(hub, prompt_id) < before + 1


def test_a_missed_request_is_mentioned_three_times_with_the_microphone_closed(hub, devices, home):
    (home / "settings.toml").write_text("remind_minutes = 0.0002")
    client, reminder = hub.client(), "The project shop is still waiting on the screen."
    submit(client, question("Tag it?"), project="/code/blog", policy="screen-only")
    prompt_id = submit(client)
    for _ in range(3):
        devices.reply_to("Run the tests", "")
    until(lambda: devices.log.count(reminder) == 3)
    assert client.wait(prompt_id, 0.6).status == "open"
    assert devices.log[4:] == [reminder] * 3 and not devices.asking
    assert client.ask_again() == 1
    devices.reply_to("shop", "yes")
    assert client.wait(prompt_id, 30).status == "answered"
