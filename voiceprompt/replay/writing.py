"""Writes TOML for people to edit."""

from collections.abc import Mapping
from typing import Any

import tomlrt


def toml_text(data: Mapping[str, Any]) -> str:
    """The first level becomes tables, and anything deeper is written on one line."""
    document = tomlrt.Document()
    for key, value in data.items():
        if isinstance(value, Mapping):
            value = tomlrt.Table.section(value)
        elif value and isinstance(value, list) and all(isinstance(v, Mapping) for v in value):
            value = tomlrt.AoT(value)
        document[key] = value
    return tomlrt.dumps(document)
