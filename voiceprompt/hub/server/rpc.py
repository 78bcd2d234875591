"""The hub's parts put together, and what each call from a client does with them."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from importlib import metadata
from typing import Any

from voiceprompt.base.errors import BadInput, Refused, Unavailable
from voiceprompt.base.settings import load_settings
from voiceprompt.dialogue.events import AskAloud
from voiceprompt.hub import environment, paths
from voiceprompt.hub.project import name_of
from voiceprompt.hub.protocol import Message
from voiceprompt.hub.server.open_prompt import Caller
from voiceprompt.hub.server.page import HubPage
from voiceprompt.hub.server.prompts import OpenPrompts
from voiceprompt.hub.server.submissions import Claim, Submission
from voiceprompt.hub.server.voice_queue import VoiceQueue
from voiceprompt.hub.store.prompts import Store, now_ms
from voiceprompt.screen.protocol import HistoryEntry, Origin, SessionGrant

SCRIPTED_IDLE_SECONDS = 20  # a test run should not leave a hub behind for an hour

_NEED_SETTINGS = ("submit", "warm", "url", "open", "again")
_BY_A_PERSON = ("warm", "open", "again", "pair")


class HubServer:
    """Implements the page's `Controls`."""

    def __init__(self, store: Store) -> None:
        self.settings = load_settings()
        self.stopping = asyncio.Event()
        self._store = store
        self._page = HubPage(store, lambda: self.settings, self)
        self._room = VoiceQueue(lambda: self.settings, self._page.server.inbox.level)
        self.desk = OpenPrompts(store, self._page, self._room, lambda: self.settings)
        self._started_at = now_ms()
        self._called_at = time.monotonic()
        self._calls = 0
        self._only_scripted = True

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._room:
            # First, or a tab that reconnects would be told that its forms are gone.
            await self.desk.restore()
            self.desk.tidy()
            async with self._page:
                try:
                    self._called_at = time.monotonic()
                    yield
                finally:
                    await self.desk.close()

    @property
    def is_idle(self) -> bool:
        cases = self.desk.cases.values()
        if self._calls or not all(case.is_orphan for case in cases):
            return False
        with suppress(BadInput):
            self.settings = load_settings()
        limit = self.settings.hub_idle_minutes * 60
        if self._only_scripted and not cases:
            limit = min(limit, SCRIPTED_IDLE_SECONDS)
        return time.monotonic() - max(self._called_at, self.desk.stepped_at) > limit

    async def call(self, caller: Caller, message: Message) -> Any:
        op = message.get("op")
        environment.adopt(message.get("environment", {}))
        if op in _NEED_SETTINGS:
            await self._take_up_settings()
        if op in _BY_A_PERSON or (op in ("submit", "attach") and message.get("script") is None):
            self._only_scripted = False
        self._calls += 1
        try:
            return await self._perform(caller, message)
        finally:
            self._calls -= 1
            if op != "status":  # watching a hub does not keep it alive
                self._called_at = time.monotonic()

    async def _perform(self, caller: Caller, message: Message) -> Any:
        page = self._page.server
        match message:
            case {"op": "submit"}:
                return (
                    await self.desk.submit(caller, Submission.model_validate(message))
                )._asdict()
            case {"op": "attach"}:
                return await self.desk.attach(caller, Claim.model_validate(message))
            case {"op": "wait", "prompt_id": str(prompt_id), "seconds": seconds}:
                return await self.desk.wait(caller, prompt_id, seconds)
            case {"op": "withdraw", "prompt_id": str(prompt_id)}:
                return self.desk.withdraw(prompt_id)
            case {"op": "heard", "prompt_id": str(prompt_id)}:
                return self.desk.heard(prompt_id)
            case {"op": "again", "prompt_id": prompt_id}:
                return await self._ask_again(prompt_id)
            case {"op": "mute", "muted": bool(muted)}:
                return self.set_muted(muted)
            case {"op": "warm"}:
                return await self._room.problem(None)
            case {"op": "status"}:
                return self._status()
            case {"op": "url"}:
                return page.url
            case {"op": "open", "browser": browser}:
                return browser and await page.open()
            case {"op": "pair", "address": address}:
                return (await page.pair(address)).to_dict()
            case {"op": "pairings"}:
                return [pairing.to_dict() for pairing in page.pairings()]
            case {"op": "revoke", "pairing_id": pairing_id}:
                return await page.revoke(pairing_id)
            case {"op": "stop"}:
                return self.stopping.set()
        raise BadInput(f"The hub has no such call ({str(message.get('op'))[:80]!r}).")

    async def _take_up_settings(self) -> None:
        self.settings = load_settings()
        if self.settings.port not in (0, self._page.pinned_port):
            # Callers start the next hub, on the new port, and send it this call again.
            self.stopping.set()
            await asyncio.Future()

    async def _ask_again(self, prompt_id: str | None) -> int:
        """An id may be cut short, as the history shows it."""
        missed = [
            case
            for case in self.desk.cases.values()
            if case.terms.id.startswith(prompt_id or "") and not case.terms.scripted
            if case.run.view().can_ask_aloud
        ]
        asked = 0
        for case in missed:
            if problem := await self.desk.why_silent(case.terms, case.policy):
                raise Unavailable(problem)
            with suppress(Refused):  # it was answered meanwhile
                case.run.act(AskAloud())
                case.silent_because = None
                asked += 1
        return asked

    def _status(self) -> Message:
        try:
            version = metadata.version("voiceprompt")
        except metadata.PackageNotFoundError:
            version = "unknown"
        return {
            "pid": os.getpid(),
            "version": version,
            "started_at": self._started_at,
            "muted": self.muted,
            "port": self._page.server.port,
            "open_prompts": len(self.desk.cases),
            "pages": self._page.server.inbox.watchers,
            "store": str(self._store.path),
            "log": str(paths.path(paths.LOG)),
        }

    # The page's controls

    @property
    def muted(self) -> bool:
        return paths.is_muted()

    def set_muted(self, muted: bool) -> None:
        paths.set_muted(muted)
        self.desk.set_muted(muted)
        self._page.server.inbox.refresh()

    def history(self, limit: int) -> Sequence[HistoryEntry]:
        return [
            HistoryEntry(
                prompt_id=entry.terms.id,
                project=name_of(entry.terms.project) or None,
                asked_at=entry.terms.asked_at,
                prompt=entry.prompt,
                view=entry.view,
                collected=entry.collected,
            )
            for entry in self._store.latest(limit)
        ]

    def collected(self, prompt_id: str) -> bool:
        try:
            return self._store.is_collected(prompt_id)
        except Unavailable:
            return False

    def origin(self, prompt_id: str) -> Origin:
        if (prompt := self.desk.cases.get(prompt_id)) is None:
            return Origin()
        return Origin(project_path=prompt.terms.project or None, caller_gone=prompt.is_orphan)

    def hold(self, prompt_id: str) -> None:
        """The hub sets no deadlines, so there is none to put off."""

    def grants(self) -> Sequence[SessionGrant]:
        return []

    def revoke_grant(self, grant_id: str) -> None:
        raise Refused("That rule is no longer in force.")
