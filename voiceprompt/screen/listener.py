"""Runs uvicorn as a guest in someone else's event loop and process."""

import asyncio
import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from voiceprompt.base.errors import Unavailable

MAX_MESSAGE_BYTES = 8192  # of a WebSocket
_PING_SECONDS = 5


class _Config(uvicorn.Config):
    def configure_logging(self) -> None:
        """Logging belongs to the host, which may run a uvicorn of its own."""


class _Protocol(H11Protocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.access_log = False  # every path holds the token


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


class Listener:
    """Takes its port at once, or a free one if that is taken, and serves between start and stop."""

    def __init__(
        self,
        app: ASGIApp,
        address: str,
        port: int,
        tls: ssl.SSLContext | None = None,
        *,
        websockets: bool = False,
    ) -> None:
        self._socket = listen(address, port)
        self.address = address
        self.port: int = self._socket.getsockname()[1]
        config = _Config(
            app,
            http=_Protocol,
            ws="websockets-sansio" if websockets else "none",
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            ws_ping_interval=_PING_SECONDS,
            ws_ping_timeout=_PING_SECONDS,
            lifespan="off",
            interface="asgi3",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        config.load()
        config.ssl = tls
        self._server = _Server(config)

    def start(self) -> None:
        self._serving = asyncio.create_task(self._server.serve([self._socket]))

    async def stop(self) -> None:
        # Told to exit before it has started, uvicorn may skip its own clean-up.
        while not (self._server.started or self._serving.done()):
            await asyncio.sleep(0.01)
        self._server.should_exit = True
        try:
            await asyncio.shield(self._serving)
        finally:
            if self._serving.done():
                self._socket.close()


def listen(address: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((address, port))
    except OSError as error:
        if port:
            return listen(address, 0)
        cause = os.strerror(error.errno) if error.errno else error
        raise Unavailable(f"The page can't listen on {address}: {cause}.") from None
    # Connections inherit this. Without it, each small reply waits 40 ms for an acknowledgement.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening
