"""Coding agents: one module for each, and the MCP server, hooks and set-up that they share.

To add an agent, write a module that ends in an `AGENT`, and name it in `AGENT_NAMES`. A hook
starts afresh for every event, so such a module loads only the standard library until `target`.
"""

import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from voiceprompt.base import places

if TYPE_CHECKING:
    from voiceprompt.agents.hooks.events import Decision, HookEvent
    from voiceprompt.agents.setup.target import Target

AGENT_NAMES = ("claude-code", "codex", "opencode", "copilot")
SERVER_NAME = "voiceprompt"
WAIT_TOOL_NAME = "WaitForUserInput"

HOUR = 3600
MARGIN_SECONDS = 60  # an agent waits so much longer than we do
HOOK_SECONDS = 600  # how long an agent lets a hook hold it up
SIGNAL_SECONDS = 3  # the same, for a hook that only tells the hub of something

# A hook that is started with no shell can't be given variables, so it takes these as options.
FOLDER_OPTIONS = {"VOICEPROMPT_HOME": "--home", "VOICEPROMPT_CACHE": "--cache"}

Json = dict[str, Any]


class Agent(NamedTuple):
    title: str
    read: Callable[[Json], "HookEvent | None"]  # None for a payload that is not ours to act on
    reply: Callable[[Json, "Decision"], Json]  # to that payload
    target: Callable[[], "Target"]
    # Whether it has a rule of its own that is no wider than this `Scope`.
    has_rule_for: Callable[[Json], bool] = lambda scope: False
    # Gives a test, to be run now and then, of whether the person has turned to the keyboard.
    watch: Callable[[Json], Callable[[], bool]] = lambda payload: lambda: False
    # Whether the agent was told to get on without a person, so that asking would only stall it.
    is_unattended: Callable[[Json], bool] = lambda payload: False


def agent_named(name: str) -> Agent:
    agent: Agent = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").AGENT
    return agent


def settings_folder(variable: str, usual: str) -> Path:
    return places.expanded(os.environ.get(variable) or usual).absolute()
