"""Why the voice gave up on a field. Hooks read these too, so this module imports nothing."""

NO_REPLY = "No reply was heard."
NOT_UNDERSTOOD = "The reply was not understood."
TOO_MANY_TURNS = "The conversation went on without an answer."

GAVE_UP = frozenset({NO_REPLY, NOT_UNDERSTOOD, TOO_MANY_TURNS})
