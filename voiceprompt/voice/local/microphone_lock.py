"""One question at a time in a room, whichever process asks it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import filelock

from voiceprompt.base import places
from voiceprompt.base.errors import Unavailable

_POLL_SECONDS = 0.05


@asynccontextmanager
async def sole_speaker() -> AsyncIterator[None]:
    """Two open microphones would both hear a yes that was meant for one of them."""
    lock = filelock.FileLock(places.home() / "microphone.lock", mode=0o600)
    while not _acquired(lock):
        await asyncio.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


def _acquired(lock: filelock.BaseFileLock) -> bool:
    try:
        places.home().mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return False
    except OSError as error:
        fix = "Set VOICEPROMPT_HOME to another folder."
        raise Unavailable(f"Can't write {lock.lock_file}: {error.strerror}. {fix}") from None
    return True
