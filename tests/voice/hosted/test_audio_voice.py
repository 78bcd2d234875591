"""A host's raw audio as replies, through the real recognizer."""

import asyncio

import numpy as np
import pytest

import voiceprompt
from rigs.models import whisper  # noqa: F401
from rigs.polling import until_async
from tests.support.hosts import HostScreen, pcm, policy_with, prompt
from voiceprompt import actions

# ruff: noqa: F811
pytestmark = pytest.mark.anyio

ONE_TURN = policy_with(dialogue={"retries": 0}, timeouts={"reply_seconds": 3})


def quiet(seconds, rate=16_000):
    return bytes(2 * int(rate * seconds))


async def first_reply(recognizer, *, during=b"", after=b"", piece=640, **form):
    """The value that the first turn takes or reads back, or else its outcome."""
    events = []

    def feed(sound):
        for start in range(0, len(sound), piece):
            voice.feed(sound[start : start + piece])

    async def speak(text):
        feed(during)
        asyncio.get_running_loop().call_soon(feed, after)

    voice = voiceprompt.AudioVoice(speak, recognizer, **{"sample_rate": 16_000} | form)
    await voiceprompt.ask_async(
        prompt("confirm"), policy=ONE_TURN, voice=voice, screen=None, on_event=events.append
    )
    meant = next(event.interpretation for event in events if isinstance(event, actions.Replied))
    return meant.answer.value if meant.answer else meant.outcome


@pytest.mark.parametrize(("rate", "channels"), [(8_000, 1), (48_000, 2)])
async def test_any_rate_in_pieces_of_any_length_is_heard(whisper, rate, channels):
    mono = np.frombuffer(pcm("yes", rate) + quiet(4, rate), "<i2")
    sound = mono.repeat(channels).tobytes()
    form = {"sample_rate": rate, "channels": channels}
    assert await first_reply(whisper, after=sound, piece=333, **form) is True


async def test_a_change_of_mind_wins(whisper):
    assert await first_reply(whisper, after=pcm("yes-wait-no") + quiet(4)) is False


@pytest.mark.parametrize("clip", ["silence", "noise", "talk"])
async def test_other_sound_is_no_answer(whisper, clip):
    assert await first_reply(whisper, after=pcm(clip) + quiet(5)) in ("silence", "unclear")


@pytest.mark.parametrize("share_in_question", [0.5, 1])
async def test_a_yes_begun_in_the_question_is_no_answer(whisper, share_in_question):
    yes = pcm("yes")
    cut = int(len(yes) * share_in_question) // 2 * 2
    heard = await first_reply(whisper, during=yes[:cut], after=yes[cut:] + quiet(5))
    assert heard in ("silence", "unclear")


async def test_audio_that_stops_after_a_yes_is_a_fault_and_no_answer(whisper):
    async def speak(text):
        asyncio.get_running_loop().call_soon(voice.feed, pcm("yes"))

    voice, screen = voiceprompt.AudioVoice(speak, whisper, sample_rate=16_000), HostScreen()
    policy = policy_with(timeouts={"reply_seconds": 1})
    asking = asyncio.create_task(
        voiceprompt.ask_async(prompt("confirm"), policy=policy, voice=voice, screen=screen)
    )
    await until_async(lambda: screen.shown or asking.done())
    assert "stopped sending audio" in screen.form.view().fields["go"].reason
    screen.form.act(voiceprompt.events.Cancel())
    assert (await asking).answers is None


def test_the_wrong_kind_of_audio_is_refused(whisper):
    with pytest.raises(voiceprompt.BadInput, match="8,000"):
        voiceprompt.AudioVoice(print, whisper, sample_rate=16)
    with pytest.raises(voiceprompt.BadInput, match="load_recognizer"):
        voiceprompt.AudioVoice(print, "whisper", sample_rate=16_000)
    with pytest.raises(voiceprompt.BadInput, match="16-bit"):
        voiceprompt.AudioVoice(print, whisper, sample_rate=16_000).feed(np.zeros(9, np.float32))
