"""The hub, for a server: one connection that lasts, and carries many calls at once."""

import asyncio
import itertools
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from voiceprompt.base.errors import VoicepromptError
from voiceprompt.hub import protocol, submission
from voiceprompt.hub.client import connect
from voiceprompt.hub.client.sync import LATE_SECONDS, REPLY_SECONDS
from voiceprompt.hub.protocol import Message
from voiceprompt.hub.submission import Request, Script, Ticket

log = logging.getLogger(__name__)


class _Link:
    """One connection, with the calls that are under way on it."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Message | None]] = {}
        self.reading = asyncio.create_task(self._read(reader))

    @property
    def is_up(self) -> bool:
        return not self._writer.is_closing()

    def tell(self, message: Message) -> int:
        call_id = next(self._ids)
        if self.is_up:
            self._writer.write(protocol.pack(message | {"id": call_id}))
        return call_id

    async def call(self, message: Message, seconds: float | None) -> Any:
        if not self.is_up:
            raise ConnectionError
        call_id = self.tell(message)
        self._replies[call_id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(seconds):
                reply = await self._replies[call_id]
        except (asyncio.CancelledError, TimeoutError):
            self.tell({"op": "abandon", "call_id": call_id})
            if message["op"] == "submit":  # nobody would ever learn its id
                self.tell({"op": "withdraw", "prompt_id": message["prompt_id"]})
            raise
        finally:
            del self._replies[call_id]
        if reply is None:
            raise ConnectionError
        return protocol.result_of(reply)

    def close(self) -> None:
        self._writer.close()

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(OSError):
                while True:
                    reply = await protocol.receive_async(reader)
                    if (waiting := self._replies.get(reply.get("id", 0))) and not waiting.done():
                        waiting.set_result(reply)
        finally:
            self.close()
            for waiting in self._replies.values():
                if not waiting.done():
                    waiting.set_result(None)


class AsyncHubClient:
    """As `HubClient`, but it connects at its first call, so entering it never fails.

    Its prompts are asked aloud for as long as it is open, whether or not a call waits for them.
    """

    def __init__(self, *, start: bool = True) -> None:
        self._start = start
        self._link: _Link | None = None
        self._linking: asyncio.Task[_Link] | None = None
        self._attachments: dict[str, Message] = {}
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

    async def submit(
        self,
        request: Request,
        *,
        project: str,
        keep: bool,
        policy: str | Path | None = None,
        recognizer: str | None = None,
        script: Script | None = None,
        open_browser: bool = True,
    ) -> Ticket:
        """Cancelling it withdraws the prompt, if that was already accepted."""
        message = submission.compose(
            request,
            project=project,
            policy=policy,
            recognizer=recognizer,
            script=script,
            open_browser=open_browser,
            keep=keep,
        )
        ticket = Ticket(**await self._call(message))
        self._attachments[ticket.prompt_id] = submission.attachment(message)
        return ticket

    async def wait(self, prompt_id: str, timeout_seconds: float | None = None) -> Message:
        """Cancelling it leaves the prompt open. Waiting for a dead caller's prompt adopts it."""
        deadline = None if timeout_seconds is None else time.monotonic() + timeout_seconds
        return self._noted(await self._call(submission.waiting(prompt_id), deadline))

    async def withdraw(self, prompt_id: str) -> Message:
        return self._noted(await self._call({"op": "withdraw", "prompt_id": prompt_id}))

    def _noted(self, response: Message) -> Message:
        if submission.is_final(response):
            self._attachments.pop(response["promptId"], None)
        return response

    async def _call(self, message: Message, deadline: float | None = None) -> Any:
        for _ in range(connect.MOST_RECONNECTS):
            try:
                link = self._link
                if link is None or not link.is_up:
                    link = await asyncio.shield(self._relink())
                if message["op"] != "wait":
                    return await link.call(message, REPLY_SECONDS)
                seconds = connect.seconds_until(deadline)
                patience = None if seconds is None else seconds + LATE_SECONDS
                return await link.call(message | {"seconds": seconds}, patience)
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
        again = bool(self._attachments)
        try:
            connection = await asyncio.to_thread(connect.dial, start=self._start, again=again)
        except connect.NoHub:
            self._attachments.clear()
            raise
        link = _Link(*await asyncio.open_connection(sock=connection))
        try:
            for prompt_id, attachment in list(self._attachments.items()):
                is_open = False
                with suppress(VoicepromptError):  # a wait for that prompt will tell
                    is_open = await link.call(attachment, REPLY_SECONDS)
                if not is_open:
                    self._attachments.pop(prompt_id, None)
        except BaseException:
            link.close()
            raise
        self._link = link
        link.reading.add_done_callback(self._on_lost)
        return link

    def _on_lost(self, reading: asyncio.Task[None]) -> None:
        """Open prompts must come back even while no call waits for them."""
        is_replaced = self._link is not None and self._link.is_up
        if self._attachments and not (self._closed or is_replaced or reading.cancelled()):
            self._relink()


def _log_failure(linking: asyncio.Task[_Link]) -> None:
    if not linking.cancelled() and (error := linking.exception()):
        log.info("The hub could not be reached: %r", error)
