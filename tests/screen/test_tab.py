"""One tab, opened only when something needs it."""

import socket
import sys

import pytest

from rigs.page import WaitingVoice, answers_of, confirm, fetch, serve_page
from rigs.polling import until_async
from voiceprompt.screen import browser as system_browser
from voiceprompt.screen import server

pytestmark = pytest.mark.anyio


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr(server, "open_in_browser", lambda url: not addresses.append(url))
    return addresses


async def test_a_tab_is_opened_when_needed_reused_and_opened_again_once_closed(opened, visit):
    async with serve_page(open_browser=True) as served:
        spoken = await served.ask(confirm(), voice=(voice := WaitingVoice()))
        await voice.reply("no")
        await answers_of(spoken)
        assert opened == []

        await served.ask(confirm(), title="First")
        await served.ask(confirm(), title="While the browser starts")
        await until_async(lambda: opened)
        page = await visit(opened[0])
        await page.get_by_role("heading", name="First").wait_for()
        await served.ask(confirm(), title="Later")
        await page.locator(".entry", has_text="Later").wait_for()
        assert len(opened) == 1

        await page.close()
        await until_async(lambda: served.page.inbox.watchers == 0)
        await served.ask(confirm())
        await until_async(lambda: len(opened) == 2)


async def test_a_port_that_is_taken_gives_way_to_a_free_one():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with serve_page(port=taken.getsockname()[1]) as served:
            assert served.page.port != taken.getsockname()[1]
            assert (await fetch(served.url)).status == 200


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
async def test_a_browser_is_started_in_silence_and_never_a_text_one(tmp_path, monkeypatch, capfd):
    script, record = tmp_path / "browser", tmp_path / "address"
    script.write_text(f'#!/bin/sh\necho noise; echo noise >&2; echo "$1" > {record}\n')
    script.chmod(0o700)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("BROWSER", "/usr/bin/lynx")
    assert not system_browser.open_in_browser("about:blank")
    monkeypatch.setenv("BROWSER", str(script))
    assert system_browser.open_in_browser("about:blank")
    await until_async(lambda: record.exists() and record.read_text() == "about:blank\n")
    assert capfd.readouterr() == ("", "")
