"""The things that we put into an agent's settings. Each can add, find and remove itself."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from voiceprompt.agents.setup.files import SettingsFile
from voiceprompt.agents.setup.jsonc import Keys
from voiceprompt.base import places
from voiceprompt.base.errors import BadInput

# The hook gives up long before this. The margin is for a --timeout that the user adds.
_HOOK_TIMEOUT_SECONDS = 600


def program() -> list[str]:
    """This installation by its absolute path, since an agent's PATH may not lead to it."""
    name = "voiceprompt.exe" if sys.platform == "win32" else "voiceprompt"
    script = Path(sysconfig.get_path("scripts"), name)
    # -P keeps the project that the agent works in from standing in for our modules.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "voiceprompt"]


def own_folders() -> dict[str, str]:
    """The variables without which the agent would look for another home or other models."""
    moved = {name: os.environ.get(name) for name in ("VOICEPROMPT_HOME", "VOICEPROMPT_CACHE")}
    return {name: str(places.expanded(path).absolute()) for name, path in moved.items() if path}


@dataclass(frozen=True)
class Server:
    path: Path
    keys: Keys
    wait_seconds: int
    environment_key: str = "env"
    environment: Mapping[str, str] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)  # the user's own values win
    passed_variables: Sequence[str] = ()
    command_is_list: bool = False

    def add(self, file: SettingsFile) -> None:
        old = file.get(self.keys, dict) or {}
        if "url" in old:
            raise BadInput(
                f"{self.path} already has a voiceprompt server, at a URL. "
                "Run `voiceprompt uninstall` first to replace it with a local one."
            )
        words = self._words(file)
        options = words[words.index("serve") + 1 :] if "serve" in words else []
        if not any(str(option).startswith("--timeout") for option in options):
            options += ["--timeout", str(self.wait_seconds)]
        command = [*program(), "serve", *options]
        entry: dict[str, Any] = {"command": command}
        if not self.command_is_list:
            entry = {"command": command[0], "args": command[1:]}
        entry |= {key: value for key, value in self.defaults.items() if key not in old}
        if self.passed_variables:
            passed = file.get((*self.keys, "env_vars"), list) or []
            entry["env_vars"] = passed + [n for n in self.passed_variables if n not in passed]
        if environment := {**self.environment, **own_folders()}:
            entry[self.environment_key] = environment
        file.set(self.keys, entry)

    def remove(self, file: SettingsFile) -> None:
        file.remove(self.keys)

    def is_in(self, file: SettingsFile) -> bool:
        return file.get(self.keys) is not None

    def program_in(self, file: SettingsFile) -> str | None:
        command = file.get((*self.keys, "command"))
        return None if not command else str(command[0] if isinstance(command, list) else command)

    def is_remote(self, file: SettingsFile) -> bool:
        return file.get((*self.keys, "url")) is not None

    def _words(self, file: SettingsFile) -> list[Any]:
        return list(
            file.get((*self.keys, "command" if self.command_is_list else "args"), list) or []
        )


@dataclass(frozen=True)
class Hook:
    path: Path
    agent: str
    event: str
    matcher: str

    def add(self, file: SettingsFile) -> None:
        found = self._find(file)
        if found is None:
            hook = {"type": "command", "command": self._command(), "timeout": _HOOK_TIMEOUT_SECONDS}
            file.append(("hooks", self.event), {"matcher": self.matcher, "hooks": [hook]})
        else:
            keys, options = found
            file.set((*keys, "command"), self._command() + options)

    def remove(self, file: SettingsFile) -> None:
        while found := self._find(file):
            keys = found[0]
            is_alone = len(file.get(keys[:-1])) == 1
            file.remove(keys[:-2] if is_alone else keys)

    def is_in(self, file: SettingsFile) -> bool:
        return self._find(file) is not None

    def program_in(self, file: SettingsFile) -> str | None:
        if (found := self._find(file)) is None:
            return None
        command = file.get((*found[0], "command")).removesuffix(found[1])
        return next(word for word in shlex.split(command) if not re.match(r"\w+=", word))

    def _command(self) -> str:
        if sys.platform == "win32":
            words = (Path(word).as_posix() for word in program())
            start = " ".join(f'"{word}"' if " " in word else word for word in words)
        else:
            variables = [f"{name}={shlex.quote(path)}" for name, path in own_folders().items()]
            start = " ".join([*variables, shlex.join(program())])
        return f"{start} hook {self.agent}"

    def _find(self, file: SettingsFile) -> tuple[Keys, str] | None:
        """Where our hook stands, and the options that the user gave it."""
        word = r"""(?:[^\s'";&|]|'[^']*'|"[^"]*")"""
        name = r"voiceprompt(?:\.exe)?"
        bare = rf"(?:{word}+ (?:-P )?-m |{word}*?[/\\])?{name}"
        quoted = rf"""{word}*?(?:'[^']*[/\\]{name}'|"[^"]*[/\\]{name}")"""
        ours = re.compile(rf"(?:\w+={word}* )*(?:{bare}|{quoted}) hook {self.agent}( .*|)")
        for group in range(len(file.get(("hooks", self.event), list) or ())):
            hooks: Keys = ("hooks", self.event, group, "hooks")
            for index in range(len(file.get(hooks, list) or ())):
                if found := ours.fullmatch(str(file.get((*hooks, index, "command")))):
                    return (*hooks, index), found[1]
        return None


@dataclass(frozen=True)
class ListItem:
    path: Path
    keys: Keys
    item: str

    def add(self, file: SettingsFile) -> None:
        if not self.is_in(file):
            file.append(self.keys, self.item)

    def remove(self, file: SettingsFile) -> None:
        while self.is_in(file):
            file.remove((*self.keys, file.get(self.keys).index(self.item)))

    def is_in(self, file: SettingsFile) -> bool:
        return self.item in (file.get(self.keys, list) or ())

    def program_in(self, file: SettingsFile) -> None:
        """It starts none."""


Entry = Server | Hook | ListItem
