"""Starts a worker, and exchanges messages with it without blocking the event loop."""

import asyncio
import contextlib
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any, Self

from voiceprompt.base import system
from voiceprompt.base.errors import Unavailable
from voiceprompt.voice.workers import Header, encode

# -P keeps the working folder, which may be anyone's project, off the worker's import path.
_START = (
    "import runpy, sys; sys.path.append(sys.argv[1]); runpy.run_module(sys.argv[2], {}, '__main__')"
)
_PACKAGE_PARENT = Path(__file__).parents[3]

WorkerMessage = tuple[Header, bytes]


class Worker:
    """Plain pipes and threads, since not every event loop can run a subprocess."""

    def __init__(self, process: subprocess.Popen[bytes], stopped_message: str) -> None:
        self.pid = process.pid
        self._process = process
        self._stopped_message = stopped_message
        self._loop = asyncio.get_running_loop()
        self._messages: asyncio.Queue[WorkerMessage | None] = asyncio.Queue()
        self._writer = ThreadPoolExecutor(1, "voiceprompt-worker")
        self._killed = False
        threading.Thread(target=self._read, args=[process.stdout], daemon=True).start()

    @classmethod
    def start(cls, module: str, *, stopped_message: str) -> Self:
        try:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(_PACKAGE_PARENT), module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=system.NO_WINDOW,
            )
        except OSError as error:
            raise Unavailable(f"A process for sound can't be started: {error.strerror}.") from None
        return cls(process, stopped_message)

    @property
    def alive(self) -> bool:
        return not self._killed and self._process.poll() is None

    @property
    def has_message(self) -> bool:
        return not self._messages.empty()

    def send(self, kind: str, payload: bytes = b"", **details: Any) -> None:
        if not self._killed:
            self._writer.submit(self._write, encode({"kind": kind, **details}, payload))

    async def receive(self, seconds: float) -> WorkerMessage:
        """Raises TimeoutError if the worker is silent, and Unavailable if it has ended."""
        try:
            async with asyncio.timeout(seconds):
                message = await self._messages.get()
        except TimeoutError:
            if not self.has_message:
                raise
            message = self._messages.get_nowait()  # it was the loop that was late
        if message is None:
            self._messages.put_nowait(None)
            raise Unavailable(self._stopped_message)
        return message

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            self._process.kill()
            self._writer.submit(self._release)
            self._writer.shutdown(wait=False)

    async def stop(self) -> None:
        self.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(self._process.wait, 5)

    def _write(self, data: bytes) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):  # the reader reports the worker's end
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _release(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(RuntimeError):  # the loop has closed
            for line in pipe:
                try:
                    header = json.loads(line)
                    size = header["bytes"]
                except (ValueError, TypeError, KeyError):
                    continue  # printed while the interpreter started
                if len(payload := pipe.read(size)) == size:
                    self._loop.call_soon_threadsafe(self._messages.put_nowait, (header, payload))
            self._loop.call_soon_threadsafe(self._messages.put_nowait, None)
        self._process.wait()
