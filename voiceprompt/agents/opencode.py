"""OpenCode."""

from voiceprompt.agents import HOUR, MARGIN_SECONDS, SERVER_NAME, settings_folder
from voiceprompt.agents.setup.entries import Server
from voiceprompt.agents.setup.target import Target


def target() -> Target:
    folder = settings_folder("XDG_CONFIG_HOME", "~/.config") / "opencode"
    with_comments = folder / "opencode.jsonc"
    server = Server(
        with_comments if with_comments.exists() else folder / "opencode.json",
        ("mcp", SERVER_NAME),
        HOUR,
        environment_key="environment",
        defaults={"type": "local", "timeout": (HOUR + MARGIN_SECONDS) * 1000},
        command_is_list=True,
    )
    return Target(server, next_step="Restart OpenCode.")
