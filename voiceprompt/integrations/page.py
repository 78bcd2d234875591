"""Our page, for a host to mount in its own ASGI app."""

from collections.abc import Awaitable, Callable, Iterable

from starlette.types import Receive, Scope, Send

from voiceprompt.screen.access import LOOPBACK_HOSTS, Access
from voiceprompt.screen.app import create_app
from voiceprompt.screen.inbox import Inbox
from voiceprompt.screen.protocol import Form


class Page:
    """One person's page: a `Screen`, and an ASGI app to serve on the loop that asks.

    `hosts` are the names under which it is reached. `on_show` is awaited when a field waits.
    """

    def __init__(
        self,
        *,
        hosts: Iterable[str] = LOOPBACK_HOSTS,
        on_show: Callable[[Form], Awaitable[None]] | None = None,
    ) -> None:
        self._access, self._inbox = Access(hosts=hosts), Inbox(on_show=on_show)
        self._app = create_app(self._inbox, self._access)

    @property
    def path(self) -> str:
        """Its address below the mount. Whoever has it can answer: keep it from the model."""
        return self._access.path

    def update(self, form: Form) -> None:
        self._inbox.update(form)

    async def show(self, form: Form) -> None:
        await self._inbox.show(form)

    def close(self) -> None:
        """Hangs up on open tabs, which would otherwise keep the server from stopping."""
        self._inbox.close()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)
