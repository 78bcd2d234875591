"""One question at a time in a room, whichever process asks it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import filelock

from voiceprompt.base import places
from voiceprompt.base.errors import Unavailable


@asynccontextmanager
async def sole_speaker() -> AsyncIterator[None]:
    """Two open microphones would both hear a yes that was meant for one of them."""
    file = places.home() / "microphone.lock"
    # With no executor, a task that is cancelled can't leave a thread behind to take the lock.
    lock = filelock.AsyncFileLock(file, mode=0o600, run_in_executor=False)
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        await lock.acquire()
    except OSError as error:
        fix = "Set VOICEPROMPT_HOME to another folder."
        raise Unavailable(f"Can't write {file}: {error.strerror}. {fix}") from None
    try:
        yield
    finally:
        await lock.release()
