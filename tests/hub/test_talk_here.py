"""A real browser as the voice of a real hub. The browser has PulseAudio; the hub has no sound."""

import asyncio
import os

import pytest
from playwright.async_api import expect

from rigs.browser import (
    DESKTOP,
    PHONE,
    chromium,
    editor,
    field,
    open_page,
    submit,
    talk_bar,
    talk_here,
)
from rigs.hub import Tab, hub_stopped, note_and_question, question  # noqa: F401
from rigs.hub import submit as ask
from rigs.models import whisper  # noqa: F401
from rigs.polling import until_async
from rigs.room import Room, needs_sound_server
from rigs.turns import spoken
from voiceprompt.hub.client.sync import HubClient

pytestmark = [pytest.mark.anyio, needs_sound_server, pytest.mark.usefixtures("whisper")]


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def room():
    with Room() as opened:
        opened.hum()
        opened.suit_a_browser()
        yield opened


@pytest.fixture(scope="module")
async def browser(room):
    async with chromium(room) as launched:
        yield launched


@pytest.fixture
async def hub(browser, monkeypatch, tmp_path):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/nothing")
    monkeypatch.setenv("ALSA_CONFIG_PATH", os.devnull)
    with HubClient.connect() as client:
        yield client
        for context in browser.contexts:
            await context.close()


async def next_cue(room):
    cues = len(room.cues)
    await until_async(lambda: len(room.cues) > cues, "the listening cue")


async def replied(room, hub, prompt_id, word):
    """A busy machine can garble a reply. It is then asked for again, as a person would be."""
    answered = len(room.cues)
    async with asyncio.timeout(120):
        while "pending" in (response := hub.wait(prompt_id, 0).response):
            if len(room.cues) > answered:
                answered = len(room.cues)
                await asyncio.sleep(0.3)
                room.say(spoken(word), wait=False)
            await asyncio.sleep(0.05)
    return response


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone over TLS"])
async def test_a_mixed_prompt_is_answered_with_no_sound_on_the_hubs_side(
    room, browser, hub, device
):
    url = hub.pair("127.0.0.1")["url"] if device is PHONE else hub.url()
    assert url.startswith("https:") == (device is PHONE)
    prompt_id = ask(hub, note_and_question())
    page = await open_page(browser, url, **device, ignore_https_errors=True)
    await expect(field(page, "go")).to_contain_text("choose Talk here")

    await talk_here(page)
    await expect(field(page, "go")).not_to_contain_text("choose Talk here")
    await expect(talk_bar(page)).to_contain_text("Microphone closed")
    assert not room.microphone_is_open()
    await editor(page, "note").fill("Short")
    await submit(page)
    await expect(talk_bar(page)).to_contain_text("Microphone open")
    response = await replied(room, hub, prompt_id, "yes")

    assert response["channels"] == {"note": "screen", "go": "voice"}
    assert response["answers"]["go"]["value"] is True
    await expect(talk_bar(page)).to_contain_text("Microphone closed")
    await until_async(lambda: not room.microphone_is_open())
