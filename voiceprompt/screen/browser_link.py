"""One page's microphone and speaker, over a WebSocket. `frontend/src/talk/` is the other end.

To the voice it gives the same messages as the process that holds a sound card. On the wire they
are JSON, and sound is a message of its own: 16-bit samples of one channel, at the page's rate.
"""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter
from starlette.websockets import WebSocket, WebSocketDisconnect

from voiceprompt.base.errors import Unavailable
from voiceprompt.base.terminal import printable
from voiceprompt.prompt.answers import Wire

MESSAGES_A_SECOND = 120  # a page sends at most 100
BURST_MESSAGES = 3000  # what piles up while the hub itself is held up

_BLOCKS_A_SECOND = 50
_FULL_SCALE = 32767
_OPEN_SECONDS = 8
_LAST_WORDS_SECONDS = 1
_MOST_NAME_CHARS = 40

DROPPED = "The connection to the browser that had the voice was lost."
STALLED = "The sound from the browser that had the voice stalled."
_NOT_OPENED = (
    "The browser that has the voice did not open its microphone in time. "
    "Allow the microphone for the page for good, or keep its tab in front."
)
_LEAVING = {
    "stopped": "You stopped talking in the browser.",
    "locked": "The phone that had the voice was locked, or left the page.",
    "refused": "The browser refused the microphone. Allow it, and choose Talk here again.",
    "no_microphone": "The browser that had the voice has no microphone that works.",
    "interrupted": "The browser's microphone was taken away, as by a call or a pulled plug.",
}

_Count = Annotated[int, Field(ge=0, lt=2**31)]
Header = dict[str, Any]


class _Opened(Wire):
    kind: Literal["opened"]
    session: _Count
    rate: int = Field(ge=8000, le=192_000)
    latency: float = Field(ge=0, le=10)  # seconds, out and back


class _Played(Wire):
    kind: Literal["played"]
    clip: _Count
    index: _Count
    tick: _Count


class _Lost(Wire):
    kind: Literal["lost"]
    blocks: _Count


class _Leaving(Wire):
    kind: Literal["leaving"]
    why: str


_Report = _Opened | _Played | _Lost | _Leaving
_REPORT: TypeAdapter[_Report] = TypeAdapter(Annotated[_Report, Field(discriminator="kind")])


class BrowserLink:
    """Sound passes only between `open` and `close`, and never once it has ended."""

    def __init__(self, socket: WebSocket) -> None:
        self.token: str = socket.path_params["token"]
        self.tab = socket.query_params.get("tab")
        name = printable(socket.query_params.get("device", ""))
        self.device = name[:_MOST_NAME_CHARS] or "A browser"
        self._socket = socket
        self._outgoing: asyncio.Queue[str | bytes | None] = asyncio.Queue()
        self._incoming: deque[tuple[Header, bytes]] = deque()
        self._arrived, self._ended = asyncio.Event(), asyncio.Event()
        self._reason = DROPPED
        self._session = 0  # sound from an earlier one may still be on its way
        self._block = 0  # in samples, while the present session is open
        self._clips = self._lost = 0
        self._allowance, self._allowed_at = float(BURST_MESSAGES), time.monotonic()

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    async def run(self) -> None:
        """Returns as soon as it has ended. `hang_up` must follow."""
        self._writing = asyncio.create_task(self._write())
        reading = asyncio.create_task(self._read())
        reading.add_done_callback(lambda _: self.end(DROPPED, may_return=True))
        try:
            await self._ended.wait()
        finally:
            reading.cancel()

    async def hang_up(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._writing, _LAST_WORDS_SECONDS)

    def end(self, reason: str, *, may_return: bool = False) -> None:
        """What has not been read is dropped, since it may be half of a reply."""
        if not self.has_ended:
            self.send("ended", reason=reason, mayReturn=may_return)
            self._outgoing.put_nowait(None)
            self._reason = reason
            self._incoming.clear()
            self._ended.set()
            self._arrived.set()

    async def open(self, *, microphone: bool) -> Header:
        self.send("open", session=self._session, microphone=microphone)
        return (await self._next(_OPEN_SECONDS, _NOT_OPENED if microphone else STALLED))[0]

    def close(self) -> None:
        self._session += 1
        self._block = self._clips = self._lost = 0
        self._incoming.clear()
        self.send("close")

    @property
    def has_message(self) -> bool:
        return bool(self._incoming)

    async def receive(self, seconds: float) -> tuple[Header, bytes]:
        return await self._next(seconds, STALLED)

    def send(self, kind: str, payload: bytes = b"", **details: Any) -> None:
        if self.has_ended:
            return
        self._outgoing.put_nowait(json.dumps({"kind": kind, **details}))
        if payload:
            self._clips += 1
            self._outgoing.put_nowait(_to_wire(payload))

    async def _next(self, seconds: float, or_else: str) -> tuple[Header, bytes]:
        if not (self._incoming or self.has_ended):
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), seconds)
        if not self._incoming:
            self.end(or_else, may_return=True)
            raise Unavailable(self._reason)
        return self._incoming.popleft()

    async def _write(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the reader reports the page's going
            while (data := await self._outgoing.get()) is not None:
                form = "text" if isinstance(data, str) else "bytes"
                await self._socket.send({"type": "websocket.send", form: data})
            await self._socket.close()

    async def _read(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if not self._is_within_rate():
                self.end(f"The browser sent over {MESSAGES_A_SECOND} messages a second.")
            if self.has_ended:
                break
            try:
                if (text := message.get("text")) is None:
                    self._take_sound(message["bytes"])
                else:
                    self._take_report(_REPORT.validate_json(text))
            except ValueError:
                self.end("The browser sent something that makes no sense. Reload the page.")

    def _is_within_rate(self) -> bool:
        before, self._allowed_at = self._allowed_at, time.monotonic()
        earned = (self._allowed_at - before) * MESSAGES_A_SECOND
        self._allowance = min(self._allowance + earned, BURST_MESSAGES) - 1
        return self._allowance >= 0

    def _take_report(self, report: _Report) -> None:
        match report:
            case _Leaving():
                self.end(_LEAVING.get(report.why, DROPPED))
            case _Opened() if report.session == self._session and not self._block:
                self._block = int(report.rate / _BLOCKS_A_SECOND + 0.5)  # as the page rounds
                self._give(report.model_dump() | {"channels": 1, "block": self._block})
            case _Played() if self._block:
                if report.clip >= self._clips:
                    raise ValueError("no such clip")
                self._give(report.model_dump())
            case _Lost() if self._block:
                self._lost += report.blocks

    def _take_sound(self, sound: bytes) -> None:
        if self._block:
            if len(sound) != 2 * self._block:
                raise ValueError("not one block")
            lost, self._lost = self._lost, 0
            self._give({"kind": "heard", "frames": self._block, "lost": lost}, _from_wire(sound))

    def _give(self, header: Header, payload: bytes = b"") -> None:
        self._incoming.append((header, payload))
        self._arrived.set()


def _to_wire(floats: bytes) -> bytes:
    import numpy as np  # here, since a page with no voice starts sooner without it

    return np.round(np.frombuffer(floats, np.float32) * _FULL_SCALE).astype("<i2").tobytes()


def _from_wire(sound: bytes) -> bytes:
    import numpy as np

    return bytes((np.frombuffer(sound, "<i2") / _FULL_SCALE).astype(np.float32).data)
