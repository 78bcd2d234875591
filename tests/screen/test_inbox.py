"""Many prompts in one tab, with their history."""

import pytest
from playwright.async_api import expect

from rigs.browser import (
    PHONE,
    choose,
    editor,
    field,
    heading,
    on_both_devices,
    ready,
    stop_clock,
    submit,
    submit_button,
)
from rigs.page import WaitingVoice, answers_of, confirm, serve_page, text
from rigs.polling import until_async
from voiceprompt.dialogue.events import AskAloud

pytestmark = pytest.mark.anyio

# Headless Chromium shows no notifications, so this records what the page asks for.
RECORD_NOTIFICATIONS = """
    window.notified = [];
    window.Notification = class {
        static permission = "default";
        static requestPermission = async () => (Notification.permission = "granted");
        constructor(title, { body }) { notified.push(Object.assign(this, { title, body })); }
        close() { this.closed = true; }
    };
"""


def entry(page, title):
    return page.locator(".entry", has_text=title)


async def test_every_open_prompt_is_reachable_by_project_and_keeps_its_own_edits(served, visit):
    first = await served.ask(text(), title="First", project="shop")
    await served.ask(text(), title="Second", project="billing")
    third = await served.ask(confirm(), title="Third", project="shop")
    page = await visit(served.url)
    listed = page.locator(".sidebar h2, .sidebar .title")
    await expect(listed).to_have_text(["shop", "First", "Third", "billing", "Second"])
    await editor(page, "text").fill("for the first")
    await entry(page, "Second").click()
    await expect(editor(page, "text")).to_have_text("")
    await page.keyboard.press("k")
    await choose(page, "go", "No")
    await submit(page)
    await page.get_by_role("button", name="Next prompt").click()
    await submit(page)
    assert (await answers_of(first))["text"]["text"] == "for the first"
    assert (await answers_of(third))["go"]["value"] is False


async def test_a_new_prompt_is_announced_and_takes_no_focus(served, visit):
    run = await served.ask(text(), title="First")
    page = await visit(served.url)
    await page.add_init_script(RECORD_NOTIFICATIONS)
    await page.reload()
    await page.get_by_role("button", name="Turn on notifications").click()
    await editor(page, "text").click()
    await page.keyboard.type("just ")
    second = await served.ask(confirm(), title="Second", project="shop")
    await expect(page).to_have_title("(2) Second · voiceprompt")
    await expect(entry(page, "Second")).to_contain_text("New")
    await page.keyboard.type("keep typing?")
    await submit(page)
    assert (await answers_of(run))["text"]["text"] == "just keep typing?"

    assert await page.evaluate("notified.map(n => [n.title, n.body])") == [["shop", "Second"]]
    await page.evaluate("notified[0].onclick()")
    await expect(heading(page)).to_have_text("Second")
    second.withdraw()
    await expect(page).to_have_title("voiceprompt")
    assert await page.evaluate("notified[0].closed")


async def test_a_shortcut_meant_for_one_prompt_does_not_approve_the_next(served, visit):
    first = await served.ask(text(), title="First")
    page = await visit(served.url)
    await ready(page)
    await stop_clock(page)
    await page.keyboard.down("Control")
    await page.keyboard.down("Enter")
    await answers_of(first)
    second = await served.ask(confirm(defaultValue=True), title="Second")
    await expect(heading(page)).to_have_text("Second")
    await page.keyboard.up("Enter")
    await page.keyboard.down("Enter")  # pressed again at once
    await page.clock.run_for(5000)
    await expect(submit_button(page)).to_be_enabled()
    await page.keyboard.down("Enter")  # and held, so that it repeats
    assert (await second.wait(0.3)).pending


@on_both_devices
async def test_a_late_answer_says_whether_it_was_collected(served, visit, device):
    run = await served.ask(confirm(defaultValue=False), title="Late")
    page = await visit(served.url, **device)
    await submit(page)
    await expect(page.locator(".outcome")).to_contain_text("not collected yet")
    await expect(entry(page, "Late")).to_contain_text("Not collected")
    served.collect(run)
    await expect(page.locator(".outcome")).to_contain_text("has collected the answer")
    await expect(entry(page, "Late")).to_contain_text("Answered")


