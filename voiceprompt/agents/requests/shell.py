"""Decides whether a shell command is plain enough for a single yes.

Only a small part of the shell's grammar is understood: words, quotes and the operators between
commands. A command with anything more is risky, so no disagreement with a real shell over how
to parse the rest can make it look harmless.
"""

import os
import re
import shlex
from pathlib import Path

from voiceprompt.agents.requests.paths import is_sensitive
from voiceprompt.agents.requests.programs import FORMS, RUNNERS, WORRYING_WORDS, Usage

_MAX_CHARS = 2_000
_MAX_FOLDERS = 16
_QUOTED = r"""'[^']*'|"[^"$`\\!]*\""""
_COMMAND = re.compile(rf"((?:[\w .,:/=@%+~^*?-]|{_QUOTED})+)(&&|\|\||[;|]|\Z)")
_RUNNER = re.compile(rf"(?:{RUNNERS}) ")
_LONGEST_OPENING = max(len(opening.split()) for opening in FORMS)
_OUTSIDE = re.compile(r"(?:^|[=,]|^-\w)(?:[/~]|[A-Za-z]:/)|(?<!\.)\.\.(?!\.)")
_UNKNOWN_PLACE = re.compile(r"^[~-]|[*?]")
_WORRYING = re.compile(rf"\b(?:{WORRYING_WORDS})(?:s|db|all)?\b")


def is_plain(command: str, *, folder: Path, project: Path) -> bool:
    """`folder` is where it starts. Once it has left `project`, it may only read."""
    command = command.strip(" \n")
    if not (0 < len(command) <= _MAX_CHARS and command.isascii() and command.isprintable()):
        return False
    at, operator = 0, ""
    here, visited = {folder}, {folder}  # where a step may run, and where any has
    while at < len(command):
        found = _COMMAND.match(command, at)
        has_left = any(place != folder and not place.is_relative_to(project) for place in here)
        if not found or not _is_plain_step(found[1], reads_only=operator == "|" or has_left):
            return False
        if "cd" in (words := shlex.split(found[1])):
            here = {_after_cd(place, words[words.index("cd") + 1 :]) for place in here}
            visited |= here
        at, operator = found.end(), found[2]
        if operator != "&&":
            here = set(visited)  # it goes on whether or not a `cd` worked
        if len(visited) > _MAX_FOLDERS:
            return False
    return operator in ("", ";")


def sounds_worrying(text: str) -> bool:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)
    return bool(_WORRYING.search(parted.lower()))


def _after_cd(folder: Path, arguments: list[str]) -> Path:
    if len(arguments) != 1 or _UNKNOWN_PLACE.search(arguments[0]):
        return Path(folder.anchor)
    return Path(os.path.realpath(folder / arguments[0]))


def _is_plain_step(step: str, *, reads_only: bool) -> bool:
    step = step.strip()
    while runner := _RUNNER.match(step):
        step = step[runner.end() :].lstrip()
    words = shlex.split(step)
    if words[1:] == ["--version"] and any(name.split()[0] == words[0] for name in FORMS):
        return True
    for length in range(min(len(words), _LONGEST_OPENING), 0, -1):
        if form := FORMS.get(shlex.join(words[:length])):
            # The shell may expand an unquoted wildcard into any option at all.
            expands = re.search(r"(?:^| )(?:-\S*)?[*?]", re.sub(_QUOTED, "", step))
            if (reads_only and not form.reads) or (expands and (form.only or form.never)):
                return False
            return _fits(form, words[length:], is_message=words[:2] == ["git", "commit"])
    return False


def _fits(form: Usage, arguments: list[str], *, is_message: bool) -> bool:
    if form.most is not None and len(arguments) > form.most:
        return False
    if form.needs and not (arguments and re.fullmatch(form.needs, arguments[0])):
        return False
    for argument in arguments:
        if form.only and not re.fullmatch(form.only, argument):
            return False
        if (form.never and re.fullmatch(form.never, argument)) or is_sensitive(argument):
            return False
        if not (form.reads or is_message) and (
            _OUTSIDE.search(argument) or (argument != "--release" and sounds_worrying(argument))
        ):
            return False
    return True
