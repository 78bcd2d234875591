"""The real coding agents, in a terminal, against a scripted model and with no network."""
