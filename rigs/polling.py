"""Waiting for something that another thread, task or process brings about."""

import asyncio
import time
from contextlib import suppress

import psutil

PATIENCE_SECONDS = 60
_LOOK_SECONDS = 0.01


def until(condition, what="the condition", *, seconds=PATIENCE_SECONDS):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        time.sleep(_pause(deadline, what))
    return found


async def until_async(condition, what="the condition", *, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        await asyncio.sleep(_pause(deadline, what))
    return found


def _pause(deadline, what):
    if time.monotonic() > deadline:
        raise TimeoutError(f"gave up waiting for {what}")
    return _LOOK_SECONDS


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True
