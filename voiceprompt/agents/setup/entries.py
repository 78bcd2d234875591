"""The things that we put into an agent's settings. Each can add, find and remove itself."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from voiceprompt.agents.setup import command_line
from voiceprompt.agents.setup.files import SettingsFile
from voiceprompt.agents.setup.jsonc import Keys
from voiceprompt.base.errors import BadInput

# The hook gives up long before this. The margin is for a --timeout that the user adds.
_HOOK_TIMEOUT_SECONDS = 600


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
        command = [*command_line.program(), "serve", *options]
        entry: dict[str, Any] = {"command": command}
        if not self.command_is_list:
            entry = {"command": command[0], "args": command[1:]}
        entry |= {key: value for key, value in self.defaults.items() if key not in old}
        if self.passed_variables:
            passed = file.get((*self.keys, "env_vars"), list) or []
            entry["env_vars"] = passed + [n for n in self.passed_variables if n not in passed]
        if environment := {**self.environment, **command_line.own_folders()}:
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
    takes_args: bool = False  # the agent can start it with no shell

    def add(self, file: SettingsFile) -> None:
        if found := self._find(file):
            file.set(found[0], self._start(found[1].options))
        else:
            hook = {"type": "command", **self._start(""), "timeout": _HOOK_TIMEOUT_SECONDS}
            file.append(("hooks", self.event), {"matcher": self.matcher, "hooks": [hook]})

    def remove(self, file: SettingsFile) -> None:
        while found := self._find(file):
            keys = found[0]
            is_alone = len(file.get(keys[:-1])) == 1
            file.remove(keys[:-2] if is_alone else keys)

    def is_in(self, file: SettingsFile) -> bool:
        return self._find(file) is not None

    def program_in(self, file: SettingsFile) -> str | None:
        return found[1].program if (found := self._find(file)) else None

    def _start(self, options: str | list[str]) -> dict[str, Any]:
        is_windows = sys.platform == "win32"
        if isinstance(options, str) and not (is_windows and self.takes_args):
            line = command_line.for_powershell if is_windows else command_line.for_posix_shell
            return {"command": line(self.agent) + options}
        command, *args = command_line.for_no_shell(self.agent)
        own = shlex.split(options) if isinstance(options, str) else options
        return {"command": command, "args": args + own}

    def _find(self, file: SettingsFile) -> tuple[Keys, command_line.HookCommand] | None:
        for group in range(len(file.get(("hooks", self.event), list) or ())):
            hooks: Keys = ("hooks", self.event, group, "hooks")
            for index in range(len(file.get(hooks, list) or ())):
                if found := command_line.read(file.get((*hooks, index), dict) or {}, self.agent):
                    return (*hooks, index), found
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
