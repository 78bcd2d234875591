"""The worker's end of the pipes."""

import json
import os
import queue
import signal
import threading
from collections.abc import Iterator
from typing import Any

from voiceprompt.voice.workers import Header, encode


class Parent:
    """Make it before importing anything that prints. The process ends when its parent does."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
        self._received: queue.SimpleQueue[tuple[Header, bytes]] = queue.SimpleQueue()
        self._unsent: queue.SimpleQueue[tuple[Header, bytes]] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def __iter__(self) -> Iterator[tuple[Header, bytes]]:
        while True:
            yield self._received.get()

    def send(self, kind: str, payload: bytes = b"", **details: Any) -> None:
        """Only enqueues, so an audio callback may call it."""
        self._unsent.put(({"kind": kind, **details}, payload))

    def _read(self) -> None:
        try:
            for line in self._input:
                header = json.loads(line)
                self._received.put((header, self._input.read(header["bytes"])))
        finally:
            os._exit(0)  # even if the main thread is stuck in a library

    def _write(self) -> None:
        try:
            while True:
                self._output.write(encode(*self._unsent.get()))
                self._output.flush()
        finally:
            os._exit(0)
