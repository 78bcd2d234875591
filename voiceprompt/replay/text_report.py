"""Results in words, for a terminal, pytest and JUnit. The HTML report shows the same rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from voiceprompt.replay.conversation import Conversation, Exchange
from voiceprompt.replay.runner import ScenarioResult, unreached_rules
from voiceprompt.replay.sweep import Variation
from voiceprompt.replay.values import shown

Row = tuple[str, str]

_LABEL_WIDTH = len("understood") + 2


def describe(result: ScenarioResult) -> str:
    """The conversation turn by turn, and then what is wrong with it."""
    log = result.conversation
    if log is None:
        return "\n".join(result.problems)
    lines = [result.description] if result.description else []
    lines += _block("start", start_rows(result, log))
    for exchange in log.exchanges:
        lines += _block(heading_of(exchange), exchange_rows(exchange))
    lines += _block(f"end, at {log.seconds:.1f} s", end_rows(log))
    lines += [f"FAIL {problem}" for problem in result.problems]
    return "\n".join(lines)


def heading_of(exchange: Exchange) -> str:
    field = f", asking {exchange.field_id}" if exchange.field_id else ""
    return f"{exchange.title}, at {exchange.at_seconds:.1f} s{field}"


def start_rows(result: ScenarioResult, log: Conversation) -> Iterator[Row]:
    yield "policy", result.policy_name or "the scenario's own settings"
    if any(0 < each.confidence < 1 for each in log.exchanges):
        yield (
            "needs",
            ", ".join(f"{key} {_percent(value)}" for key, value in result.thresholds.items()),
        )
    for name, route in log.routes.items():
        yield "question", f"{name}: {log.labels[name]}"
        yield "route", f"{name}: {route.channel}, by {route.rule}. {route.reason}"


def exchange_rows(exchange: Exchange) -> Iterator[Row]:
    if exchange.said:
        yield "said", exchange.said
    yield "person", exchange.act
    if meant := exchange.meant:
        if meant.heard:
            rival = f" (or {shown(meant.runner_up)})" if meant.runner_up else ""
            yield "heard", f"{shown(meant.heard)}, {_percent(exchange.confidence)} sure{rival}"
        value = f" {shown(meant.answer.plain)}" if meant.answer else ""
        yield "understood", f"{meant.outcome}{value}{', risky' if meant.risky else ''}"
    if exchange.refusal:
        yield "refused", exchange.refusal
    if exchange.expected:
        yield "expected", exchange.expected + ("  <-- differs" if exchange.failures else "")


def end_rows(log: Conversation) -> Iterator[Row]:
    if log.last_words:
        yield "said", log.last_words
    yield "status", f"{log.status}. {log.ending}" if log.ending else log.status
    if (response := log.response) is not None and response.answers and response.channels:
        for name, answer in response.answers.items():
            yield "answer", f"{name} = {shown(answer.plain)}, by {response.channels[name]}"


def mark_of(variation: Variation) -> str:
    return "WRONG" if variation.wrong else "breaks" if variation.broke else "ok"


def describe_sweep(variations: Sequence[Variation]) -> str:
    lines = []
    for kind, group in groupby(variations, key=lambda variation: variation.kind):
        levels = list(group)
        cells = (f"{each.level} {mark_of(each)}".ljust(14) for each in levels)
        lines.append(f"{kind:<9}{' '.join(cells)}".rstrip())
        lines += [f"{'':<9}  {each.level}: {each.broke}" for each in levels if each.broke]
    return "\n".join(lines)


def coverage_lines(results: Sequence[ScenarioResult]) -> Iterator[str]:
    for policy, names in unreached_rules(results).items():
        reach = f"no scenario reached {', '.join(names)}" if names else "every rule was reached"
        yield f"Policy {policy}: {reach}."


def tally(results: Sequence[ScenarioResult]) -> str:
    counts = Counter(result.verdict for result in results)
    words = {"unavailable": "could not run"}
    return ", ".join(
        f"{counts[verdict]:,} {words.get(verdict, verdict)}"
        for verdict in ("failed", "invalid", "unavailable", "passed")
        if counts[verdict]
    )


def _percent(confidence: float) -> str:
    """Rounded down, so that a reply just under a threshold never seems to meet it."""
    return f"{int(confidence * 1000 + 1e-6) / 10:g}%"


def _block(heading: str, rows: Iterator[Row]) -> list[str]:
    return [
        heading,
        *(f"  {label:<{_LABEL_WIDTH}}{' '.join(text.splitlines())}" for label, text in rows),
    ]
