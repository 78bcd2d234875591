"""Labelled replies, as `voiceprompt evaluate` reads them, in a part to fit and one to measure."""

import json
import zlib
from pathlib import Path

from voiceprompt.evaluation.cases import LabelledReply, read_cases


def is_held_out(source: str) -> bool:
    """A third, with all the turns of one dialogue on the same side."""
    dialogue = source.rpartition(":")[0] if source.startswith("sgd") else source
    return zlib.crc32(dialogue.encode()) % 3 == 0


def cases_in(folder: Path, pattern: str, *, held_out: bool) -> dict[str, list[LabelledReply]]:
    files = {}
    for path in sorted(folder.glob(f"{pattern}.jsonl")):
        lines = path.read_text("utf-8").split("\n")
        files[path.stem] = [
            case
            for case in read_cases(path)
            if is_held_out(json.loads(lines[case.line - 1])["source"]) == held_out
        ]
    if not files:
        raise SystemExit(f"{folder} has no {pattern}.jsonl.")
    return files
