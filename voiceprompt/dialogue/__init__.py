"""The conversation about one prompt. Events go in and actions come out; it does no I/O."""
