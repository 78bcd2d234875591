"""The text editor changes what the person changes, and nothing else."""

import random
import re

import pytest
from playwright.async_api import expect

from rigs.browser import (
    DESKTOP,
    PHONE,
    editor,
    field,
    hit,
    on_both_devices,
    ready,
    select_words,
    submit,
    type_after,
)
from rigs.page import answers_of, draft_of, text
from rigs.polling import until_async

pytestmark = pytest.mark.anyio

# Each word that begins with "spot" is a place to edit.
AWKWARD = """\
---
title: front_matter
---

Setext spot1
============
A paragraph with snake_case_name, __bold spot2__, _slanted_, 2 * 3, &copy; and <kbd>raw_html</kbd>,
wrapped by hand spot3, with a [reference][ref], \\*stars\\* and a hard break.\x20\x20
See <https://example.com/a_b> spot4.



*   an item with _style_
*   [ ] a task spot5
    + nested spot6 a_b_c
    + sibling &amp; more

1) first spot7
1) second

| name      | size |
|:----------|-----:|
| `a\\|b`    | spot8 |
| file_name |    2 |

~~~python
def f(*args):  # spot9
\treturn a_b
~~~

    indented spot10

> quoted _one_ spot11
lazy line
>
> quoted __two__

<details>
<summary>Raw spot12</summary>
</details>

## Closed spot13 ##

- - -

[ref]: https://example.com/ref  "Title"

Last 👩‍👩‍👧 spot14"""


async def editing(served, visit, initial, device=DESKTOP, **more):
    run = await served.ask(text(initial, **more))
    page = await visit(served.url, **device)
    return run, await ready(page)


async def submitted_text(page, run):
    await submit(page)
    return (await answers_of(run))["text"]["text"]


async def paste(page, **flavours):
    await editor(page, "text").evaluate(
        """(editor, flavours) => {
            const clipboardData = new DataTransfer();
            for (const kind in flavours) clipboardData.setData(`text/${kind}`, flavours[kind]);
            editor.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true}));
        }""",
        flavours,
    )


@on_both_devices
async def test_text_that_is_looked_at_or_edited_and_undone_returns_byte_for_byte(
    served, visit, device
):
    initial = "\ufeff\n" + AWKWARD.replace("\n", "\r\n", 9) + " \r\x00\n\n"
    run, page = await editing(served, visit, initial, device)
    await type_after(page, "text", "spot2", "!")
    await page.keyboard.press("Control+z")
    await hit(page.get_by_role("button", name="Source"))
    await editor(page, "text").press("x")
    await editor(page, "text").press("Backspace")
    await hit(page.get_by_role("button", name="Formatted"))
    await submit(page)
    assert (await answers_of(run))["text"] == {"type": "editText", "text": initial, "edited": False}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_an_edit_in_any_kind_of_block_changes_no_other_byte(served, visit, line_end):
    initial = AWKWARD.replace("\n", line_end)
    run, page = await editing(served, visit, initial)
    for number in range(1, 15):
        await type_after(page, "text", f"spot{number}", "X")
    assert await submitted_text(page, run) == re.sub(r"spot\d+", r"\g<0>X", initial)


async def test_random_typing_and_deleting_changes_only_those_words(served, visit):
    chance = random.Random(5)
    words = iter(f"w{number}wz" for number in range(1000))
    styles = ["{}", "{}", "_{}_", "__{}__", "`{}`", "[{}](<a b>)", "&lt;{}", "\\#{}", "{}_x"]
    starts = ["", "#  ", "+  ", "7. ", ">"]

    def line():
        return " ".join(chance.choice(styles).format(next(words)) for _ in range(4))

    def block(start):
        return "\n".join(start + line() for _ in range(3))

    expected = initial = "\n\n\n".join(block(start) for start in starts * 2)
    run, page = await editing(served, visit, initial)
    for word in chance.sample(re.findall(r"w\d+w", initial), 15):
        await type_after(page, "text", word, "")
        await page.keyboard.press("Backspace")
        await page.keyboard.type("é")
        expected = expected.replace(word, f"{word[:-1]}é")
    assert await submitted_text(page, run) == expected


async def test_an_item_that_must_be_respelled_costs_its_neighbours_nothing(served, visit):
    initial = "*  __[bold](a)__ one\n*  [label] _two_\n*  _three_\n\n[label]: b"
    run, page = await editing(served, visit, initial)
    await type_after(page, "text", "lab", "i")  # no definition has that name
    lines = (await submitted_text(page, run)).split("\n")
    assert lines[:3] == ["*  __[bold](a)__ one", "* [labiel](b) *two*", "*  _three_"]


async def test_new_paragraphs_items_and_rows_leave_their_neighbours_alone(served, visit):
    initial = "_One_ two\n\n*  a_b _c_\n*  &amp; d\n\n1. x\n2. y\n\n|h|i|\n|-|-|\n|j|k|\n"
    run, page = await editing(served, visit, initial)
    await type_after(page, "text", "two", "\nNew a_b * [c]")
    await type_after(page, "text", "& d", "\nmore")
    await type_after(page, "text", "x", "\nbetween")
    await type_after(page, "text", "k", "\nl|m")
    assert await submitted_text(page, run) == (
        "_One_ two\n\nNew a_b * [c]\n\n*  a_b _c_\n*  &amp; d\n* more\n\n"
        "1. x\n2. between\n3. y\n\n|h|i|\n|-|-|\n|j|k|\n| l\\|m |  |\n"
    )


