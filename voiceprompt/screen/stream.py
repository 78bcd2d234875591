"""Sends a page its news as server-sent events, for as long as it is connected."""

import asyncio
import json
from contextlib import suppress

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from voiceprompt.screen.inbox import Inbox, Watcher

HEARTBEAT_SECONDS = 15  # an empty batch, by which a page tells quiet from a dead connection


class NewsStream(Response):
    def __init__(self, inbox: Inbox, token: str) -> None:
        self._inbox = inbox
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The second header stops a reverse proxy from holding events back.
        headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        with self._inbox.watch(self._token) as watcher, suppress(OSError):
            leaving = asyncio.create_task(_end_on_disconnect(watcher, receive))
            try:
                await self._send_news(watcher, send)
            finally:
                leaving.cancel()

    async def _send_news(self, watcher: Watcher, send: Send) -> None:
        while True:
            more = not watcher.ended
            news = [] if watcher.is_revoked else self._inbox.take_news(watcher)
            body = f"data: {json.dumps(news)}\n\n".encode()
            await send({"type": "http.response.body", "body": body, "more_body": more})
            if not more:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await watcher.news.wait()


async def _end_on_disconnect(watcher: Watcher, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    watcher.end()
