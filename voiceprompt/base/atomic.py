"""Writes a file so that a reader, or a crash, finds either the old content or the new."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from voiceprompt.base import system


def write_atomically(path: Path, data: bytes) -> None:
    """A new file is its owner's alone. An old one keeps its mode and owner, and a link stays one.

    Raises OSError. A hard link is cut, as by any replacement.
    """
    path = path.resolve()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(".tmp", path.name, path.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        with suppress(FileNotFoundError):
            old, new = path.stat(), draft.stat()
            if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):  # never on Windows
                with suppress(PermissionError):
                    shutil.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(old.st_mode)
        system.replace_file(draft, path)
    finally:
        draft.unlink(missing_ok=True)
