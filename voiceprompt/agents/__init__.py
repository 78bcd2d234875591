"""The doors for coding agents: the MCP server, the permission hooks, and their set-up."""

SERVER_NAME = "voiceprompt"
WAIT_TOOL_NAME = "WaitForUserInput"

# A hook that is started with no shell can't be given variables, so it takes these as options.
FOLDER_OPTIONS = {"VOICEPROMPT_HOME": "--home", "VOICEPROMPT_CACHE": "--cache"}
