"""The hub's own process: it takes prompts, queues them for the voice and serves the page."""
