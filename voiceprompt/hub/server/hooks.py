"""What the hub needs from `agents`, which stands above it and knows what their events mean."""

from collections.abc import Callable, Sequence
from typing import Protocol

from voiceprompt.hub.protocol import Message
from voiceprompt.hub.server.open_prompt import Caller
from voiceprompt.hub.server.prompts import OpenPrompts
from voiceprompt.hub.server.submissions import Submission
from voiceprompt.hub.store.prompts import Store
from voiceprompt.screen.protocol import SessionGrant


class Hooks(Protocol):
    async def handle(
        self, caller: Caller, submission: Submission, seconds: float | None
    ) -> Message | None:
        """The submission's request is an event. Returns the person's decision, if there is one."""

    def grants(self) -> Sequence[SessionGrant]: ...

    def revoke(self, grant_id: str | None) -> list[str]:
        """Ends one grant, or all of them, and returns their ids."""


# The last argument is called whenever the grants change.
MakeHooks = Callable[[OpenPrompts, Store, Callable[[], None]], Hooks]
