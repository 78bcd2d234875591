"""Coding agents: one module for each, and the MCP server, hooks and set-up that they share."""

import importlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from voiceprompt.base import places

if TYPE_CHECKING:
    from voiceprompt.agents.setup.target import Target

AGENT_NAMES = ("claude-code", "codex", "opencode", "copilot")
SERVER_NAME = "voiceprompt"
WAIT_TOOL_NAME = "WaitForUserInput"

HOUR = 3600
MARGIN_SECONDS = 60  # an agent waits so much longer than we do

# A hook that is started with no shell can't be given variables, so it takes these as options.
FOLDER_OPTIONS = {"VOICEPROMPT_HOME": "--home", "VOICEPROMPT_CACHE": "--cache"}


class AgentModule(Protocol):
    def target(self) -> "Target": ...


def agent_named(name: str) -> AgentModule:
    return cast(AgentModule, importlib.import_module(f"{__name__}.{name.replace('-', '_')}"))


def settings_folder(variable: str, usual: str) -> Path:
    return places.expanded(os.environ.get(variable) or usual).absolute()
