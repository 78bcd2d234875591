"""Registers voiceprompt in the settings of coding agents, and takes it out again."""
