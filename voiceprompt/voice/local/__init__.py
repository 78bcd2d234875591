"""The voice of this machine's own microphone and speaker."""
