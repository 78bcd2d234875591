"""A LiveKit agent whose model can call PromptForUserInput. Start it in your own AgentSession."""

from livekit.agents import Agent

from voiceprompt.integrations.livekit import prompt_tool


def build_agent(**options):
    return Agent(
        instructions="You ship releases. Ask with PromptForUserInput before you act.",
        tools=[prompt_tool(**options)],
    )
