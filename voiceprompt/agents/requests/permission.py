"""The question that a request to use a tool becomes. It is built from what will run, and never
from the description that the model wrote for it."""

import json
import os
import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from voiceprompt.agents.requests import shell
from voiceprompt.agents.requests.paths import is_sensitive
from voiceprompt.agents.requests.spelling import MAX_SPOKEN_CHARS, show, spell
from voiceprompt.base import places
from voiceprompt.hub.project import project_of

Input = Mapping[str, Any]

_MAX_SPOKEN_FILES = 4
_MAX_SPOKEN_ARGUMENTS = 4
# What comes with a command without changing what it does.
_BESIDE_A_COMMAND = {"command", "description", "justification", "timeout", "run_in_background"}
_UNSANDBOXED = "dangerouslyDisableSandbox"
_NETWORK_ACCESS = re.compile(r"network-access (\S+)")  # how Codex describes such a request
_PATCH_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): *(.*)")
_PATCH_VERBS = {"Add File": "create", "Update File": "edit", "Delete File": "delete"}
_ACTS_AT_LARGE = re.compile(
    r"exec|eval|run|shell|bash|command|script|sql|query|send|post|push|merge|write|move|pay|apply"
)


class PermissionQuestion(NamedTuple):
    spoken: str | None  # None if it can't be said whole
    heading: str  # on the screen, above the exact text
    exact: str
    risky: bool
    warning: str | None = None  # what the text does not give away


class _Change(NamedTuple):
    verb: str
    path: str


def question_for(tool: str, given: Input, folder: Path) -> PermissionQuestion:
    """Input of a shape that the tool is not known to have is put to the person whole."""
    ask = _TOOLS.get(tool)
    question = ask(given, folder) if ask else None
    if question is None:
        question = _any_tool(tool, given)
        return question._replace(risky=question.risky or ask is not None)
    return question


def _command(given: Input, folder: Path) -> PermissionQuestion | None:
    command = given.get("command")
    if isinstance(command, list) and all(isinstance(word, str) for word in command):
        command = shlex.join(command)
    if not isinstance(command, str) or set(given) - _BESIDE_A_COMMAND - {_UNSANDBOXED}:
        return None
    root = Path(project_of(folder))
    notes = ["It would run outside the sandbox."] if given.get(_UNSANDBOXED) else []
    if host := _NETWORK_ACCESS.fullmatch(str(given.get("description"))):
        notes.append(f"It asks to reach {spell(host[1]) or show(host[1])} on the network.")
    risky = bool(notes) or not shell.is_plain(command, folder=folder, project=root)
    if risky and (here := _resolved(".", folder)) != root and here.is_relative_to(root):
        below = here.relative_to(root).as_posix()
        notes.append(f"It would run in the folder {spell(below, strictly=True) or show(below)}.")
    warning = " ".join(notes) or None
    said = spell(command.strip(" \n"), strictly=risky)
    lines = len(command.splitlines())
    heading = f"Run this command of {lines} lines?" if lines > 1 else "Run this command?"
    return PermissionQuestion(said and f"Run {said}?", heading, show(command), risky, warning)


def _file(verb: str, key: str) -> Callable[[Input, Path], PermissionQuestion | None]:
    def ask(given: Input, folder: Path) -> PermissionQuestion | None:
        path = given.get(key)
        return _files([_Change(verb, path)], folder) if path and isinstance(path, str) else None

    return ask


def _write(given: Input, folder: Path) -> PermissionQuestion | None:
    path = given.get("file_path")
    if not (path and isinstance(path, str)):
        return None
    verb = "create"
    if os.path.lexists(_resolved(path, folder)):
        verb = "rewrite" if str(given.get("content") or "").strip() else "erase"
    return _files([_Change(verb, path)], folder)


