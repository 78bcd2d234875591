"""The errors that reach a user. Each message names the cause and the fix."""

from collections.abc import Sequence

MOST_PROBLEMS_SHOWN = 200


class VoicepromptError(Exception):
    """The base of every error that voiceprompt raises on purpose."""


class BadInput(VoicepromptError, ValueError):
    """A request, a file or an argument is wrong. `problems` has one line for each fault."""

    def __init__(self, message: str, problems: Sequence[str] = ()) -> None:
        lines = [message, *problems[:MOST_PROBLEMS_SHOWN]]
        if len(problems) > MOST_PROBLEMS_SHOWN:
            lines.append(f"and {len(problems) - MOST_PROBLEMS_SHOWN:,} more")
        super().__init__("\n  ".join(lines))
        self.problems = tuple(problems)


class Unavailable(VoicepromptError):
    """This machine lacks something that is needed: a device, a model, a library, disk space."""


class Refused(VoicepromptError):
    """An act on a prompt was not taken, and the prompt is as it was."""
