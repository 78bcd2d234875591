"""The hub's process. Only `client.launch` starts it, and reads what it prints before it listens."""

import asyncio
import faulthandler
import json
import logging
import os
import sys
from contextlib import suppress

from voiceprompt.base.errors import VoicepromptError
from voiceprompt.hub import environment, paths, protocol
from voiceprompt.hub.client import launch

LOCK_SECONDS = 1
MAX_LOG_BYTES = 1024 * 1024


def main() -> None:
    try:
        with launch.lock(paths.HUB_LOCK, LOCK_SECONDS):
            paths.remove_address()
            environment.fill_in()
            logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
            logging.getLogger("voiceprompt").setLevel(logging.INFO)
            from voiceprompt.agents.hooks.server import HookServer
            from voiceprompt.hub.server.main import serve

            # Not `asyncio.run`, which would wait for any engine that is stuck in a thread.
            asyncio.new_event_loop().run_until_complete(serve(_leave_the_launcher, HookServer))
            paths.remove_address(only_of=os.getpid())
            os._exit(0)  # with the lock, so that a free lock means that the process is gone
    except TimeoutError:
        pass  # another hub was first
    except VoicepromptError as error:
        _report({"error": protocol.describe(error)})


def _report(outcome: protocol.Message) -> None:
    with suppress(OSError):  # the launcher may have gone
        os.write(sys.stdout.fileno(), f"\n{json.dumps(outcome)}\n".encode())


def _leave_the_launcher() -> None:
    """Tells it that we listen. From here on, all output goes to the log."""
    _report({"result": None})
    log = paths.path(paths.LOG)
    try:
        if log.exists() and log.stat().st_size > MAX_LOG_BYTES:
            log.replace(log.with_suffix(".old"))
        target = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    except OSError:
        target = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(target, stream.fileno())
    os.close(target)
    logging.raiseExceptions = False  # the disk may be full
    faulthandler.enable()


if __name__ == "__main__":
    main()
