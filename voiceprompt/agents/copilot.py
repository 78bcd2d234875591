"""Copilot CLI."""

from voiceprompt.agents import MARGIN_SECONDS, SERVER_NAME, settings_folder
from voiceprompt.agents.setup.entries import Server
from voiceprompt.agents.setup.target import Target
from voiceprompt.hub import environment


def target() -> Target:
    # Some releases ignore a server's timeout, so the wait stays under their own minute.
    wait = 50
    server = Server(
        settings_folder("COPILOT_HOME", "~/.copilot") / "mcp-config.json",
        ("mcpServers", SERVER_NAME),
        wait,
        environment=environment.ours(),
        defaults={"type": "local", "tools": ["*"], "timeout": (wait + MARGIN_SECONDS) * 1000},
    )
    return Target(server, next_step="Restart Copilot CLI.")
