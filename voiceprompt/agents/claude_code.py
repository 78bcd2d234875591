"""Claude Code."""

from voiceprompt.agents import MARGIN_SECONDS, SERVER_NAME, WAIT_TOOL_NAME, settings_folder
from voiceprompt.agents.setup.entries import Entry, Hook, ListItem, Server
from voiceprompt.agents.setup.target import Target
from voiceprompt.prompt.tool import TOOL_NAME


def target() -> Target:
    settings = settings_folder("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json"
    # At two minutes Claude Code moves a call to the background, and works on without the answer.
    wait = 110
    server = Server(
        settings_folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json",
        ("mcpServers", SERVER_NAME),
        wait,
        defaults={"type": "stdio", "timeout": (wait + MARGIN_SECONDS) * 1000},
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
