# ruff: noqa: F811
"""The report, in a real browser."""

import pytest

from rigs.browser import chromium, open_page
from tests.support.scenarios import SAYS_YES, cli, clip, write_scenario  # noqa: F401

MARKUP = "</pre><img src=x onerror=alert(1)>"


@pytest.mark.anyio
async def test_the_report_is_one_file_whose_turns_play(cli, tmp_path):
    write_scenario(tmp_path, SAYS_YES, name="a-pass")
    turns = f"turns = ['{MARKUP}', {{ audio = '{clip('no')}' }}]"
    write_scenario(tmp_path, f"description = '{MARKUP}'\n{turns}\nexpect.answers.go = true")
    assert cli("replay", ".", "--html", "report.html").status == 1

    async with chromium() as browser:
        page, complaints, fetched = await open_page(browser, "about:blank"), [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: fetched.append(request.url))
        await page.goto(address := (tmp_path / "report.html").as_uri())

        assert await page.locator(".mark").all_inner_texts() == ["failed", "passed"]
        assert MARKUP in await page.locator("details[open]").inner_text()
        assert await page.locator("img").count() == 0

        await page.locator("svg").click(position={"x": 5, "y": 5})
        # The page's own policy forbids the eval that wait_for_function needs.
        await page.locator("rect:not([width='0'])").wait_for(state="attached")
        seconds = await page.locator("audio").evaluate(
            "a => a.ended ? a.duration : new Promise(done => a.onended = () => done(a.duration))"
        )
        stated = await page.locator("figure").get_attribute("data-seconds")
    assert seconds == pytest.approx(float(stated), abs=0.01)
    assert not complaints
    assert [url for url in fetched if not url.startswith("data:")] == [address]


@pytest.mark.anyio
async def test_one_clip_plays_at_a_time(cli, tmp_path):
    turns = ", ".join(f"{{ audio = '{clip(name)}' }}" for name in ("say-that-again", "no"))
    write_scenario(tmp_path, f"turns = [{turns}]\nexpect.answers.go = false")
    assert cli("replay", ".", "--html", "report.html").status == 0
    async with chromium() as browser:
        page = await open_page(browser, (tmp_path / "report.html").as_uri())
        await page.locator("h1").click()  # a page may play only once it has been touched
        paused = await page.locator("audio").evaluate_all(
            """async (clips) => {
                for (const clip of clips) await Object.assign(clip, {loop: true}).play();
                return clips.map((clip) => clip.paused);
            }"""
        )
    assert paused == [True, False]