async def test_history_shows_what_was_answered_before_a_restart(served, visit):
    run = await served.ask(confirm(), title="Earlier", project="shop")
    page = await visit(served.url)
    await choose(page, "go", "No")
    await submit(page)
    await answers_of(run)
    await served.stop()
    await served.start()
    page = await visit(served.url)
    await expect(page.get_by_role("heading", name="Nothing is waiting")).to_be_visible()
    await entry(page, "Earlier").click()
    await expect(field(page, "go").get_by_label("No")).to_be_checked()


async def test_an_ended_prompt_gives_way_to_the_one_that_the_voice_turns_to(served, visit):
    first = await served.ask(confirm(), title="First")
    second = await served.ask(confirm(), title="Second", voice=(voice := WaitingVoice()))
    await voice.reply("show me")
    page = await ready(await visit(served.url))
    first.withdraw()
    await page.locator(".outcome").wait_for()
    second.act(AskAloud())
    await expect(heading(page)).to_have_text("Second")


async def test_the_mute_switch_works_both_ways(served, visit):
    page = await visit(served.url)
    await page.get_by_role("switch", name="Mute").click()
    await expect(page.get_by_role("switch")).to_be_checked()
    assert served.muted
    served.set_muted(False)
    served.page.inbox.refresh()
    await expect(page.get_by_role("switch")).not_to_be_checked()


async def test_without_controls_the_page_hides_them_and_learns_the_end_before_the_exit(visit):
    async with serve_page(controls=None) as served:
        run = await served.ask(confirm())
        page = await visit(served.url)
        await field(page, "go").wait_for()
        await expect(page.get_by_role("switch")).to_have_count(0)
        run.withdraw()
    await expect(page.locator(".outcome")).to_contain_text("Withdrawn")
    await expect(page.locator(".link-notice")).to_have_count(0)


async def test_a_phone_switches_between_the_inbox_and_a_form(served, visit):
    await served.ask(confirm(), title="First")
    await served.ask(confirm(), title="Second")
    page = await visit(served.url, **PHONE)
    await expect(entry(page, "Second")).to_be_hidden()
    await page.get_by_role("button", name="Inbox 2").tap()
    await entry(page, "Second").tap()
    await expect(page.get_by_role("heading", name="Second")).to_be_visible()
    await page.get_by_role("button", name="Inbox 2").tap()
    await page.go_back()
    await expect(entry(page, "Second")).to_be_hidden()
    await page.reload()
    await expect(page.get_by_role("heading", name="Second")).to_be_visible()


async def test_of_the_hidden_tabs_one_listens_whichever_is_closed(served, visit):
    def hiding(hidden):
        return f"""
            Object.defineProperty(document, "hidden", {{value: {hidden}, configurable: true}});
            document.dispatchEvent(new Event("visibilitychange"))"""

    async def hidden_tab():
        tab = await first.context.new_page()
        await tab.goto(served.url)
        await tab.get_by_text("Nothing is waiting").wait_for()
        await tab.evaluate(hiding("true"))
        await until_async(lambda: served.page.inbox.watchers == 1)
        return tab

    first = await visit(served.url)
    await first.evaluate(hiding("true"))
    second, third, fourth = [await hidden_tab() for _ in range(3)]
    await second.close()
    run = await served.ask(confirm(), title="Meanwhile")
    await expect(heading(first)).to_have_text("Meanwhile")
    await first.close()
    await expect(heading(third)).to_have_text("Meanwhile")
    await fourth.evaluate(hiding("false"))
    await expect(heading(fourth)).to_have_text(run.prompt.title)


async def test_the_history_entry_being_read_outlasts_a_new_prompt_and_a_reload(served, visit):
    (await served.ask(confirm(), title="Earlier")).withdraw()
    await served.stop()
    await served.start()
    page = await visit(served.url)
    await entry(page, "Earlier").click()
    await expect(heading(page)).to_have_text("Earlier")
    await served.ask(confirm(), title="New")
    await expect(page).to_have_title("(1) New · voiceprompt")
    await expect(heading(page)).to_have_text("Earlier")
    await page.reload()
    await expect(heading(page)).to_have_text("Earlier")
