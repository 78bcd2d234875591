"""Where each coding agent keeps its user's settings, and what we need there."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from voiceprompt.agents import SERVER_NAME, WAIT_TOOL_NAME
from voiceprompt.agents.setup.entries import Entry, Hook, ListItem, Server
from voiceprompt.agents.setup.files import SettingsFile
from voiceprompt.base import places
from voiceprompt.hub import environment
from voiceprompt.prompt.tool import TOOL_NAME

_HOUR = 3600
_MARGIN_SECONDS = 60


@dataclass(frozen=True)
class Target:
    server: Server
    others: tuple[Entry, ...] = ()
    next_step: str = "Restart the agent."

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (self.server, *self.others)

    def read(self) -> dict[Path, SettingsFile]:
        return {path: SettingsFile(path) for path in dict.fromkeys(e.path for e in self.entries)}

    def changes(self, *, install: bool) -> list[SettingsFile]:
        """The files that would differ, none of them saved yet."""
        files = self.read()
        for entry in self.entries:
            (entry.add if install else entry.remove)(files[entry.path])
        return [file for file in files.values() if file.changed]


def _folder(variable: str, usual: str) -> Path:
    return places.expanded(os.environ.get(variable) or usual).absolute()


def _claude_code() -> Target:
    settings = _folder("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json"
    # At two minutes Claude Code moves a call to the background, and works on without the answer.
    wait = 110
    server = Server(
        _folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json",
        ("mcpServers", SERVER_NAME),
        wait,
        defaults={"type": "stdio", "timeout": (wait + _MARGIN_SECONDS) * 1000},
    )
    others: tuple[Entry, ...] = (
        Hook(settings, "claude-code", "PermissionRequest", "*", takes_args=True),
        Hook(settings, "claude-code", "PreToolUse", "AskUserQuestion", takes_args=True),
        *(
            ListItem(settings, ("permissions", "allow"), f"mcp__{SERVER_NAME}__{tool}")
            for tool in (TOOL_NAME, WAIT_TOOL_NAME)
        ),
    )
    return Target(server, others, "Restart Claude Code.")


def _codex() -> Target:
    folder = _folder("CODEX_HOME", "~/.codex")
    server = Server(
        folder / "config.toml",
        ("mcp_servers", SERVER_NAME),
        _HOUR,
        defaults={"startup_timeout_sec": 30, "tool_timeout_sec": _HOUR + _MARGIN_SECONDS},
        passed_variables=(*environment.VARIABLES, "VOICEPROMPT_HOME"),
    )
    hook = Hook(folder / "hooks.json", "codex", "PermissionRequest", "*")
    return Target(server, (hook,), "Restart Codex and trust the hook in /hooks, or it is skipped.")


def _opencode() -> Target:
    folder = _folder("XDG_CONFIG_HOME", "~/.config") / "opencode"
    with_comments = folder / "opencode.jsonc"
    server = Server(
        with_comments if with_comments.exists() else folder / "opencode.json",
        ("mcp", SERVER_NAME),
        _HOUR,
        environment_key="environment",
        defaults={"type": "local", "timeout": (_HOUR + _MARGIN_SECONDS) * 1000},
        command_is_list=True,
    )
    return Target(server, next_step="Restart OpenCode.")


def _copilot() -> Target:
    # Some releases ignore a server's timeout, so the wait stays under their own minute.
    wait = 50
    server = Server(
        _folder("COPILOT_HOME", "~/.copilot") / "mcp-config.json",
        ("mcpServers", SERVER_NAME),
        wait,
        environment=environment.ours(),
        defaults={"type": "local", "tools": ["*"], "timeout": (wait + _MARGIN_SECONDS) * 1000},
    )
    return Target(server, next_step="Restart Copilot CLI.")


TARGETS: dict[str, Callable[[], Target]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "opencode": _opencode,
    "copilot": _copilot,
}
