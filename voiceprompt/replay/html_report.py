"""Results as one HTML file, with every turn's sound in it. It asks nothing of the network."""

import base64
import hashlib
import html
import io
import wave
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from voiceprompt.base.terminal import printable
from voiceprompt.replay import text_report
from voiceprompt.replay.conversation import Conversation
from voiceprompt.replay.runner import ScenarioResult
from voiceprompt.replay.sweep import Variation

if TYPE_CHECKING:
    from voiceprompt.voice.audio.samples import Audio

_BARS = 240


def html_report(results: Sequence[ScenarioResult]) -> str:
    style, script = (
        Path(__file__).with_name(name).read_text(encoding="utf-8")
        for name in ("report.css", "report.js")
    )
    allowed = f"media-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    tally = _text(text_report.tally(results))
    coverage = "".join(f"<li>{_text(line)}</li>" for line in text_report.coverage_lines(results))
    worst_first = sorted(results, key=lambda result: result.verdict == "passed")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; {allowed}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Replay: {tally}</title>
<style>{style}</style>
<main>
<h1>Replay: {tally}</h1>
<ul class="coverage">{coverage}</ul>
{"".join(_scenario(result, alone=len(results) == 1) for result in worst_first)}
</main>
<script>{script}</script>
</html>
"""


def _scenario(result: ScenarioResult, *, alone: bool) -> str:
    body = "".join(f'<pre class="problem">{_text(line)}</pre>' for line in result.problems)
    if log := result.conversation:
        body += _section("start", text_report.start_rows(result, log)) + "".join(_turns(log))
    body += "".join(map(_variation, result.variations))
    note = result.description
    if broken := sum(bool(each.broke) for each in result.variations):
        note = f"{note} It breaks in {broken} of {len(result.variations)} conditions."
    is_open = alone or result.verdict != "passed"
    return _details(result.verdict, result.name, note, body, is_open=is_open)


def _variation(variation: Variation) -> str:
    mark, name = text_report.mark_of(variation).lower(), f"{variation.kind} {variation.level}"
    body = "".join(_turns(variation.conversation))
    return _details(mark, name, variation.broke or "", body, is_open=variation.wrong)


def _details(mark: str, name: str, note: str, body: str, *, is_open: bool) -> str:
    return (
        f'<details{" open" if is_open else ""}><summary><span class="mark {mark}">{mark}</span> '
        f'<b>{_text(name)}</b> <span class="note">{_text(note)}</span></summary>{body}</details>\n'
    )


def _turns(log: Conversation) -> Iterator[str]:
    for exchange in log.exchanges:
        heading = text_report.heading_of(exchange)
        yield _section(
            heading,
            text_report.exchange_rows(exchange),
            _player(exchange.audio, heading) if exchange.audio else "",
            failed=bool(exchange.failures),
        )
    yield _section(f"end, at {log.seconds:.1f} s", text_report.end_rows(log))


def _section(
    heading: str, rows: Iterable[text_report.Row], player: str = "", *, failed: bool = False
) -> str:
    cells = "".join(f"<dt>{label}</dt><dd>{_text(text)}</dd>" for label, text in rows)
    kind = ' class="differs"' if failed else ""
    return f"<section{kind}><h2>{_text(heading)}</h2><dl>{cells}</dl>{player}</section>\n"


def _player(audio: "Audio", label: str) -> str:
    import numpy as np

    parts = np.array_split(np.abs(audio.samples), _BARS)
    peaks = np.array([part.max(initial=0) for part in parts])
    heights = np.maximum(peaks / max(peaks.max(), 0.01) * 24, 0.5)
    bars = "".join(f"M{x}.5 {25 - h:.1f}v{2 * h:.1f}" for x, h in enumerate(heights))
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, audio.rate, 0, "NONE", ""))
        sound.writeframes((np.clip(audio.samples, -1, 1) * 32767).astype(np.int16).tobytes())
    source = f"data:audio/wav;base64,{base64.b64encode(file.getvalue()).decode()}"
    return (
        f'<figure data-seconds="{audio.seconds:.3f}">'
        f'<svg viewBox="0 0 {_BARS} 50" preserveAspectRatio="none" aria-hidden="true">'
        f'<rect width="0" height="50"/><path d="{bars}"/></svg>'
        f'<audio controls preload="none" aria-label="{_text(label)}" src="{source}"></audio>'
        "</figure>"
    )


def _text(text: str) -> str:
    return html.escape(printable(text))


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
