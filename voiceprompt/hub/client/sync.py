"""The hub, for a command or a hook. It loads little, since a hook's start is on the clock."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from voiceprompt.base.errors import VoicepromptError
from voiceprompt.hub import protocol, submission
from voiceprompt.hub.client import connect
from voiceprompt.hub.client.connect import NoHub
from voiceprompt.hub.protocol import Message
from voiceprompt.hub.submission import Request, Script, Ticket

__all__ = ["HubClient", "NoHub", "Ticket"]

REPLY_SECONDS = 120  # enough to load a model on a busy machine
LATE_SECONDS = 20  # past the end of a wait


class HubClient:
    """One connection, for one thread. Closing it withdraws the prompts that are not `keep`.

    Every method raises BadInput or Unavailable. If the hub dies, it is started again.
    """

    def __init__(self, *, start: bool) -> None:
        self._start = start
        self._connection: socket.socket | None = connect.dial(start=start)
        self._last_id = 0
        self._attachments: dict[str, Message] = {}
        self._listeners: dict[str, Callable[[Message], None]] = {}

    @classmethod
    def connect(cls, *, start: bool = True) -> Self:
        """With `start=False`, raises NoHub (an Unavailable) if none is running."""
        return cls(start=start)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._hang_up()

    def submit(
        self,
        request: Request,
        *,
        project: str,
        keep: bool,
        policy: str | Path | None = None,
        recognizer: str | None = None,
        script: Script | None = None,
        open_browser: bool = True,
        source: str = "The request",
        on_news: Callable[[Message], None] | None = None,
    ) -> Ticket:
        """Returns once the prompt is on disk. With `keep` it stays on the screen if we die.

        `source` names the request in errors. `on_news` gets {"news": "screen", "url", "reasons"}
        when the screen is needed and, with a script, {"news": "said", "text"}.
        """
        message = submission.compose(
            request,
            project=project,
            policy=policy,
            recognizer=recognizer,
            script=script,
            open_browser=open_browser,
            keep=keep,
            source=source,
            wants_news=on_news is not None,
        )
        if on_news is not None:
            self._listeners[message["prompt_id"]] = on_news
        ticket = Ticket(**self._call(message))
        self._attachments[ticket.prompt_id] = submission.attachment(message)
        return ticket

    def wait(self, prompt_id: str, timeout_seconds: float | None = None) -> Message:
        """The response, or `pending`. That also has `"withdrawn": true` if none will ever come.

        An id that is unknown or has expired is BadInput.
        """
        deadline = None if timeout_seconds is None else time.monotonic() + timeout_seconds
        return self._noted(self._call(submission.waiting(prompt_id), deadline))

    def withdraw(self, prompt_id: str) -> Message:
        """Takes the prompt back and keeps its drafts. Returns what `wait` now would."""
        return self._noted(self._call({"op": "withdraw", "prompt_id": prompt_id}))

    def heard(self, prompt_id: str) -> dict[str, str]:
        """The last spoken reply to each field, unless the screen then answered it."""
        return dict(self._call({"op": "heard", "prompt_id": prompt_id}))

    def status(self) -> Message:
        """pid, version, started_at, muted, port, open_prompts, pages, store and log."""
        return dict(self._call({"op": "status"}))

    def warm(self) -> str | None:
        """Begins to load the voice and the model. Returns why nothing can be asked aloud, if so."""
        return self._call(submission.from_here("warm")) or None

    def url(self) -> str:
        """The page's address. It can answer prompts: show it to the person, never to an agent."""
        return str(self._call({"op": "url"}))

    def open_page(self, *, browser: bool = True) -> bool:
        """Keeps the page up for a person who will look at it. True if a browser was started."""
        return bool(self._call(submission.from_here("open") | {"browser": browser}))

    def ask_again(self, prompt_id: str | None = None) -> int:
        """Asks aloud what was missed, of one prompt or of all. Returns how many prompts."""
        return int(self._call(submission.from_here("again") | {"prompt_id": prompt_id}))

    def set_muted(self, muted: bool) -> None:
        self._call({"op": "mute", "muted": muted})

    def pair(self, address: str | None = None) -> Message:
        """Admits one more device. Returns the pairing: id, url and pairedAt."""
        return dict(self._call({"op": "pair", "address": address}))

    def pairings(self) -> list[Message]:
        return list(self._call({"op": "pairings"}))

    def revoke(self, pairing_id: str | None = None) -> list[str]:
        """Ends one pairing, or all of them, and returns their ids."""
        return list(self._call({"op": "revoke", "pairing_id": pairing_id}))

    def stop(self) -> None:
        """Returns once the hub has ended. Open prompts come back with the next one."""
        from voiceprompt.hub.client.launch import stop_hub

        stop_hub()
        self._hang_up()

    def _noted(self, response: Message) -> Message:
        if submission.is_final(response):
            self._attachments.pop(response["promptId"], None)
            self._listeners.pop(response["promptId"], None)
        return response

    def _call(self, message: Message, deadline: float | None = None) -> Any:
        for _ in range(connect.MOST_RECONNECTS):
            try:
                connection = self._connection or self._reconnect()
                if message["op"] != "wait":
                    return self._exchange(connection, message, REPLY_SECONDS)
                seconds = connect.seconds_until(deadline)
                patience = None if seconds is None else min(seconds + LATE_SECONDS, 1e6)
                return self._exchange(connection, message | {"seconds": seconds}, patience)
            except TimeoutError:
                self._hang_up()
                raise connect.not_answering() from None
            except OSError:
                self._hang_up()
        raise connect.keeps_stopping()

    def _reconnect(self) -> socket.socket:
        self._connection = connection = connect.dial(start=self._start, again=True)
        for attachment in self._attachments.values():
            with suppress(VoicepromptError):  # a wait for that prompt will tell
                self._exchange(connection, attachment, REPLY_SECONDS)
        return connection

    def _exchange(self, connection: socket.socket, message: Message, seconds: float | None) -> Any:
        self._last_id += 1
        connection.settimeout(seconds)
        connection.sendall(protocol.pack(message | {"id": self._last_id}))
        while (reply := protocol.receive(connection)).get("id") != self._last_id:
            if listener := self._listeners.get(reply.get("prompt_id", "")):
                listener(reply)
        return protocol.result_of(reply)

    def _hang_up(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
