"""Writes TOML for people to edit."""

from collections.abc import Mapping
from typing import Any

import tomlkit


def toml_text(data: Mapping[str, Any]) -> str:
    """The first level becomes tables, and anything deeper is written on one line."""
    document = tomlkit.document()
    for key, value in sorted(data.items(), key=lambda entry: _is_section(entry[1])):
        if not _is_section(value):
            document[key] = _inline(value)
        elif isinstance(value, Mapping):
            document[key] = _table(value)
        else:
            document[key] = [_table(entry) for entry in value]
    return tomlkit.dumps(document)


def _is_section(value: Any) -> bool:
    entries = value if isinstance(value, list) else [value]
    return bool(entries) and all(isinstance(entry, Mapping) for entry in entries)


def _table(data: Mapping[str, Any]) -> Any:
    table = tomlkit.table()
    table.update({key: _inline(value) for key, value in data.items()})
    return table


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(entry) for key, entry in value.items()})
    return table
