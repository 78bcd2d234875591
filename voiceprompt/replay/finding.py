"""Turns files, folders and globs into a list of files."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from voiceprompt.base.errors import BadInput
from voiceprompt.base.textfile import read_text
from voiceprompt.replay import SUFFIX

_SCENARIO_TABLE = re.compile(r"^\s*(\[\[turns\]\]|\[expect[\].]|expect[. ]|turns\s*=)", re.M | re.I)


def expand(target: str, suffix: str) -> list[Path]:
    """A file stands for itself, whatever its name. A folder or a glob gives those with the suffix.

    Globs are expanded here because Windows shells don't, and most others know no `**`.
    """
    if os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return list(_search(Path(target), suffix))
    if os.path.lexists(target) or not set(target) & set("*?["):
        return [Path(target)]
    matches = map(Path, sorted(glob.glob(target, recursive=True)))  # noqa: PTH207
    return list(dict.fromkeys(path for match in matches for path in _search(match, suffix)))


def misnamed_scenarios(target: str) -> list[Path]:
    """Files that a search passes over for their name alone."""
    others = [
        path
        for path in expand(target, ".toml")
        if path != Path(target) and not path.name.lower().endswith(SUFFIX)
    ]
    return list(filter(_reads_like_a_scenario, others))


def _reads_like_a_scenario(path: Path) -> bool:
    try:
        return path.is_file() and bool(_SCENARIO_TABLE.search(read_text(path)))
    except BadInput:
        return False


def _search(start: Path, suffix: str) -> Iterator[Path]:
    if not start.is_dir():
        if start.name.lower().endswith(suffix):
            yield start
        return
    seen: set[str] = set()
    for folder, folders, files in os.walk(start, onerror=_refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(folder, name)))
        for name in sorted(files):
            if name.lower().endswith(suffix) and not name.startswith("."):
                yield Path(folder, name)


def _is_foreign(folder: Path) -> bool:
    """Hidden folders and installed packages hold other people's files, our own fixtures too."""
    if folder.name.startswith(".") or folder.name in ("node_modules", "site-packages"):
        return True
    return os.path.lexists(folder / "pyvenv.cfg")


def _refuse(error: OSError) -> None:
    raise BadInput(f"{error.filename} can't be searched: {error.strerror}. Check its permissions.")
