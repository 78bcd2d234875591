"""Codex."""

from voiceprompt.agents import HOUR, MARGIN_SECONDS, SERVER_NAME, settings_folder
from voiceprompt.agents.setup.entries import Hook, Server
from voiceprompt.agents.setup.target import Target
from voiceprompt.hub import environment


def target() -> Target:
    folder = settings_folder("CODEX_HOME", "~/.codex")
    server = Server(
        folder / "config.toml",
        ("mcp_servers", SERVER_NAME),
        HOUR,
        defaults={"startup_timeout_sec": 30, "tool_timeout_sec": HOUR + MARGIN_SECONDS},
        passed_variables=(*environment.VARIABLES, "VOICEPROMPT_HOME"),
    )
    hook = Hook(folder / "hooks.json", "codex", "PermissionRequest", "*")
    return Target(server, (hook,), "Restart Codex and trust the hook in /hooks, or it is skipped.")
