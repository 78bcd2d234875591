"""The server admits its own page alone, and takes nothing but well-formed acts from it."""

import json
import logging

import pytest

from rigs.page import confirm, fetch, listing, text
from voiceprompt.screen import access
from voiceprompt.screen.app import MAX_BODY_BYTES

pytestmark = pytest.mark.anyio

YES = {"go": {"type": "confirm", "value": True}}
ROUTES = ("", "page.js", "api/news", "api/history", "api/past", "api/act", "api/mute")


def submitting(answers, revision=0):
    return json.dumps({"act": "submit", "revision": revision, "answers": answers})


def origin_of(served):
    return f"http://127.0.0.1:{served.page.port}"


async def test_every_route_needs_the_whole_token(served):
    run = await served.ask(confirm())
    token = served.url.split("/")[-2]
    for start in ("/", "//", f"/{token[:-1]}/", f"/{token}x/", f"/x/{token}/", "/%C3%A9/"):
        for route in ROUTES:
            url = f"{origin_of(served)}{start}{route}?id={run.prompt_id}"
            for body in (None, submitting(YES)):
                reply = await fetch(url, body)
                assert (reply.status, "voiceprompt open" in reply.text) == (403, True), url
    assert run.view().status == "open"


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "["},
        {"Host": ""},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
async def test_a_wrong_host_or_a_foreign_origin_is_refused_even_with_the_token(served, header):
    run = await served.ask(confirm())
    act = f"{served.url}api/act?id={run.prompt_id}"
    assert (await fetch(served.url, **header)).status == 403
    assert (await fetch(act, submitting(YES), **header)).status == 403
    assert run.view().status == "open"
    assert (await fetch(act, submitting(YES), Origin=origin_of(served))).status == 200


async def test_a_forwarded_port_works(served):
    reply = await fetch(served.url, Host="localhost:9000", Origin="http://localhost:9000")
    assert reply.status == 200


async def test_only_the_pages_own_files_are_served_and_all_under_the_policy(served):
    expected = {"": 200, "licenses.txt": 200, "../app.py": 404, "..%2Fapp.py": 404, "app.py": 404}
    for name, status in expected.items():
        reply = await fetch(served.url + name)
        assert reply.status == status, name
        assert reply.headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in reply.headers["content-security-policy"]
        assert reply.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"\xff\xfe", 400),
        (b"[" * 100_000, 400),
        (b" " * (MAX_BODY_BYTES + 1), 400),
        ('{"act": "approve"}', 400),
        ('{"act": "touch", "fieldId": "nope"}', 400),
        ('{"act": "edit", "fieldId": "list", "draft": {"type": "confirm", "value": true}}', 400),
        (submitting({"go": {"type": "confirm", "value": "yes"}}), 400),
        (submitting({"go": {"type": "confirm", "value": 1}}), 400),
        (submitting(YES, revision="0"), 400),
        (submitting(YES), 409),
        (submitting({"list": {"type": "singleSelect", "selectedId": "a"}}), 409),
        (submitting(YES | {"list": {"type": "singleSelect", "selectedId": "z"}}), 409),
        (submitting(YES | {"list": {"type": "singleSelect", "selectedId": "a"}}, 7), 409),
    ],
    ids=lambda value: str(value)[:70],
)
async def test_a_bad_act_is_explained_and_answers_nothing(served, body, status):
    run = await served.ask(confirm(defaultValue=True), listing("singleSelect", "ab"))
    reply = await fetch(f"{served.url}api/act?id={run.prompt_id}", body)
    assert reply.status == status
    assert json.loads(reply.text)["error"]
    assert [field.answer for field in run.view().fields.values()] == [None, None]


async def test_a_second_submit_changes_nothing(served):
    run = await served.ask(confirm())
    act = f"{served.url}api/act?id={run.prompt_id}"
    await fetch(act, submitting({"go": {"type": "confirm", "value": False}}))
    late = await fetch(act, submitting(YES, run.view().revision))
    assert (late.status, "already answered" in late.text) == (409, True)
    assert (await run.wait()).answers["go"].value is False


async def test_a_ticket_gives_the_token_once_and_only_for_a_while(served, monkeypatch):
    opened = []
    monkeypatch.setattr("voiceprompt.screen.server.open_in_browser", opened.append)
    await served.page.open()
    monkeypatch.setattr(access, "TICKET_SECONDS", -1)
    await served.page.open()
    fresh, expired = opened
    assert served.url.split("/")[-2] not in fresh
    assert (await fetch(f"{fresh}/api/history")).status == 403
    assert f"{origin_of(served)}/{(await fetch(fresh)).headers['location']}" == served.url
    assert [(await fetch(url)).status for url in (fresh, expired)] == [403, 403]


async def test_the_token_is_in_no_log(served, caplog):
    caplog.set_level(logging.DEBUG)
    await served.ask(text())
    await fetch(served.url)
    await fetch(f"{served.url}api/act", "nonsense")
    assert caplog.records
    assert served.url.split("/")[-2] not in caplog.text
