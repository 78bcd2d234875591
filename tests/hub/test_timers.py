"""A caller's deadline, and reminders of what was missed."""

import time

import pytest

from rigs.hub import as_answer, note_and_question, question, submit
from rigs.polling import until


def origin(hub, prompt_id):
    return hub.tab.forms()[prompt_id]["origin"]


def seconds_left(hub, prompt_id):
    return origin(hub, prompt_id)["leavesAt"] / 1000 - time.time()


def test_at_its_deadline_a_prompt_is_handed_back_unanswered(hub):
    client = hub.client()
    prompt_id = submit(client, note_and_question())
    hub.tab.act(prompt_id, "edit", fieldId="go", draft=as_answer(True))
    client.set_deadline(prompt_id, 0.05)
    assert client.wait(prompt_id, 30) == ("withdrawn", {"pending": True, "promptId": prompt_id})
    assert origin(hub, prompt_id)["ending"] == "handed_back"
    assert "leavesAt" not in origin(hub, prompt_id)


@pytest.mark.parametrize(("may_hold", "left"), [(0, 15), (7, 22), (600, 30)])
@pytest.mark.parametrize("where", ["page", "voice"])
def test_a_person_at_work_puts_it_off_within_the_callers_limit(hub, devices, where, may_hold, left):
    client = hub.client()
    prompt_id = submit(client)
    client.set_deadline(prompt_id, 15, may_hold_seconds=may_hold)
    devices.reply_to("shop", "")
    until(lambda: len(devices.log) == 2)
    assert 10 < seconds_left(hub, prompt_id) < 15.1
    if where == "page":
        hub.tab.act(prompt_id, "touch", fieldId="go")
    else:
        devices.reply_to("", "say that again")
        until(lambda: len(devices.log) == 3)
    assert left - 5 < seconds_left(hub, prompt_id) < left + 0.1


def test_a_deadline_outlasts_the_hub(hub):
    client = hub.client()
    prompt_id = submit(client)
    client.set_deadline(prompt_id, 500)
    before = origin(hub, prompt_id)["leavesAt"]
    hub.restart()
    client.wait(prompt_id, 0)
    assert origin(hub, prompt_id)["leavesAt"] == pytest.approx(before, abs=5000)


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
