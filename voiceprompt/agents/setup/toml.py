"""Edits TOML, and keeps its comments and layout.

tomlkit can move a user's key into a table that it adds, and drops the comment below one that it
removes. So whole tables are added and removed as text, and every edit's meaning is checked.
"""

import copy
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from voiceprompt.agents.setup.jsonc import Keys
from voiceprompt.base.errors import BadInput
from voiceprompt.base.textfile import parse_toml

_MAY_END_A_VALUE = re.compile(r"""[\]}]|"{3}|'{3}""")


class _Statement(NamedTuple):
    text: str
    keys: Keys  # none for a comment or a blank line


class TomlDocument:
    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self.text = text
        self.data: Any = parse_toml(text, name)

    def set(self, keys: Keys, value: Any) -> None:
        expected = copy.deepcopy(self.data)
        _at(expected, keys[:-1])[keys[-1]] = value
        self._take_first(self._with(keys, value), expected, keys)

    def remove(self, keys: Keys) -> None:
        expected = copy.deepcopy(self.data)
        del _at(expected, keys[:-1])[keys[-1]]
        self._take_first(self._without(keys), expected, keys)

    def has_comments(self, keys: Keys) -> bool:
        return any("#" in s.text for s in _statements(self.text) if s.keys[: len(keys)] == keys)

    def _with(self, keys: Keys, value: Any) -> Iterator[str]:
        if isinstance(value, dict):
            table = value
            for key in reversed(keys):
                table = {key: table}
            gap = "\n" if self.text.endswith("\n") else "\n\n" * bool(self.text)
            yield self.text + gap + tomlkit.dumps(table)
        document = tomlkit.parse(self.text)
        _at(document, keys[:-1])[keys[-1]] = _inline(value)
        yield document.as_string()

    def _without(self, keys: Keys) -> Iterator[str]:
        kept: list[str] = []
        for statement in _statements(self.text):
            if statement.keys[: len(keys)] != keys:
                kept.append(statement.text)
            elif statement.text.startswith("[") and kept[-1:] == ["\n"]:
                kept.pop()  # the gap that came with it
        yield "".join(kept)
        document = tomlkit.parse(self.text)
        del _at(document, keys[:-1])[keys[-1]]
        yield document.as_string()

    def _take_first(self, texts: Iterator[str], expected: Any, keys: Keys) -> None:
        with suppress(TOMLKitError, ValueError):
            for text in texts:
                with suppress(tomllib.TOMLDecodeError):
                    data = tomllib.loads(text)
                    if _meaning(data) == _meaning(expected):
                        self.text, self.data = text, data
                        return
        raise BadInput(
            f"{'.'.join(map(str, keys))} can't be changed safely as {self._name} is laid out. "
            f"Give each entry of {keys[0]} a [table] of its own, and run this again."
        )


def _statements(text: str) -> Iterator[_Statement]:
    """A statement is the fewest lines that parse on their own."""
    table: Keys = ()
    lines = ""
    for line in re.findall(r".*\n|.+", text):
        is_first, lines = not lines, lines + line
        if not (is_first or _MAY_END_A_VALUE.search(line)):
            continue
        try:
            keys = _leading_keys(tomllib.loads(lines))
        except tomllib.TOMLDecodeError:
            continue
        if lines.lstrip().startswith("["):
            table = keys
        elif keys:
            keys = table + keys
        yield _Statement(lines, keys)
        lines = ""


def _leading_keys(value: Any) -> Keys:
    if not (isinstance(value, dict) and len(value) == 1):
        return ()
    ((key, inner),) = value.items()
    return (key, *_leading_keys(inner))


def _meaning(value: Any) -> Any:
    """An empty table counts as none, since it goes with the last header that implied it."""
    if not isinstance(value, dict):
        return repr(value)  # so that nan equals itself
    return {key: meaning for key, each in value.items() if (meaning := _meaning(each))}


def _at(node: Any, keys: Keys) -> Any:
    for key in keys:
        node = node[key]
    return node


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table: InlineTable = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table
