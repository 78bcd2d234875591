"""What the adapters share: a model's function call in, its result out."""

from collections.abc import Callable, Mapping
from typing import Any

from voiceprompt.api import ask_async, check_subscriber
from voiceprompt.base.errors import BadInput, Unavailable
from voiceprompt.dialogue.actions import Report
from voiceprompt.prompt.tool import TOOL_DESCRIPTION, result_of
from voiceprompt.routing.loading import PolicyLike, load_policy
from voiceprompt.screen.protocol import Screen
from voiceprompt.voice.protocol import Voice

_NO_SCREEN = (
    " This user has no screen, so everything must be easy to say and hear: give few options, "
    "short drafts, and no code, paths or URLs."
)


class Calls:
    def __init__(
        self,
        policy: PolicyLike,
        screen: Screen | None,
        timeout_seconds: float | None,
        on_event: Callable[[Report], None] | None,
    ) -> None:
        # Bad options are the host's to hear of, not the model's.
        check_subscriber(on_event)
        self._policy = load_policy(policy)
        self._screen, self._timeout_seconds, self._on_event = screen, timeout_seconds, on_event
        self.description = TOOL_DESCRIPTION + (_NO_SCREEN if screen is None else "")

    async def answer(self, arguments: Mapping[str, Any], voice: Voice) -> dict[str, Any]:
        """The response, or an error that the model can act on."""
        try:
            response = await ask_async(
                arguments,
                policy=self._policy,
                voice=voice,
                screen=self._screen,
                timeout_seconds=self._timeout_seconds,
                on_event=self._on_event,
            )
        except (BadInput, Unavailable) as error:
            return {"error": str(error), "message": "Nothing was asked. This is not consent."}
        return result_of(response.to_dict())
