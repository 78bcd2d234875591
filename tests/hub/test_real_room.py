"""The voice queue with real commands, a real hub, PulseAudio and the default recognizer."""

import json
import subprocess
import time
from contextlib import contextmanager

from rigs.hub import hub_stopped  # noqa: F401
from rigs.models import whisper  # noqa: F401
from rigs.polling import until
from rigs.room import room  # noqa: F401
from tests.support.command import COMMAND, voiceprompt
from voiceprompt.base import places
from voiceprompt.hub.client.sync import HubClient

CLIPS = places.shipped("fixtures") / "audio"


@contextmanager
def confirming(hub, folder):
    """Enters once the hub has accepted the question."""
    folder.mkdir()
    before = hub.status()["open_prompts"]
    command = [*COMMAND, "confirm", "Run the tests?", "--no-browser"]
    with subprocess.Popen(command, cwd=folder) as process:
        try:
            until(lambda: hub.status()["open_prompts"] > before, seconds=60)
            yield process
        finally:
            process.kill()


def reply_until_it_ends(room, process, clip):  # noqa: F811
    """A busy machine can garble a reply. It is then asked for again, as a person would be."""
    answered, deadline = len(room.cues), time.monotonic() + 120
    while process.poll() is None:
        if len(room.cues) > answered:
            answered = len(room.cues)
            room.say(CLIPS / clip)
        assert time.monotonic() < deadline, "the question was never answered"
        time.sleep(0.02)


def test_a_late_yes_for_a_withdrawn_question_answers_no_other(room, whisper, tmp_path):  # noqa: F811
    room.hum()
    with (
        HubClient.connect() as hub,
        confirming(hub, tmp_path / "shop") as shop,
        confirming(hub, tmp_path / "blog") as blog,
    ):
        room.wait_until_listening()
        shop.kill()
        until(lambda: hub.status()["open_prompts"] == 1)
        room.say(CLIPS / "yes.flac")
        reply_until_it_ends(room, blog, "no.flac")
        assert blog.returncode == 1
    until(lambda: not room.microphone_is_open())
    history = map(json.loads, voiceprompt("history", "--json").stdout.splitlines())
    assert [entry["status"] for entry in history] == ["withdrawn", "answered"]


def test_muting_closes_the_microphone_and_unmuting_asks_again(room, whisper, tmp_path):  # noqa: F811
    room.hum()
    with HubClient.connect() as hub, confirming(hub, tmp_path / "shop") as shop:
        room.wait_until_listening()
        hub.set_muted(True)
        until(lambda: not room.microphone_is_open())
        room.say(CLIPS / "no.flac")
        assert shop.poll() is None
        hub.set_muted(False)
        reply_until_it_ends(room, shop, "yes.flac")
        assert shop.returncode == 0
