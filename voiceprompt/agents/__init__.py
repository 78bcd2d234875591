"""The doors for coding agents: the MCP server, the permission hooks, and their set-up."""

SERVER_NAME = "voiceprompt"
WAIT_TOOL_NAME = "WaitForUserInput"
