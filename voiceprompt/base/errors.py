"""The errors that reach a user. Each message names the cause and the fix."""

from collections.abc import Sequence


class VoicepromptError(Exception):
    """The base of every error that voiceprompt raises on purpose."""


class BadInput(VoicepromptError, ValueError):
    """A request, a file or an argument is wrong. `problems` has one line for each fault."""

    def __init__(self, message: str, problems: Sequence[str] = ()) -> None:
        super().__init__("\n  ".join([message, *problems]))
        self.problems = tuple(problems)


class Unavailable(VoicepromptError):
    """This machine lacks something that is needed: a device, a model, a library, disk space."""


class Refused(VoicepromptError):
    """An act on a prompt was not taken, and the prompt is as it was."""
