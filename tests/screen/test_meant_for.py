"""An act answers the prompt that was on show when it began, or none."""

import random

import pytest
from playwright.async_api import expect

from rigs.browser import (
    centre,
    choose,
    field,
    heading,
    order_shown,
    ready,
    stop_clock,
    submit_button,
)
from rigs.page import answers_of, confirm, draft_of, listing, text
from rigs.polling import until_async

pytestmark = pytest.mark.anyio

BRANCHES = listing("singleSelect", ["main", "next"], allowOther=True)
WITHOUT_FOCUS = "document.hasFocus = () => false"


@pytest.mark.parametrize("words", ["keep my copy", "release/2.4 v1", "1 or 2"])
@pytest.mark.parametrize("way_to_other", ["3", "ArrowUp"])
async def test_typing_after_other_goes_into_its_box(served, visit, words, way_to_other):
    asked = await served.ask(BRANCHES)
    risky = await served.ask(confirm(risky=True))
    page = await ready(await visit(served.url))
    await page.get_by_label("main").focus()
    await page.keyboard.press(way_to_other)
    await page.keyboard.type(words)
    await page.keyboard.press("Control+Enter")
    assert (await answers_of(asked))["list"]["otherText"] == words
    assert (risky.view().status, draft_of(risky, "go")) == ("open", {})


async def test_no_shortcut_leaves_a_prompt_from_its_fields_and_typing_picks_nothing(served, visit):
    run = await served.ask(listing("singleSelect", ["main", "next"]), title="First")
    await served.ask(confirm(), title="Second")
    page = await ready(await visit(served.url))
    await page.get_by_label("main").focus()
    await page.keyboard.type("jk release/2.4 v1")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator(".bar")).to_contain_text("went into no text box")
    await expect(heading(page)).to_have_text("First")
    assert (await page.locator(".choice :checked").count(), run.view().revision) == (0, 0)


async def test_a_form_that_appears_under_the_pointer_takes_no_click_until_it_rests(served, visit):
    first = await served.ask(confirm(), title="First")
    page = await ready(await visit(served.url))
    yes, send = await centre(page.locator(".yes")), await centre(submit_button(page))
    await stop_clock(page)
    first.withdraw()
    second = await served.ask(confirm(defaultValue=True), title="Second")
    await expect(heading(page)).to_have_text("Second")
    for place in (yes, send, send):
        await page.clock.run_for(500)
        await page.mouse.click(*place)
    await expect(page.locator(".bar")).to_contain_text("only just appeared")
    await expect(field(page, "go")).not_to_contain_text("Edited")
    await page.clock.run_for(600)
    assert second.view().status == "open"
    await page.mouse.click(*send)
    await answers_of(second)


async def test_a_yes_chosen_on_another_screen_is_not_sent_by_a_press_under_way(served, visit):
    run = await served.ask(confirm(defaultValue=False))
    page, other = await ready(await visit(served.url)), await visit(served.url)
    await stop_clock(page)
    await choose(other, "go", "Yes")
    await expect(page.get_by_label("Yes")).to_be_checked()
    await page.keyboard.press("Control+Enter")
    await expect(page.locator(".bar")).to_contain_text("appeared or changed")
    assert run.view().status == "open"


async def test_a_project_is_its_path_and_only_the_host_names_a_repeat(served, visit):
    first, second = [await served.ask(confirm(), title="Deploy", project="web") for _ in "ab"]
    served.set_origin(first, project_path="/clientA/web", project="clientA/web")
    served.set_origin(second, project_path="/clientB/web", project="clientB/web")
    page = await visit(served.url)
    await expect(page.locator(".sidebar h2")).to_have_text(["clientA/web", "clientB/web"])
    first.withdraw()
    await expect(page.locator(".outcome")).to_contain_text("Withdrawn")
    served.set_origin(second, replaces=first.prompt_id)
    await expect(page.locator(".outcome")).to_contain_text("Asked again")


async def test_a_double_click_or_a_held_key_removes_or_restores_one_item(served, visit):
    await served.ask(listing("reorder", "abcdef", minItems=1))
    page = await ready(await visit(served.url))
    await page.get_by_label("Remove a").dblclick()
    await page.get_by_label("Move b", exact=True).focus()
    for _ in range(3):
        await page.keyboard.down("Delete")
    await page.keyboard.up("Delete")
    assert await order_shown(page) == list("cdef")
    await page.get_by_label("Restore a").dblclick()
    assert await order_shown(page) == list("acdef")


KINDS = [confirm(), confirm(defaultValue=True), BRANCHES, text("Draft", format="plain")]
PIECES = [
    *([*word] for word in ("keep my copy", "y", "y", "j", "k", "n", "1", "3", "v2.4 ", "jy")),
    *([key] for key in ("Tab", "Shift+Tab", "Enter", "ArrowDown", "Control+Enter", "click")),
]


class Bursts:
    """Presses with gaps too short to read in, while prompts come and go."""

    def __init__(self, served, page, chance):
        self._served, self._page, self._chance = served, page, chance
        self._acts = set()
        page.on("request", lambda request: "/act" in request.url and self._acts.add(request))
        page.on("requestfinished", lambda request: self._acts.discard(request))

    def runs(self, *statuses):
        return {run for run in self._served.runs if run.view().status in statuses}

    async def arrive(self):
        title = f"Prompt {len(self._served.runs)}"
        await self._served.ask(self._chance.choice(KINDS), title=title)
        await self._page.locator(".entry", has_text=title).first.wait_for()

    async def play(self, shown):
        keys = [key for piece in self._chance.choices(PIECES, k=3) for key in piece]
        for key in [*keys, "Control+Enter"]:
            if self._chance.random() < 0.1:
                if shown and self._chance.random() < 0.6:
                    shown.withdraw()
                await self.arrive()
            await self._page.clock.run_for(self._chance.randrange(20, 550))
            await self._press(key)
        await self._page.clock.run_for(3000)
        await until_async(lambda: not self._acts)

    async def _press(self, key):
        if key == "click":
            await self._page.mouse.click(*self._chance.choice([(480, 180), (1040, 1168)]))
        else:
            await self._page.keyboard.press(key)


@pytest.mark.parametrize("seed", range(2))
async def test_random_typing_and_arrivals_answer_only_the_prompt_that_was_on_show(
    served, visit, seed
):
    page = await visit(served.url)
    await page.get_by_text("Nothing is waiting").wait_for()
    await page.evaluate(WITHOUT_FOCUS)
    await stop_clock(page)
    bursts = Bursts(served, page, random.Random(seed))
    for _ in range(20):
        while len(bursts.runs("open")) < 2:
            await bursts.arrive()
        await page.evaluate("document.querySelector('dialog').close()")
        await page.locator(".sidebar section:not(.history) .entry").first.click()
        await page.locator(".form").focus()
        await page.clock.run_for(3000)  # the person reads it
        title = await heading(page).text_content()
        (shown,) = [run for run in served.runs if run.prompt.title == title]
        before = bursts.runs("answered", "cancelled")
        await bursts.play(shown)
        assert bursts.runs("answered", "cancelled") - before <= {shown}
    assert bursts.runs("answered")  # or the keys prove nothing
