"""What happens to a prompt because time has passed."""

import asyncio
import time
from collections.abc import Awaitable, Callable

HOLD_SECONDS = 30  # left after each sign of the person
MOST_REMINDERS = 3
_BACK_OFF = 3


class Deadline:
    """When a caller stops waiting. The person can put that off, up to the caller's limit."""

    def __init__(self, seconds: float, may_hold_seconds: float, on_due: Callable[[], None]) -> None:
        self._loop, self._on_due = asyncio.get_running_loop(), on_due
        self._timer = self._loop.call_later(seconds, on_due)
        self._latest = self._timer.when() + may_hold_seconds

    @property
    def at_ms(self) -> int:
        """By the wall clock, which unlike the timer goes on while the machine sleeps."""
        return round((time.time() + self._timer.when() - self._loop.time()) * 1000)

    def hold(self) -> None:
        if (when := min(self._loop.time() + HOLD_SECONDS, self._latest)) > self._timer.when():
            self._timer.cancel()
            self._timer = self._loop.call_at(when, self._on_due)

    def cancel(self) -> None:
        self._timer.cancel()


async def remind(first_seconds: float, mention: Callable[[], Awaitable[None]]) -> None:
    """Mentions something a few times, ever more seldom."""
    for count in range(MOST_REMINDERS if first_seconds else 0):
        await asyncio.sleep(first_seconds * _BACK_OFF**count)
        await mention()
