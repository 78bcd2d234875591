"""A working day with each real coding agent, and talk in the room after its result."""
