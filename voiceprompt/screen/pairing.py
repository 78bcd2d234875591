"""Access from the local network: off until a phone is paired, and again once none is."""

import asyncio
import json
import logging
import secrets
import time
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from voiceprompt.base.atomic import write_atomically
from voiceprompt.base.errors import BadInput, Unavailable, VoicepromptError
from voiceprompt.base.textfile import parse_json, read_text
from voiceprompt.base.validation import check_version
from voiceprompt.prompt.answers import Wire
from voiceprompt.screen.access import Access, new_token
from voiceprompt.screen.app import create_app
from voiceprompt.screen.inbox import Inbox
from voiceprompt.screen.listener import Listener
from voiceprompt.screen.network import checked_address, local_address

logger = logging.getLogger(__name__)

VERSION = 1


class Pairing(Wire):
    id: str
    url: str  # holds the pairing's token
    paired_at: int  # milliseconds since the epoch


class _Grant(Wire):
    id: str
    token: str
    paired_at: int


class _Saved(Wire):
    version: Literal[1] = 1
    address: str = ""
    port: int = Field(0, ge=0, le=65535)
    grants: tuple[_Grant, ...] = ()


class Pairings:
    """A second listener, which admits the pairings' tokens and not the computer's own."""

    def __init__(self, inbox: Inbox, file: Path | None) -> None:
        self._inbox = inbox
        self._file = file
        self._saved = _Saved()
        self._unreadable: str | None = None
        self._access = Access()
        self._listener: Listener | None = None
        self._changing = asyncio.Lock()

    async def resume(self) -> None:
        """Listens again for earlier pairings. A fault here never costs the local page."""
        try:
            self._saved = _load(self._file)
        except BadInput as error:
            self._unreadable = f"{error} `voiceprompt pair --revoke` starts afresh."
            logger.warning("Paired phones can't connect: %s", self._unreadable)
        if self._saved.grants:
            try:
                await self._listen_on(checked_address(self._saved.address))
            except VoicepromptError as error:
                logger.warning("Paired phones can't connect: %s", error)

    def current(self) -> list[Pairing]:
        if self._unreadable:
            raise BadInput(self._unreadable)
        origin = f"http://{self._saved.address}:{self._saved.port}"
        return [
            Pairing(id=grant.id, url=f"{origin}/{grant.token}/", paired_at=grant.paired_at)
            for grant in self._saved.grants
        ]

    async def add(self, address: str | None) -> Pairing:
        if self._unreadable:
            raise BadInput(self._unreadable)
        now = time.time_ns() // 1_000_000
        grant = _Grant(id=secrets.token_hex(3), token=new_token(), paired_at=now)
        async with self._changing:
            try:
                await self._listen_on(checked_address(address) if address else local_address())
                saved = self._saved.model_copy(update={"grants": (*self._saved.grants, grant)})
                _save(self._file, saved)
                self._saved = saved
            finally:
                await self._enforce()
            return self.current()[-1]

    async def revoke(self, pairing_id: str | None) -> list[str]:
        async with self._changing:
            revoked = [g for g in self._saved.grants if pairing_id in (None, g.id)]
            if pairing_id is not None and not revoked:
                hint = "`voiceprompt pair --list` shows them."
                raise BadInput(f"There is no pairing {pairing_id!r}. {hint}")
            kept = tuple(grant for grant in self._saved.grants if grant not in revoked)
            self._saved, self._unreadable = self._saved.model_copy(update={"grants": kept}), None
            # Access ends first, so that a full disk can't keep a lost phone connected.
            self._inbox.hang_up({grant.token for grant in revoked}.__contains__)
            await self._enforce()
            _save(self._file, self._saved)
            return [grant.id for grant in revoked]

    async def stop(self) -> None:
        listener, self._listener = self._listener, None
        if listener:
            await listener.stop()

    async def _enforce(self) -> None:
        self._access.admit_only(grant.token for grant in self._saved.grants)
        if not self._saved.grants:
            await self.stop()

    async def _listen_on(self, address: str) -> None:
        if self._listener and self._listener.address == address:
            return
        access = Access(hosts=[address])
        access.admit_only(grant.token for grant in self._saved.grants)
        listener = Listener(create_app(self._inbox, access), address, self._saved.port)
        self._inbox.hang_up(self._access.admits)
        await self.stop()
        listener.start()
        self._listener, self._access = listener, access
        self._saved = self._saved.model_copy(update={"address": address, "port": listener.port})


def _load(file: Path | None) -> _Saved:
    if file is None or not file.exists():
        return _Saved()
    data = parse_json(read_text(file), str(file))
    if isinstance(data, dict):
        check_version(data, VERSION, str(file))
    try:
        return _Saved.model_validate(data)
    except ValidationError:
        raise BadInput(f"{file} is damaged.") from None


def _save(file: Path | None, saved: _Saved) -> None:
    if file is None:
        return
    try:
        if saved.grants:
            write_atomically(file, json.dumps(saved.to_dict(), indent=2).encode())
        else:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise Unavailable(f"{file} can't be written: {error.strerror}.") from None
