"""The page under a host's own domain. test_examples.py has it in a browser."""

import asyncio
import json

import pytest

import voiceprompt
from tests.support.hosts import prompt

pytestmark = pytest.mark.anyio


async def submit_yes(page, path, form, host="agent.test"):
    answers = {"go": {"type": "confirm", "value": True}}
    body = json.dumps({"act": "submit", "revision": 0, "answers": answers}).encode()
    scope = {
        "type": "http",
        "method": "POST",
        "path": f"{path}api/act",
        "query_string": f"id={form.prompt_id}".encode(),
        "headers": [(b"host", host.encode())],
    }
    received, sent = asyncio.Queue(), asyncio.Queue()
    received.put_nowait({"type": "http.request", "body": body})
    await page(scope, received.get, sent.put)
    return sent.get_nowait()["status"]


async def test_the_host_is_told_what_waits_and_only_that_persons_page_answers_it():
    shown = asyncio.Queue()
    mine, theirs = (voiceprompt.Page(hosts=["agent.test"], on_show=shown.put) for _ in range(2))
    asking = asyncio.create_task(voiceprompt.ask_async(prompt("confirm"), voice=None, screen=mine))
    form = await shown.get()
    assert await submit_yes(mine, theirs.path, form) == 403
    assert await submit_yes(theirs, theirs.path, form) == 409
    assert await submit_yes(mine, mine.path, form, host="other.test") == 403
    assert await submit_yes(mine, mine.path, form) == 200
    assert (await asking).answers["go"].value is True
