"""How agents' shell commands are asked: `python -m benchmarks.permissions`."""
