"""Stands before every route: refuses strangers, and tells the browser to trust nothing."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from voiceprompt.screen.access import Access, is_own_origin

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "content-security-policy": CONTENT_SECURITY_POLICY,
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_NO_TOKEN = (
    "This address is incomplete or no longer valid. "
    "Run `voiceprompt open` on the computer, or `voiceprompt pair` for a phone."
)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http":
            await (self._intercept(scope) or self._app)(scope, receive, send_with_headers)
        elif scope["type"] == "lifespan" or self._intercept(scope) is None:
            await self._app(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    def _intercept(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._access.knows_host(host):
            return PlainTextResponse("The page is not served under this host name.", 403)
        if not is_own_origin(headers.get("origin"), host):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        token, slash, _ = _own_path(scope).removeprefix("/").partition("/")
        if self._access.admits(token):
            # Redirects are relative, so that they hold under any prefix or proxy.
            return None if slash else RedirectResponse(f"{token}/")
        if not slash and self._access.redeem(token):
            return RedirectResponse(f"{self._access.token}/")
        return PlainTextResponse(_NO_TOKEN, 403)


def _own_path(scope: Scope) -> str:
    """The path below the place where the app is mounted."""
    path: str = scope["path"]
    prefix = scope.get("root_path", "")
    return path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
