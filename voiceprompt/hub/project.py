"""Which project a prompt comes from."""

import os
from pathlib import Path, PureWindowsPath

_ROOT_MARKS = (".git", ".hg", ".jj")
_LONGEST_NAME = 60


def project_of(folder: str | Path = ".") -> str:
    """The root of the repository that holds `folder`, or else the folder itself.

    It is a whole path, so that two projects of one name never share their drafts.
    """
    try:
        start = Path(folder).resolve()
    except (OSError, ValueError, RuntimeError):  # a deleted working folder, or no path at all
        return "" if str(folder) == "." else str(folder)
    user_home = os.path.expanduser("~")  # noqa: PTH111 - Path.home() can raise
    for place in (start, *start.parents):
        if str(place) == user_home:
            break  # a repository of dotfiles is not every folder's project
        if any(os.path.lexists(place / mark) for mark in _ROOT_MARKS):
            return str(place)
    return str(start)


def name_of(project: str) -> str:
    """What is said and shown for a project. It may be empty."""
    return PureWindowsPath(project).name[:_LONGEST_NAME]  # splits at either kind of slash
