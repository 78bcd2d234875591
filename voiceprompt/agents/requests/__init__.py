"""What an agent's tool call would do, and how risky that is."""
