"""What the orchestrator needs from a screen, and what a screen gets from it."""

from collections.abc import Sequence
from typing import Protocol

from voiceprompt.dialogue.events import ScreenEvent
from voiceprompt.dialogue.view import View
from voiceprompt.prompt.answers import Wire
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


class HistoryEntry(Wire):
    prompt_id: str
    project: str | None = None
    asked_at: int  # milliseconds since the epoch
    prompt: Prompt
    view: View
    collected: bool = False  # the caller has received the response


class Controls(Protocol):
    """What a long-lived host adds to the page. After any change, call `Inbox.refresh`."""

    @property
    def muted(self) -> bool: ...

    def set_muted(self, muted: bool) -> None: ...

    def history(self, limit: int) -> Sequence[HistoryEntry]:
        """The latest prompts, newest first."""

    def collected(self, prompt_id: str) -> bool:
        """Whether the caller has received the response."""
