"""Edits TOML, and keeps its comments and layout."""

from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from voiceprompt.agents.setup.jsonc import Keys
from voiceprompt.base.textfile import parse_toml


class TomlDocument:
    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._load(text)

    def set(self, keys: Keys, value: Any) -> None:
        document = tomlkit.parse(self.text)
        parent = _at(document, keys[:-1])
        if isinstance(value, dict) and isinstance(parent, InlineTable):
            value = _inline(value)
        parent[keys[-1]] = value
        self._load(document.as_string())

    def remove(self, keys: Keys) -> None:
        document = tomlkit.parse(self.text)
        parent = _at(document, keys[:-1])
        # A comment above the next table is parsed as the end of this one.
        lines = parent[keys[-1]].as_string().splitlines(keepends=True)
        last = max((n for n, line in enumerate(lines) if line.strip()[:1] not in "#"), default=0)
        after = "".join(lines[last + 1 :]).lstrip("\n")
        del parent[keys[-1]]
        text = document.as_string()
        if after:
            at = _start_of_removal(self.text, text)
            text = text[:at] + after + text[at:]
        self._load(text if self.text.endswith("\n\n") else text.rstrip("\n") + "\n" * bool(text))

    def has_comments(self, keys: Keys) -> bool:
        return "#" in _at(tomlkit.parse(self.text), keys).as_string()

    def _load(self, text: str) -> None:
        self.data: Any = parse_toml(text, self._name)
        self.text = text


def _at(node: Any, keys: Keys) -> Any:
    for key in keys:
        node = node[key]
    return node


def _inline(values: dict[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update({k: _inline(v) if isinstance(v, dict) else v for k, v in values.items()})
    return table


def _start_of_removal(before: str, after: str) -> int:
    at = 0
    for old, new in zip(before.splitlines(True), after.splitlines(True), strict=False):
        if old != new:
            break
        at += len(old)
    return at
