"""People talk in the room, while one finished turn follows another."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from unittest import mock

from benchmarks.agents.people import outcomes
from rigs.room import Room
from voiceprompt.base.settings import settings_file
from voiceprompt.hub.client import launch

_RESULT = {
    "hook_event_name": "Stop",
    "cwd": "/code/shop",
    "last_assistant_message": "The tests pass. Shall I open a pull request?",
}
_LONGEST_PAUSE_SECONDS = 3  # pauses end a turn, and so give the talk more chances


def after_results(clips, minutes, seed=0):
    chance, held, sent = random.Random(seed), [], []
    with (
        Room() as room,
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict("os.environ", room.env, VOICEPROMPT_HOME=home),
    ):
        settings_file().write_text("open_browser = false\n")
        room.hum()
        try:
            while sum(held) < minutes * 60:
                began = time.monotonic()
                sent += filter(None, [_talk_over_one_result(room, clips, chance)])
                held.append(round(time.monotonic() - began))
        finally:
            launch.stop_hub()
        turns = Counter(outcomes())
    problems = [f"Sent: {each}" for each in sent]
    problems += ["No talk was heard."] * (not turns.keys() - {"silence"})
    return {"problems": problems, "results": len(held), "seconds_held": held, "turns": turns}


def _talk_over_one_result(room, clips, chance):
    """What the hook printed."""
    command = [sys.executable, "-m", "voiceprompt", "hook", "codex"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as hook:
        hook.stdin.write(json.dumps(_RESULT))
        hook.stdin.close()
        room.wait_until_listening()
        while hook.poll() is None:
            room.say(chance.choice(clips))
            time.sleep(chance.uniform(0, _LONGEST_PAUSE_SECONDS))
        return hook.stdout.read()
