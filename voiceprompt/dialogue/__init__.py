"""The conversation about one prompt, with no I/O. `transitions.py` explains how it moves."""
