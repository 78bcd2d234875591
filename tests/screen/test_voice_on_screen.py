"""The page shows what the voice does, and never sends a yes that was left to it."""

import pytest
from playwright.async_api import expect

from rigs.browser import (
    PHONE,
    Finger,
    centre,
    choose,
    field,
    hit,
    on_both_devices,
    submit,
    submit_button,
)
from rigs.page import WaitingVoice, answers_of, confirm, listing, text
from rigs.polling import until_async
from rigs.samples import sample

pytestmark = pytest.mark.anyio

LONG_TEXT = text("A sentence. " * 30)
DEFAULT_YES = confirm(defaultValue=True)


@pytest.fixture
def voice():
    return WaitingVoice()


@on_both_devices
async def test_the_page_follows_a_prompt_that_is_part_spoken(served, visit, voice, device):
    run = await served.ask(prompt=sample("launch"), voice=voice)
    page = await visit(served.url, **device)
    await expect(field(page, "target")).to_contain_text("Asking")
    await expect(field(page, "regions")).to_contain_text("More than six items")
    served.page.inbox.level(0.42)
    await expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "42")

    await voice.reply("staging please")
    await expect(page.get_by_label("Staging")).to_be_checked()
    await expect(field(page, "target")).to_contain_text("Heard staging please")
    await expect(page.locator(".bar")).to_contain_text(
        "“Publish the notes now?” stays with the voice"
    )

    await submit(page)
    await expect(field(page, "publish")).to_contain_text("Asking")
    await voice.reply("yes")
    await expect(page.locator(".outcome")).to_contain_text("Answered by voice")
    assert (await run.wait()).channels == {
        "target": "voice",
        "notes": "screen",
        "regions": "screen",
        "publish": "voice",
    }


@on_both_devices
async def test_a_spoken_answer_can_be_changed_until_the_prompt_settles(
    served, visit, device, voice
):
    run = await served.ask(prompt=sample("launch"), voice=voice)
    page = await visit(served.url, **device)
    await voice.reply("staging")
    await expect(page.get_by_label("Staging")).to_be_checked()
    await choose(page, "target", "Canary")
    await choose(page, "publish", "No")
    await submit(page)
    answers = await answers_of(run)
    assert (answers["target"]["selectedId"], answers["publish"]["value"]) == ("canary", False)


async def test_touching_a_field_stops_its_question_but_scrolling_past_does_not(
    served, visit, voice
):
    run = await served.ask(confirm(), LONG_TEXT, listing("reorder", "abcdefgh"), voice=voice)
    page = await visit(served.url, **PHONE)
    await (await Finger.on(page)).swipe(*await centre(page.locator(".yes")), -60)
    await expect(page.locator(".form")).not_to_have_js_property("scrollTop", 0)
    assert voice.listening
    await page.get_by_label("No", exact=True).focus()
    await until_async(lambda: not voice.listening)
    assert run.view().asking is None


@on_both_devices
async def test_a_field_that_left_the_voice_says_why_and_can_be_asked_again(
    served, visit, device, voice
):
    run = await served.ask(confirm(), voice=voice)
    page = await visit(served.url, **device)
    await voice.fail("The headset was unplugged.")
    await expect(field(page, "go")).to_contain_text("The headset was unplugged.")
    await hit(page.get_by_role("button", name="Ask aloud"))
    await voice.reply("no")
    assert (await answers_of(run))["go"]["value"] is False


@pytest.mark.parametrize("voice_fails", [False, True])
async def test_submitting_again_never_sends_an_untouched_default_yes(
    served, visit, voice, voice_fails
):
    run = await served.ask(LONG_TEXT, DEFAULT_YES, voice=voice)
    page = await visit(served.url)
    await submit_button(page).dblclick(delay=60)
    await until_async(lambda: voice.listening)
    if voice_fails:
        await voice.fail("The headset was unplugged.")
    for _ in range(3):
        await page.keyboard.press("Control+Enter")
    await submit(page)  # waits out the pause, as a slow second click does
    await expect(page.locator(".bar [role=alert]")).to_contain_text("choose “Yes” or “No”")
    await page.reload()
    await submit(page)
    await expect(page.locator(".bar [role=alert]")).to_contain_text("choose “Yes” or “No”")
    assert run.view().fields["go"].answer is None
    assert voice.listening is not voice_fails

    await page.get_by_label("Yes").click()
    await submit(page)
    assert (await answers_of(run))["go"]["value"] is True


async def test_a_double_click_leaves_a_spoken_list_with_the_voice(served, visit, voice):
    run = await served.ask(LONG_TEXT, listing("multiSelect", ["Oslo", "Lisbon"]), voice=voice)
    page = await visit(served.url)
    await submit_button(page).dblclick(delay=150)
    await expect(field(page, "list")).to_contain_text("Asking")
    await expect(submit_button(page)).to_be_enabled()
    assert run.view().fields["list"].answer is None


async def test_a_default_that_the_person_chose_is_sent_with_the_screens_part(served, visit, voice):
    run = await served.ask(LONG_TEXT, DEFAULT_YES, voice=voice)
    page = await visit(served.url)
    await choose(page, "go", "Yes")
    await submit(page)
    assert (await answers_of(run))["go"]["value"] is True


async def test_with_nothing_on_the_screen_submit_sends_everything_as_shown(served, visit, voice):
    run = await served.ask(DEFAULT_YES, voice=voice)
    await submit(await visit(served.url))
    assert (await answers_of(run))["go"]["value"] is True
    assert not voice.listening


async def test_a_submit_that_crosses_a_spoken_no_is_refused(served, visit, voice):
    run = await served.ask(DEFAULT_YES, confirm("next", defaultValue=False), voice=voice)
    page = await visit(served.url)

    async def say_no_first(route):
        await voice.reply("no")
        await until_async(lambda: run.view().fields["go"].answer)
        await route.continue_()

    await page.route("**/api/act*", say_no_first, times=1)
    await submit(page)
    await expect(page.locator(".bar [role=alert]")).to_contain_text("An answer changed")
    await expect(field(page, "go").get_by_label("No")).to_be_checked()
    assert run.view().status == "open"


async def test_a_default_yes_that_reaches_the_screen_during_a_submit_is_not_sent(
    served, visit, voice
):
    run = await served.ask(DEFAULT_YES, LONG_TEXT, voice=voice)
    page = await visit(served.url)

    async def lose_the_voice_first(route):
        run.silence("Muted.")
        await route.continue_()

    await page.route("**/api/act*", lose_the_voice_first, times=1)
    await submit(page)
    await expect(page.locator(".bar [role=alert]")).to_contain_text("now waits on the screen")
    assert run.view().fields["go"].answer is None
