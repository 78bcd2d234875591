"""Who may use the page: a token on every request, a known Host, and no foreign Origin."""

import re
import secrets
import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from voiceprompt.base.errors import BadInput

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
CONTAINER_HOSTS = ("host.docker.internal", "host.containers.internal")
TICKET_SECONDS = 120


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Access:
    """The token is the first step of every path, so the page's own requests all carry it.

    `hosts` are the names under which the page may be reached, without scheme or port.
    """

    def __init__(self, token: str | None = None, *, hosts: Iterable[str] = LOOPBACK_HOSTS) -> None:
        if token is not None and not re.fullmatch(r"[A-Za-z0-9_-]+", token):
            raise BadInput("The page's token may hold only letters, digits, '-' and '_'.")
        self.token = token or new_token()
        self._hosts = {host.lower() for host in ([hosts] if isinstance(hosts, str) else hosts)}
        self._tokens = {self.token}
        self._ticket_deadlines: dict[str, float] = {}

    @property
    def path(self) -> str:
        """Where the page is, below the place at which its app is mounted."""
        return f"/{self.token}/"

    def admit_only(self, tokens: Iterable[str]) -> None:
        self._tokens = set(tokens)

    def admits(self, token: str) -> bool:
        return any(_same(token, known) for known in self._tokens)

    def knows_host(self, host_header: str) -> bool:
        try:
            return urlsplit(f"//{host_header}").hostname in self._hosts
        except ValueError:
            return False

    def issue_ticket(self) -> str:
        """A stand-in for the token that works once, for places that others can read."""
        now, ticket = time.monotonic(), new_token()
        unexpired = {t: end for t, end in self._ticket_deadlines.items() if end > now}
        self._ticket_deadlines = unexpired | {ticket: now + TICKET_SECONDS}
        return ticket

    def redeem(self, ticket: str) -> bool:
        return self._ticket_deadlines.pop(ticket, 0) > time.monotonic()


def is_own_origin(origin_header: str | None, host_header: str) -> bool:
    own = (f"http://{host_header}".lower(), f"https://{host_header}".lower())
    return origin_header is None or origin_header.lower() in own


def _same(given: str, known: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), known.encode())