async def test_markdown_is_shown_formatted_and_plain_is_not(served, visit):
    await served.ask(text(AWKWARD), text("**bold**", "plain", format="plain"))
    page = await visit(served.url)
    shown = editor(page, "text")
    await expect(shown.locator("h1")).to_have_text("Setext spot1")
    await expect(shown.locator("td").last).to_have_text("2")
    await expect(shown.locator("strong").first).to_have_text("bold spot2")
    await expect(shown).to_contain_text("[ref]: https://example.com/ref")
    await expect(editor(page, "plain")).to_have_value("**bold**")
    await expect(field(page, "plain").get_by_role("button", name="Source")).to_have_count(0)


async def test_the_toolbar_shortcuts_and_typed_markdown_format(served, visit):
    run, page = await editing(served, visit, "", placeholder="Say something")
    await expect(editor(page, "text")).to_have_attribute("aria-placeholder", "Say something")
    await editor(page, "text").click()
    await page.keyboard.type("## Plan\nbold slanted site **strong** `code` end\n- one\ntwo")
    await select_words(page, "text", "bold")
    await page.get_by_role("button", name="Bold").click()
    await select_words(page, "text", "slanted")
    await page.keyboard.press("Control+i")
    await select_words(page, "text", "site")
    await page.keyboard.press("Control+k")
    await page.get_by_label("Link address").fill("https://example.com")
    await page.keyboard.press("Enter")
    assert await submitted_text(page, run) == (
        "## Plan\n\n**bold** *slanted* [site](https://example.com) **strong** `code` end"
        "\n\n- one\n- two"
    )


async def test_the_source_view_and_the_formatted_view_share_one_text(served, visit):
    run, page = await editing(served, visit, "one\r\ntwo\nthree\r\n")
    await page.get_by_role("button", name="Source").click()
    await editor(page, "text").press("Control+End")
    await page.keyboard.type("\n# Four")
    await page.get_by_role("button", name="Formatted").click()
    await expect(editor(page, "text").locator("h1")).to_have_text("Four")
    await type_after(page, "text", "two", "!")
    assert await submitted_text(page, run) == "one\r\ntwo!\nthree\r\n\r\n# Four"


@on_both_devices
async def test_pasted_html_and_markdown_keep_their_formatting(served, visit, device):
    run, page = await editing(served, visit, "Start", device)
    await type_after(page, "text", "Start", "")
    await paste(page, plain=" plain ")
    await paste(page, html="<b>bold</b><script>oops()</script>", plain="bold")
    await page.keyboard.press("Enter")
    await paste(page, plain="- one\n- *two*")
    assert await submitted_text(page, run) == "Start plain **bold**\n\n- one\n- *two*"


@on_both_devices
async def test_length_is_counted_live_as_python_counts_it(served, visit, device):
    run, page = await editing(served, visit, "ab", device, maxLength=3, format="plain")
    await editor(page, "text").fill("😀😀😀😀")
    await expect(page.locator(".length")).to_have_text("4 of 3 characters")
    await expect(page.locator(".bar")).to_contain_text("write at most 3 characters")
    await page.keyboard.press("Backspace")
    await expect(page.locator(".length")).to_have_text("3 of 3 characters")
    assert await submitted_text(page, run) == "😀😀😀"


@pytest.mark.parametrize("kind", ["markdown", "plain"])
@on_both_devices
async def test_a_composition_survives_news_and_never_submits(served, visit, device, kind):
    run, page = await editing(served, visit, "", device, format=kind)
    await hit(editor(page, "text"))
    ime = await page.context.new_cdp_session(page)
    for candidate in ("に", "にほ"):
        caret = {"selectionStart": len(candidate), "selectionEnd": len(candidate)}
        await ime.send("Input.imeSetComposition", {"text": candidate, **caret})
        await until_async(lambda wanted=candidate: draft_of(run, "text").get("text") == wanted)
    for modifiers in (0, 2):  # Enter, and Control with Enter
        enter = {"key": "Enter", "windowsVirtualKeyCode": 229, "modifiers": modifiers}
        await ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **enter})
    await ime.send("Input.insertText", {"text": "日本"})
    await until_async(lambda: draft_of(run, "text").get("text") == "日本")
    assert await submitted_text(page, run) == "日本"


async def test_a_reset_can_be_taken_back(served, visit):
    run, page = await editing(served, visit, "Draft")
    await type_after(page, "text", "Draft", " two")
    await until_async(lambda: draft_of(run, "text"))
    await page.get_by_role("button", name="Reset").click()
    await expect(editor(page, "text")).to_have_text("Draft")
    await until_async(lambda: not draft_of(run, "text"))
    await page.get_by_role("button", name="Bring back my edit").click()
    assert await submitted_text(page, run) == "Draft two"


async def test_a_phone_formats_by_touch(served, visit):
    run = await served.ask(text("Title"))
    page = await visit(served.url, **PHONE)
    await editor(page, "text").tap()
    await page.get_by_role("button", name="Heading").tap()
    await expect(editor(page, "text")).to_be_focused()
    assert await submitted_text(page, run) == "## Title"


@on_both_devices
async def test_a_draft_of_200_000_characters_is_edited(served, visit, device):
    paragraphs = "".join(
        f"Paragraph {n} has _style_ and a snake_case name.\n\n" for n in range(5000)
    )
    initial = paragraphs[:199_995]
    run, page = await editing(served, visit, initial, device)
    await type_after(page, "text", "Paragraph 2000", " more")
    await expect(page.locator(".length")).to_have_text("200,000 of 200,000 characters")
    assert await submitted_text(page, run) == initial.replace("graph 2000", "graph 2000 more")
