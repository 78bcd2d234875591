"""Which project a prompt comes from."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

_ROOT_MARKS = (".git", ".hg", ".jj")
_LONGEST_PART = 60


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


def names_of(projects: Iterable[str]) -> dict[str, str]:
    """Each one's name, which may be empty: as much of its path's end as tells it from the rest.

    Names must differ to the ear too. Of paths that sound the same, the later ones get a number.
    """
    parts = {project: _parts_of(project) for project in projects}
    sounds = {project: tuple(map(sound_of, own)) for project, own in parts.items()}
    endings = Counter(path[-n:] for path in set(sounds.values()) for n in range(1, len(path) + 1))
    names, seen = {}, Counter[tuple[str, ...]]()
    for project, sound in sounds.items():
        length = next((n for n in range(1, len(sound)) if endings[sound[-n:]] == 1), len(sound))
        seen[sound] += 1
        number = f" ({seen[sound]})" if sound and seen[sound] > 1 else ""
        names[project] = "/".join(parts[project][-length:]) + number
    return names


def sound_of(name: str) -> str:
    """Equal for names that differ only in letter case and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def _parts_of(project: str) -> list[str]:
    parts = PureWindowsPath(project).parts  # splits at either kind of slash
    return [name[:_LONGEST_PART] for part in parts if (name := part.strip("\\:"))]
