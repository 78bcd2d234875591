"""How long a hook holds its agent up."""

import time

from voiceprompt.agents import HOOK_SECONDS
from voiceprompt.dialogue.reasons import GAVE_UP, ReasonCode
from voiceprompt.hub.server.open_prompt import OpenPrompt

_LIMIT_SECONDS = HOOK_SECONDS - 30
# For each field, and then for the end of a turn, where someone may be waiting to type.
_IN_THE_QUEUE, _RESULT_IN_THE_QUEUE = 60, 20
_ON_SCREEN, _RESULT_ON_SCREEN = 30, 10


async def keep_waits_short(open_prompt: OpenPrompt) -> None:
    """Returns once the prompt has ended. Each change of where it stands sets a new deadline."""
    limit, allowed = time.monotonic() + _LIMIT_SECONDS, None
    while open_prompt.is_open:
        if (seconds := _seconds_allowed(open_prompt)) != allowed:
            allowed, left = seconds, max(0.0, limit - time.monotonic())
            open_prompt.set_deadline(min(seconds, left), max(0.0, left - seconds) if seconds else 0)
        await open_prompt.changed()


def leave_after(open_prompt: OpenPrompt, seconds: float) -> None:
    """The user's own `--timeout`."""
    open_prompt.set_deadline(seconds, max(0.0, _LIMIT_SECONDS - seconds))


def _seconds_allowed(open_prompt: OpenPrompt) -> float:
    codes = {reason.code for reason in open_prompt.reasons_for_screen()}
    fields = len(open_prompt.prompt.fields)
    if open_prompt.view().asking:
        return _LIMIT_SECONDS  # the dialogue ends by itself, and soonest in silence
    if not GAVE_UP.isdisjoint(codes):
        return 0
    if open_prompt.run.view().asking:
        return _RESULT_IN_THE_QUEUE if open_prompt.is_optional else _IN_THE_QUEUE * fields
    is_unasked_for = open_prompt.is_optional and ReasonCode.ASKED_TO_SEE not in codes
    return _RESULT_ON_SCREEN if is_unasked_for else _ON_SCREEN * fields
