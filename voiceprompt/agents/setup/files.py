"""One of an agent's settings files: read whole, changed in memory, then replaced at once."""

import codecs
import difflib
import os
import tempfile
import time
from pathlib import Path
from typing import Any

from voiceprompt.agents.setup.jsonc import JsonDocument, Keys
from voiceprompt.agents.setup.toml import TomlDocument
from voiceprompt.base.errors import BadInput, Unavailable
from voiceprompt.base.textfile import decode


class SettingsFile:
    def __init__(self, path: Path) -> None:
        """Raises BadInput if the file is there and can't be understood."""
        self.path = path
        self._bytes = self._read()
        text = decode(self._bytes or b"", str(path))
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._before = text.replace("\r\n", "\n").replace("\r", "\n")
        kind = TomlDocument if path.suffix == ".toml" else JsonDocument
        self._document = kind(self._before, str(path))
        self.changed = False

    def get(self, keys: Keys, kind: type = object) -> Any:
        """The value, or None. Raises BadInput where the file has another shape."""
        value = self._document.data
        for depth, key in enumerate(keys):
            self._expect(keys[:depth], value, dict if isinstance(key, str) else list)
            value = value.get(key) if isinstance(key, str) else next(iter(value[key:]), None)
            if value is None:
                return None
        self._expect(keys, value, kind)
        return value

    def set(self, keys: Keys, value: Any) -> None:
        """Objects are merged, so that the user's own keys in them stay."""
        old = self.get(keys)
        if isinstance(old, dict) and isinstance(value, dict):
            for key, each in value.items():
                self.set((*keys, key), each)
        elif self.get(keys[:-1]) is None:
            self.set(keys[:-1], {keys[-1]: value} if isinstance(keys[-1], str) else [value])
        elif old != value:
            self._document.set(keys, value)
            self.changed = True

    def append(self, keys: Keys, value: Any) -> None:
        self.set((*keys, len(self.get(keys, list) or ())), value)

    def remove(self, keys: Keys) -> None:
        """Also removes the containers that this leaves with nothing in them."""
        if self.get(keys) is None:
            return
        self._document.remove(keys)
        self.changed = True
        parent = keys[:-1]
        if parent and self.get(parent) in ({}, []) and not self._document.has_comments(parent):
            self.remove(parent)

    def diff(self) -> str:
        lines = difflib.unified_diff(
            self._before.splitlines(),
            self._document.text.splitlines(),
            str(self.path),
            str(self.path),
            n=1,  # these files hold keys to other services, so little else of them is printed
            lineterm="",
        )
        return "\n".join(lines)

    def save(self) -> Path | None:
        """Returns the backup, if there was a file to back up."""
        data = self._document.text.replace("\n", self._newline).encode()
        if self._bytes and self._bytes.startswith(codecs.BOM_UTF8):
            data = codecs.BOM_UTF8 + data
        if self._read() != self._bytes:
            raise Unavailable(f"{self.path} was changed meanwhile. Run the command again.")
        try:
            backup = None if self._bytes is None else self._back_up(self._bytes)
            _replace(self.path.resolve(), data)  # a link into a folder of dotfiles stays a link
        except OSError as error:
            raise Unavailable(
                f"{self.path} can't be written, and is as it was: {error.strerror}. "
                "Check its permissions and the free space."
            ) from None
        return backup

    def _back_up(self, data: bytes) -> Path:
        prefix = f"{self.path.name}.{time.strftime('%Y%m%d-%H%M%S')}-"
        handle, name = tempfile.mkstemp(".bak", prefix, self.path.parent)
        _write(handle, data)
        return Path(name)

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise BadInput(f"{self.path} can't be read: {error.strerror}.") from None

    def _expect(self, keys: Keys, value: Any, kind: type) -> None:
        if not isinstance(value, kind):
            place = ".".join(map(str, keys)) or "the top level"
            shape = "a list" if kind is list else "an object"
            raise BadInput(f"In {self.path}, {place} should be {shape}. Correct it first.")


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(".tmp", path.name, path.parent)
    draft = Path(name)
    try:
        _write(handle, data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _write(handle: int, data: bytes) -> None:
    with os.fdopen(handle, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(handle)
