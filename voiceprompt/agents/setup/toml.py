"""Edits TOML, and keeps its comments and layout."""

from typing import Any

import tomlrt

from voiceprompt.agents.setup.jsonc import Keys
from voiceprompt.base.textfile import parse_toml


class TomlDocument:
    def __init__(self, text: str, name: str) -> None:
        self.text, self._name = text, name
        self.data: Any = parse_toml(text, name)
        self._document = tomlrt.loads(text)

    def set(self, keys: Keys, value: Any) -> None:
        """A new table gets a header of its own, as people write them."""
        table = self._at(keys[:-1])
        while isinstance(value, dict) and [type(each) for each in value.values()] == [dict]:
            table = table.ensure_table(keys[-1])
            ((key, value),) = value.items()
            keys = (key,)
        if isinstance(value, dict) and not table.is_inline:
            value = tomlrt.Table.section(value)
        table[keys[-1]] = value
        self._read_back()

    def remove(self, keys: Keys) -> None:
        del self._at(keys[:-1])[keys[-1]]
        self._read_back()

    def has_comments(self, keys: Keys) -> bool:
        table = self._at(keys)
        has_header = not table.is_inline and table.has_header
        return has_header and any([table.header_comment, *table.header_leading_block])

    def _at(self, keys: Keys) -> Any:
        node: Any = self._document
        for key in keys:
            node = node[key]
        return node

    def _read_back(self) -> None:
        self.text = tomlrt.dumps(self._document)
        self.data = parse_toml(self.text, self._name)
