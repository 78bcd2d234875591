"""What the tests of embedding share."""

import asyncio
import json
import selectors
import socket
from pathlib import Path

import pytest

import voiceprompt

FIXTURES = Path(__file__).parents[2] / "fixtures"


def prompt(name):
    return json.loads((FIXTURES / "prompts" / f"{name}.json").read_text())


def pcm(clip, rate=16_000):
    from voiceprompt.voice.audio.files import read_clip

    samples = read_clip(FIXTURES / "audio" / f"{clip}.flac").at(rate).samples
    return (samples.clip(-1, 1) * 32767).astype("<i2").tobytes()


def policy_with(**tables):
    policy = voiceprompt.load_policy()
    changed = {name: getattr(policy, name).model_copy(update=new) for name, new in tables.items()}
    return policy.model_copy(update=changed)


class HostScreen:
    """A host's own screen."""

    def __init__(self):
        self.form, self.shown = None, False

    def update(self, form):
        self.form = form

    async def show(self, form):
        self.shown = True

    def submit(self, **answers):
        parsed = {name: voiceprompt.parse_answer(answer) for name, answer in answers.items()}
        self.form.act(voiceprompt.events.Submit(self.form.view().revision, parsed))


class _SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Everything waits, and nothing is due."
        self.now += timeout + 1e-9  # rounding must not leave the clock just short of a timer
        return super().select(0)


async def _called(function, *args):
    return function(*args)


def run_in_virtual_time(work):
    """Runs a coroutine on a loop whose clock jumps to the next timer, so timing is exact."""
    selector = _SkippingSelector()
    loop = asyncio.SelectorEventLoop(selector)
    loop.time = lambda: selector.now
    # The clock would race ahead of a thread, so its work is done in place.
    loop.run_in_executor = lambda _, function, *args: loop.create_task(_called(function, *args))
    try:
        result = loop.run_until_complete(work)
        loop.run_until_complete(asyncio.sleep(0))
        assert not asyncio.all_tasks(loop), "Something was left running."
        return result
    finally:
        loop.close()


@pytest.fixture
def no_network(monkeypatch):
    """Refuses every connection and look-up made from Python, and fails the test after one."""
    tried = []

    def refuse(*args, **_):
        tried.append(args)
        raise OSError("This test has no network.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket.socket, "connect_ex", refuse)
    yield
    assert tried == []
