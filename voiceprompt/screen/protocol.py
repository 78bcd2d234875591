"""What the orchestrator needs from a screen, and what a screen gets from it."""

from typing import Protocol

from voiceprompt.dialogue.events import ScreenEvent
from voiceprompt.dialogue.view import View
from voiceprompt.prompt.request import Prompt


class Form(Protocol):
    """One prompt, as a screen sees it. Use it from the event loop's thread."""

    @property
    def prompt_id(self) -> str: ...

    @property
    def project(self) -> str | None: ...

    @property
    def prompt(self) -> Prompt: ...

    def view(self) -> View: ...

    def act(self, event: ScreenEvent) -> None:
        """Returns once the act is taken and stored.

        Raises Refused (stale, incomplete or settled) or Unavailable (it could not be stored).
        """


class Screen(Protocol):
    def update(self, form: Form) -> None:
        """The form is new, or its view has changed. The last call has a settled status."""

    async def show(self, form: Form) -> None:
        """The form needs the person's eyes: bring it up, unless it is in sight already."""
