"""The MCP server: a thin client of the hub that can ask and collect, and never answer."""
