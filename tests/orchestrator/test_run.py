import asyncio
import contextlib

import pytest

import voiceprompt
from rigs.samples import sample
from voiceprompt import Unavailable, events, load_policy
from voiceprompt.orchestrator import Run
from voiceprompt.prompt.answers import ConfirmAnswer
from voiceprompt.voice.scripted import ScriptedVoice

pytestmark = pytest.mark.anyio


class Watcher:
    def __init__(self):
        self.shown = asyncio.Event()
        self.statuses = []

    def update(self, form):
        self.statuses.append(form.view().status)

    async def show(self, form):
        self.shown.set()


class Listener(ScriptedVoice):
    """Listens until it is stopped."""

    def __init__(self):
        self.said = []
        super().__init__([], on_say=self.said.append)
        self.listening, self.stopped = asyncio.Event(), asyncio.Event()
        self.lock = asyncio.Lock()

    def floor(self):
        return self.lock

    async def ask(self, turn):
        self.listening.set()
        try:
            await asyncio.Event().wait()
        finally:
            self.stopped.set()


def run_of(voice, name="confirm", screen=None, **options):
    return Run(sample(name), load_policy(), voice=voice, screen=screen or Watcher(), **options)


async def test_a_subscriber_sees_each_step_in_order():
    seen = []
    response = await run_of(ScriptedVoice(["yes"]), on_event=seen.append).finish()
    assert response.answers["go"].value is True
    names = [type(event).__name__ for event in seen]
    assert names == ["Routed", "Asked", "Replied", "Answered", "Settled"]


async def test_a_failing_subscriber_loses_no_answer():
    response = await run_of(ScriptedVoice(["no"]), on_event=lambda _: 1 / 0).finish()
    assert response.answers["go"].value is False


async def test_a_timeout_gives_no_answers_and_leaves_nothing_running():
    before, screen = asyncio.all_tasks(), Watcher()
    response = await run_of(Listener(), screen=screen).finish(0.05)
    assert (response.pending, response.answers) == (True, None)
    assert screen.statuses[-1] == "withdrawn"
    assert asyncio.all_tasks() <= before


async def test_a_cancelled_caller_stops_the_voice():
    voice = Listener()
    task = asyncio.create_task(run_of(voice).finish())
    await voice.listening.wait()
    task.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await task
    assert voice.stopped.is_set()
    assert not voice.lock.locked()


async def test_an_answer_on_the_screen_withdraws_the_question_aloud():
    voice = Listener()
    run = run_of(voice)
    task = asyncio.create_task(run.finish())
    await voice.listening.wait()
    run.act(events.Submit(0, {"go": ConfirmAnswer(value=False)}))
    assert (await task).responded_by == "screen"
    assert len(voice.said) == 1


async def test_a_question_that_was_still_queued_is_withdrawn_in_silence():
    voice = Listener()
    async with voice.lock:
        assert (await run_of(voice).finish(0.05)).pending
    assert (voice.said, voice.listening.is_set()) == ([], False)


async def test_a_prompt_that_waits_on_the_screen_gives_up_the_floor():
    voice, screen = ScriptedVoice(["staging"]), Watcher()
    lock = asyncio.Lock()
    voice.floor = lambda: lock
    run = run_of(voice, "launch", screen)
    await run.start()
    await screen.shown.wait()
    async with lock:
        assert run.view().fields["target"].answered_by == "voice"
    await run.close()


@pytest.mark.parametrize("broken", ["ask", "floor", "problem"])
async def test_a_crash_of_the_voice_moves_the_field_to_the_screen(broken):
    voice, screen = ScriptedVoice(["yes"]), Watcher()
    setattr(voice, broken, lambda *_: 1 / 0)
    run = run_of(voice, screen=screen)
    await run.start()
    await screen.shown.wait()
    assert "ZeroDivisionError" in run.view().fields["go"].reason
    assert (await run.wait(0)).pending
    await run.close()


async def test_an_answer_that_cannot_be_stored_is_not_taken():
    def save(dialogue, reports, response):
        if response is not None:
            raise Unavailable("The disk is full.")

    screen = Watcher()
    run = run_of(ScriptedVoice(["yes"]), screen=screen, save=save)
    await run.start()
    await screen.shown.wait()
    assert run.view().fields["go"].reason == "The disk is full."
    with pytest.raises(Unavailable):
        run.act(events.Submit(0, {"go": ConfirmAnswer(value=True)}))
    assert run.view().status == "open"
    await run.close()


@pytest.mark.parametrize(
    ("replies", "approved"), [(["yes"], True), (["no"], False), (["cancel"], False), ([], False)]
)
def test_confirm_is_true_only_for_a_yes(replies, approved):
    assert voiceprompt.confirm("Go on?", voice=ScriptedVoice(replies), screen=None) is approved


def test_with_neither_voice_nor_screen_the_caller_is_told():
    with pytest.raises(Unavailable, match="no screen"):
        voiceprompt.ask(sample("confirm"), voice=None, screen=None)


async def test_the_sync_api_in_a_running_loop_names_the_async_one():
    with pytest.raises(RuntimeError, match="ask_async"):
        voiceprompt.ask(sample("confirm"))
