"""A shell command: its syntax, what is known of its programs, and the steps that follow."""
