"""All that we need in one agent's settings."""

from dataclasses import dataclass
from pathlib import Path

from voiceprompt.agents.setup.entries import Entry, Server
from voiceprompt.agents.setup.files import SettingsFile


@dataclass(frozen=True)
class Target:
    server: Server
    others: tuple[Entry, ...] = ()
    next_step: str = "Restart the agent."

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (self.server, *self.others)

    def read(self) -> dict[Path, SettingsFile]:
        return {path: SettingsFile(path) for path in dict.fromkeys(e.path for e in self.entries)}

    def changes(self, *, install: bool) -> list[SettingsFile]:
        """The files that would differ, none of them saved yet."""
        files = self.read()
        for entry in self.entries:
            (entry.add if install else entry.remove)(files[entry.path])
        return [file for file in files.values() if file.changed]
