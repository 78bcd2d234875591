"""The policy, and the channel that it gives each field."""
