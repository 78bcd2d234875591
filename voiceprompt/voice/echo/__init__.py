"""Keeps our own sound, coming back through the microphone, from being a reply."""
