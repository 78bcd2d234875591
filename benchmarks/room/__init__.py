"""The local voice on a real sound server whose speaker is looped into its microphone."""
