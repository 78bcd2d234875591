"""From an agent's event to the person's decision.

In the hook's process, an agent's module reads a payload as one of `events`. In the hub, `server`
has `prompts` make one prompt of it, and sends back a decision for that module to write out.
"""
