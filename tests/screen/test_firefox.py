"""The main job in Firefox, and what needs a focus that really comes and goes."""

import pytest
from playwright.async_api import expect

from rigs.browser import choose, editor, firefox, heading, hit, ready, submit, type_after
from rigs.page import answers_of, confirm, listing, text

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
async def browser(anyio_backend):
    async with firefox() as launched:
        yield launched


async def leave(page):
    await (await page.context.new_page()).bring_to_front()
    assert not await page.evaluate("document.hasFocus()")


async def test_all_five_types_are_answered(served, visit):
    run = await served.ask(
        confirm(),
        listing("singleSelect", "ab", id="one", allowOther=True),
        listing("multiSelect", "cd", id="many"),
        listing("reorder", "ef", id="order"),
        text("- [ ] _one_\r\n\r\n|a|b|\r\n|-|-|\r\n|1|2|\r\n"),
    )
    page = await ready(await visit(served.url))
    await choose(page, "go", "No")
    await page.get_by_label("a", exact=True).press("3")
    await page.keyboard.type("keep my copy")
    await choose(page, "many", "d")
    await page.get_by_label("Move e").press("Alt+ArrowDown")
    await hit(page.get_by_role("checkbox", name="one"))
    await type_after(page, "text", "_one_", "\ntwo")
    await type_after(page, "text", "1", "0")
    await page.keyboard.press("Control+Enter")
    answers = await answers_of(run)
    assert (answers["go"]["value"], answers["one"]["otherText"]) == (False, "keep my copy")
    assert (answers["many"]["selectedIds"], answers["order"]["orderedIds"]) == (["d"], ["f", "e"])
    assert answers["text"]["text"] == "- [x] _one_\r\n- [ ] two\r\n\r\n|a|b|\r\n|-|-|\r\n|10|2|\r\n"


async def test_what_is_being_read_stays_while_another_tab_has_the_focus(served, visit):
    first = await served.ask(confirm(label="Run npm ci?"), title="First")
    page = await ready(await visit(served.url))
    await leave(page)
    second = await served.ask(confirm(label="Run git push -f?"), title="Second")
    await served.show(second)
    await expect(page).to_have_title("(2) Second · voiceprompt")
    await page.bring_to_front()
    await choose(page, "go", "Yes")
    await submit(page)
    assert (await answers_of(first))["go"]["value"] is True
    assert second.view().status == "open"


async def test_typing_goes_on_where_it_was_when_the_focus_comes_back(served, visit):
    run = await served.ask(text("**One** three"), title="First")
    page = await ready(await visit(served.url))
    await type_after(page, "text", "One", " t")
    await leave(page)
    await served.ask(confirm(defaultValue=True), title="Second")
    await expect(editor(page, "text")).to_have_text("One t three")
    await page.bring_to_front()
    await page.keyboard.type("wo, ok")
    await expect(heading(page)).to_have_text("First")
    await submit(page)
    assert (await answers_of(run))["text"]["text"] == "**One two, ok** three"
