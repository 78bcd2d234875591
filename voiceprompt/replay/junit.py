"""Results as JUnit XML, which CI services show."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from voiceprompt.base.terminal import printable
from voiceprompt.replay.runner import ScenarioResult
from voiceprompt.replay.text_report import describe, describe_sweep

_TAGS = {"failed": "failure", "invalid": "error", "unavailable": "error"}


def junit_xml(results: Sequence[ScenarioResult]) -> str:
    counts = Counter(_TAGS.get(result.verdict) for result in results)
    totals = {
        "name": "voiceprompt",
        "tests": str(len(results)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "time": f"{sum(result.compute_seconds for result in results):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped="0")
    for result in results:
        name, seconds = _legal(result.name), f"{result.compute_seconds:.3f}"
        case = SubElement(suite, "testcase", classname="replay", name=name, file=name, time=seconds)
        if tag := _TAGS.get(result.verdict):
            fault = SubElement(case, tag, type=result.verdict, message=_legal(result.problems[0]))
            fault.text = _legal(describe(result))
        if result.variations:
            SubElement(case, "system-out").text = _legal(describe_sweep(result.variations))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _legal(text: str) -> str:
    """XML has no way to hold control characters or these two."""
    return printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
