"""How the page responds at its limits: `python -m benchmarks.screen`. It needs the test set-up.

A delay runs from the input event to the end of the next frame. The peer is the same content in
the browser's own controls, with no script: a textarea, or a column of checkboxes.
"""

import asyncio
import statistics
from dataclasses import dataclass
from importlib import resources

from rigs.browser import chromium, open_page, ready
from rigs.page import listing, serve_page, text
from rigs.polling import until_async

PRESSES = 31  # odd, so that a box ends up ticked
LENGTH = 199_000  # with room to type
NAMES = [f"Town {number}" for number in range(1000)]
SENTENCE = "Number {} has _style_, a snake_case name and a [link](https://example.com)."

# The message arrives once the frame's layout and paint are done.
STOPWATCH = """
    window.frameEnd = () => new Promise((done) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => done(performance.now());
        channel.port2.postMessage(0);
    }));
    addEventListener("keydown", ({ timeStamp }) => {
        window.delay = frameEnd().then((end) => end - timeStamp);
    }, true);
"""
SHOWN = """async (selector) => {
    while (!document.querySelector(selector)) await frameEnd();
    return frameEnd();
}"""


@dataclass(frozen=True)
class Case:
    name: str
    field: dict
    target: str  # a selector, for what gets the keys
    keys: tuple[str, ...] = ("a",)

    @property
    def peer(self) -> str:
        if self.field["type"] == "editText":
            return f"<textarea cols=80 rows=30>{self.field['initialText']}</textarea>"
        return "".join(f"<div><label><input type=checkbox>{name}</label></div>" for name in NAMES)


def draft(start: str, end: str) -> str:
    return "".join(start + SENTENCE.format(number) + end for number in range(3000))[:LENGTH]


CASES = [
    Case("type in 2,500 paragraphs", text(draft("", "\n\n")), ".cm-content"),
    Case("type in one Markdown list", text(draft("* ", "\n")), ".cm-content"),
    Case("type in one paragraph", text(draft("", " ")), ".cm-content"),
    Case("type in plain text", text(draft("", "\n\n"), format="plain"), ".cm-content"),
    Case("tick one of 1,000", listing("multiSelect", NAMES), ".choice input", ("Space",)),
    Case("filter 1,000", listing("multiSelect", NAMES), "[type=search]", ("7", "Backspace")),
    Case("move one of 1,000", listing("reorder", NAMES), ".grip", ("Alt+ArrowDown",)),
]


async def delays(page, target: str, keys: tuple[str, ...]) -> str:
    await page.locator(target).first.focus()
    measured = []
    for press in range(PRESSES):
        await asyncio.sleep(0.1)  # a quick typist
        await page.keyboard.press(keys[press % len(keys)])
        measured.append(await page.evaluate("delay"))
    return f"{statistics.median(measured):.0f} / {statistics.quantiles(measured, n=20)[-1]:.0f}"


async def measure(browser, case: Case) -> list[str]:
    async with serve_page() as served:
        run = await served.ask(case.field)
        page = await open_page(browser, "about:blank")
        await page.add_init_script(STOPWATCH)
        await page.goto(served.url, wait_until="commit")
        shown_ms = await page.evaluate(SHOWN, case.target)
        await ready(page)
        ours = await delays(page, case.target, case.keys)
        if case.target != "[type=search]":  # the keys must have changed something
            await until_async(lambda: run.view().fields[case.field["id"]].draft)
        await page.goto("about:blank")
    await page.set_content(case.peer)
    await page.evaluate(STOPWATCH)
    peer = await delays(page, "textarea, input", ("Space",))
    await page.context.close()
    return [case.name, f"{shown_ms:.0f}", ours, peer]


async def main() -> None:
    static = resources.files("voiceprompt.screen") / "static"
    for name in ("page.js", "page.css"):
        print(f"{name}: {len((static / name).read_bytes()) / 1000:.0f} kB")
    print("| Case | Shown after (ms) | Delay, median / 95th (ms) | Peer (ms) |\n|---|--:|--:|--:|")
    async with chromium() as browser:
        for case in CASES:
            print(f"| {' | '.join(await measure(browser, case))} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
