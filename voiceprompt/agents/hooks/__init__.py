"""Turns an agent's permission request into a prompt, and the response into its decision.

A hook starts afresh for every request, so nothing here imports pydantic or the MCP SDK.
"""
