"""The hub, for a server: one connection that lasts, and carries many calls at once."""

import asyncio
import logging
from contextlib import suppress
from typing import Any, Self, Unpack

from voiceprompt.base.errors import VoicepromptError
from voiceprompt.hub import operations as ops
from voiceprompt.hub import protocol
from voiceprompt.hub.client import connect
from voiceprompt.hub.client.session import Call, Session, waiting
from voiceprompt.hub.client.submission import Request, SubmitOptions, compose
from voiceprompt.hub.operations import R, Result, Ticket
from voiceprompt.hub.protocol import Message

log = logging.getLogger(__name__)


class _Link:
    """One connection, with the calls that are under way on it."""

    def __init__(
        self, session: Session, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._session, self._writer = session, writer
        self._replies: dict[int | None, asyncio.Future[Message | None]] = {}
        self.reading = asyncio.create_task(self._read(reader))

    @property
    def is_up(self) -> bool:
        return not self._writer.is_closing()

    async def perform(self, call: Call[R]) -> R:
        if not self.is_up:
            raise ConnectionError
        call_id, data, patience_seconds = self._session.sending(call)
        self._writer.write(data)
        awaited = self._replies[call_id] = asyncio.get_running_loop().create_future()
        try:
            for seconds in protocol.ticks(patience_seconds):
                await asyncio.wait([awaited], timeout=seconds)
                if awaited.done():
                    break
            else:
                raise TimeoutError
        except (asyncio.CancelledError, TimeoutError):
            self._tell(Call(ops.ABANDON, {"call_id": call_id}))
            if call.operation is ops.SUBMIT:  # nobody would ever learn its id
                self._tell(Call(ops.WITHDRAW, {"prompt_id": call.arguments["prompt_id"]}))
            raise
        finally:
            del self._replies[call_id]
        if (reply := awaited.result()) is None:
            raise ConnectionError
        return self._session.result(call, reply)

    def _tell(self, call: Call[Any]) -> None:
        if self.is_up:
            self._writer.write(self._session.sending(call).data)

    def close(self) -> None:
        self._writer.close()

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(OSError):
                while True:
                    reply = await protocol.receive_async(reader)
                    awaited = self._replies.get(self._session.received(reply))
                    if awaited and not awaited.done():
                        awaited.set_result(reply)
        finally:
            self.close()
            for awaited in self._replies.values():
                if not awaited.done():
                    awaited.set_result(None)


class AsyncHubClient:
    """As `HubClient`, but it connects at its first call, so entering it never fails.

    Its prompts are asked aloud for as long as it is open, whether or not a call waits for them.
    """

    def __init__(self, *, start: bool = True) -> None:
        self._start, self._session = start, Session()
        self._link: _Link | None = None
        self._linking: asyncio.Task[_Link] | None = None
        self._closed = False

    @classmethod
    def connect(cls, *, start: bool = True) -> Self:
        return cls(start=start)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._closed = True
        if self._linking is not None:
            self._linking.cancel()
        if self._link is not None:
            self._link.close()

    async def submit(self, request: Request, **options: Unpack[SubmitOptions]) -> Ticket:
        """Cancelling it withdraws the prompt, if that was already accepted."""
        return await self._perform(self._session.submitting(compose(request, **options)))

    async def wait(self, prompt_id: str, timeout_seconds: float | None = None) -> Result:
        """Cancelling it leaves the prompt open. Waiting for a dead caller's prompt adopts it."""
        return await self._perform(waiting(prompt_id, timeout_seconds))

    async def withdraw(self, prompt_id: str) -> Result:
        return await self._perform(Call(ops.WITHDRAW, {"prompt_id": prompt_id}))

    async def _perform(self, call: Call[R]) -> R:
        for _ in range(connect.MOST_RECONNECTS):
            try:
                link = self._link
                if link is None or not link.is_up:
                    link = await asyncio.shield(self._relink())
                return await link.perform(call)
            except TimeoutError:
                raise connect.not_answering() from None
            except OSError:
                continue
        raise connect.keeps_stopping()

    def _relink(self) -> asyncio.Task[_Link]:
        if self._closed:
            raise connect.NoHub("The connection to the hub was closed.")
        if self._linking is None or self._linking.done():
            self._linking = asyncio.create_task(self._connect())
            self._linking.add_done_callback(_log_failure)
        return self._linking

    async def _connect(self) -> _Link:
        again = bool(self._session.claims)
        try:
            connection = await asyncio.to_thread(connect.dial, start=self._start, again=again)
        except connect.NoHub:
            self._session.claims.clear()
            raise
        link = _Link(self._session, *await asyncio.open_connection(sock=connection))
        try:
            for claim in list(self._session.claims.values()):
                with suppress(VoicepromptError):  # a wait for that prompt will tell
                    await link.perform(claim)
        except BaseException:
            link.close()
            raise
        self._link = link
        link.reading.add_done_callback(self._on_lost)
        return link

    def _on_lost(self, reading: asyncio.Task[None]) -> None:
        """Open prompts must come back even while no call waits for them."""
        is_replaced = self._link is not None and self._link.is_up
        if self._session.claims and not (self._closed or is_replaced or reading.cancelled()):
            self._relink()


def _log_failure(linking: asyncio.Task[_Link]) -> None:
    if not linking.cancelled() and (error := linking.exception()):
        log.info("The hub could not be reached: %r", error)
