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


async def reply_over_a_list(recognizer, *, in_question=b"", in_list):
    """What the first turn meant, and whether the list was cut short."""
    events, cut = [], []

    async def speak(text):
        if not text.startswith("Option 1"):
            voice.feed(in_question)
            return
        voice.feed(in_list)
        try:
            await until_async(lambda: not voice._waiting)
            await asyncio.sleep(0 if in_question else 60)
        except asyncio.CancelledError:
            cut.append(text)
            raise
        asyncio.get_running_loop().call_later(0.05, voice.feed, quiet(5))

    voice = voiceprompt.AudioVoice(speak, recognizer, sample_rate=16_000, interruptible=True)
    policy = policy_with(dialogue={"retries": 0}, timeouts={"reply_seconds": 4})
    asking = asyncio.create_task(
        voiceprompt.ask_async(
            prompt("menu"), policy=policy, voice=voice, screen=None, on_event=events.append
        )
    )
    await until_async(lambda: any(isinstance(event, actions.Replied) for event in events))
    asking.cancel()
    await asyncio.gather(asking, return_exceptions=True)
    return next(e.interpretation for e in events if isinstance(e, actions.Replied)), bool(cut)


async def test_a_name_said_over_the_list_stops_it_and_is_read_back(whisper):
    meant, was_cut = await reply_over_a_list(whisper, in_list=pcm("nightly") + quiet(3))
    assert (meant.outcome, meant.answer.selected_id, was_cut) == ("check", "next", True)


async def test_where_our_question_comes_back_nothing_is_taken_from_the_list(whisper):
    echo = pcm("talk")[:32_000]
    meant, was_cut = await reply_over_a_list(
        whisper, in_question=echo, in_list=pcm("nightly") + quiet(3)
    )
    assert (meant.outcome, was_cut) == ("silence", False)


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
