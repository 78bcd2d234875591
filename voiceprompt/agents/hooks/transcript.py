"""What Codex leaves out of a request, as far as its transcript tells. It only ever adds caution."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

_TAIL_BYTES = 4 * 1024 * 1024
_NAMES_A_FOLDER = re.compile(r"workdir|\bcd\s")


def patch_may_apply_elsewhere(transcript: Path | None) -> bool:
    """A patch that is given through the shell can have a folder, which the hook is not told."""
    for line in reversed(_tail(transcript).splitlines()):
        if b"*** Begin Patch" not in line:
            continue
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            call = json.loads(line)["payload"]
            if call["type"] in ("function_call", "custom_tool_call"):
                given = call.get("arguments") or call["input"]
                around = re.sub(r"(?s)\*\*\* Begin Patch.*?\*\*\* End Patch", "", given)
                return bool(_NAMES_A_FOLDER.search(around))
    return False


def _tail(path: Path | None) -> bytes:
    with suppress(OSError, ValueError):
        if path is not None and path.is_file():
            with path.open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                return file.read()
    return b""
