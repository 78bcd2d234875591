"""Runs one prompt: performs the dialogue's actions and feeds it events."""

from voiceprompt.orchestrator.run import Run, Save

__all__ = ["Run", "Save"]
