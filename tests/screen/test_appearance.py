"""Accessible in both colour schemes and sizes, and inert whatever a prompt holds."""

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from rigs.browser import (
    PHONE,
    choose,
    editor,
    field,
    hit,
    on_both_devices,
    submit,
)
from rigs.page import WaitingVoice, answers_of, confirm, listing, text

pytestmark = pytest.mark.anyio

DETAILED = [{"title": f"Town {n}", "subtitle": "By the sea", "badge": "new"} for n in range(13)]
EVERYTHING = (
    confirm(risky=True, description="It can't be undone."),
    listing("singleSelect", DETAILED, id="one", label="Base", allowOther=True),
    listing("multiSelect", DETAILED, id="many", label="Offices", minSelected=1),
    listing("reorder", DETAILED, id="order", label="Order", minItems=1),
    text("# Title\n\nA [link](https://example.com), `code`.\n\n> quote\n\n|a|\n|-|\n|b|\n\n<hr>"),
    text("", "plain", label="Plain " + "x" * 200, format="plain", placeholder="Type here"),
)


async def serious_findings(page):
    violations = (await Axe().run(page)).response["violations"]
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@on_both_devices
async def test_axe_finds_nothing_serious_and_nothing_overflows(served, visit, device, scheme):
    run = await served.ask(
        *EVERYTHING, title="All", intro="Intro", project="shop", voice=WaitingVoice()
    )
    page = await visit(served.url, **device, color_scheme=scheme)
    await hit(page.get_by_label("Remove Town 1", exact=True))
    await submit(page)
    await expect(field(page, "many")).to_contain_text("Select at least 1.")
    assert await serious_findings(page) == []
    assert await page.locator(".form").evaluate("form => form.scrollWidth <= form.clientWidth")
    assert await page.evaluate("document.body.scrollWidth") == device["viewport"]["width"]
    red = await page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 128) == (scheme == "dark")

    run.withdraw()
    await page.locator(".outcome").wait_for()
    if device is PHONE:
        await page.get_by_role("button", name="Inbox").tap()
    assert await serious_findings(page) == []


async def test_the_shortcuts_are_listed(served, visit):
    page = await visit(served.url)
    await page.get_by_text("Nothing is waiting").wait_for()
    await page.keyboard.press("?")
    await expect(page.get_by_role("dialog")).to_contain_text("Submit")
    assert await serious_findings(page) == []
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("dialog")).to_be_hidden()


@on_both_devices
async def test_markup_in_a_prompt_stays_text_and_loads_nothing(served, visit, device):
    # Another origin to the page, yet the test's own server.
    remote = f"http://localhost:{served.page.port}/picture.png"
    markup = f'<img src="{remote}" onerror="window.ran=1"><script>window.ran=1</script>'
    draft = f"{markup}\n\nInline {markup} ![alt]({remote}) [away]({remote}) [x](javascript:ran=1)"
    item = {"id": "item", "title": markup, "subtitle": markup, "badge": markup}
    run = await served.ask(
        confirm(label=markup, description=markup, confirmLabel=markup),
        listing("multiSelect", [item]),
        listing("reorder", [item], id="order"),
        text(draft),
        **dict.fromkeys(("title", "intro", "submitLabel", "cancelLabel", "project"), markup),
    )
    page = await visit("about:blank", **device)
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    await page.goto(served.url)
    await expect(page.locator(".heading h1")).to_have_text(markup)
    await hit(editor(page, "text").get_by_text("away", exact=True))
    await expect(editor(page, "text")).to_contain_text("![alt]")
    assert await page.locator("main :is(img[src], script, a)").count() == 0
    await choose(page, "go", "No")
    await submit(page)
    assert (await answers_of(run))["text"]["text"] == draft
    assert await page.evaluate("window.ran") is None
    assert [url for url in requested if not url.startswith(served.url)] == []


async def test_the_content_security_policy_would_stop_markup_that_got_through(served, visit):
    page = await visit(served.url)
    blocked = await page.evaluate(
        """async (remote) => {
            const blocked = [];
            try { document.body.innerHTML = "<b>markup</b>"; } catch { blocked.push("markup"); }
            await new Promise((done) => {
                addEventListener("securitypolicyviolation", (event) => {
                    if (event.effectiveDirective === "img-src") done(blocked.push("image"));
                });
                new Image().src = remote;
            });
            return blocked;
        }""",
        f"http://localhost:{served.page.port}/picture.png",
    )
    assert blocked == ["markup", "image"]