def _patch(given: Input, folder: Path) -> PermissionQuestion | None:
    patch = given.get("command")
    if not isinstance(patch, str):
        return None
    changes: list[_Change] = []
    # Codex trims a line before it looks for a header, so an indented one counts too.
    for header in filter(None, (_PATCH_HEADER.match(line.strip()) for line in patch.split("\n"))):
        kind, path = header.groups()
        if kind == "Move to" and changes:
            changes[-1] = changes[-1]._replace(verb="delete")
        verb = _PATCH_VERBS.get(kind, "create")
        exists = verb == "create" and os.path.lexists(_resolved(path, folder))
        changes.append(_Change("overwrite" if exists else verb, path))
    return _files(changes, folder) if changes else None


def _files(changes: list[_Change], folder: Path) -> PermissionQuestion:
    root = Path(project_of(folder))
    named, warnings = [], []
    for verb, given in dict.fromkeys(changes):
        path = _resolved(given, folder)
        inside = path.is_relative_to(root)
        name = (path.relative_to(root) if inside else path).as_posix()
        named.append(_Change(verb, name))
        # Both names count, since a link may lead to or from an agent's settings.
        written = os.path.relpath(folder / given, folder) if inside else given
        if is_sensitive(name) or is_sensitive(written):
            warnings.append("It touches settings or secrets.")
        elif not inside and verb != "read":
            warnings.append("It reaches outside the project.")
    risky = bool(warnings) or any(verb in ("delete", "erase", "overwrite") for verb, _ in named)
    warning = " ".join(dict.fromkeys(warnings)) or None
    said = [spell(name, strictly=True) for _, name in named]
    spoken = None
    if all(said) and len(named) <= _MAX_SPOKEN_FILES:
        steps = ", and ".join(f"{c.verb} {name}" for c, name in zip(named, said, strict=True))
        spoken = f"{steps[0].upper()}{steps[1:]}?"
    listed = "\n".join(f"{verb} {name}" for verb, name in named)
    return PermissionQuestion(spoken, "Allow this use of files?", show(listed), risky, warning)


def _resolved(path: str, folder: Path) -> Path:
    """Where the path really leads, through every link."""
    return Path(os.path.realpath(folder / places.expanded(path)))


def _fetch(given: Input, _folder: Path) -> PermissionQuestion | None:
    url = given.get("url")
    if not isinstance(url, str):
        return None
    said = spell(url.removeprefix("https://"), strictly=True)
    return PermissionQuestion(
        said and f"Fetch {said}?", "Fetch this address?", show(url), risky=False
    )


def _any_tool(tool: str, given: Input) -> PermissionQuestion:
    server, _, name = tool.removeprefix("mcp__").rpartition("__")
    values = {
        key: value if isinstance(value, str) else json.dumps(value) for key, value in given.items()
    }
    risky = (
        shell.sounds_worrying(" ".join([name, *values, *values.values()]))
        or any(map(is_sensitive, values.values()))
        or bool(_ACTS_AT_LARGE.search(name.lower()))
        or not {"command", "cmd", "script", "code", "sql"}.isdisjoint(given)
    )
    parts = [_name(name), *([_name(server)] if server else [])]
    arguments = [(_name(key), spell(value, strictly=risky)) for key, value in values.items()]
    is_short = (
        len(arguments) <= _MAX_SPOKEN_ARGUMENTS
        and sum(map(len, values.values())) <= MAX_SPOKEN_CHARS
    )
    spoken = None
    if is_short and all(parts) and all(map(all, arguments)):
        said = "".join(f", with {key}: {value}" for key, value in arguments)
        spoken = f"Use the tool {' of '.join(map(str, parts))}{said}?"
    whole = f"{tool}\n{json.dumps(given, indent=2, ensure_ascii=False)}"
    return PermissionQuestion(spoken, "Use this tool?", show(whole), risky)


def _name(identifier: str) -> str | None:
    return spell(re.sub("[_-]", " ", identifier))


_TOOLS: dict[str, Callable[[Input, Path], PermissionQuestion | None]] = {
    "Bash": _command,
    "PowerShell": _command,
    "Edit": _file("edit", "file_path"),
    "MultiEdit": _file("edit", "file_path"),
    "NotebookEdit": _file("edit", "notebook_path"),
    "Read": _file("read", "file_path"),
    "Write": _write,
    "apply_patch": _patch,
    "WebFetch": _fetch,
}
