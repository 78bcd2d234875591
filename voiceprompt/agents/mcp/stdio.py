"""Serves one agent on standard input and output."""

import sys

from mcp.server.stdio import stdio_server

from voiceprompt.agents.mcp.callers import OneCaller
from voiceprompt.agents.mcp.server import ServeOptions, build
from voiceprompt.hub.client.aio import AsyncHubClient


async def serve(options: ServeOptions, project: str) -> None:
    """Returns when standard input ends."""
    async with stdio_server() as (incoming, outgoing), AsyncHubClient.connect() as hub:
        sys.stdout = sys.stderr  # or text that a library has buffered reaches the client at exit
        server = build(OneCaller(hub), options, lambda _ctx: project)
        await server.run(incoming, outgoing, server.create_initialization_options())
