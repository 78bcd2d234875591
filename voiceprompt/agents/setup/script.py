"""A script of ours, whose settings are the JSON on its line `const SETTINGS = {...};`."""

import json
import re
from typing import Any

from voiceprompt.agents.setup.jsonc import JsonDocument, Keys
from voiceprompt.base.errors import BadInput

_SETTINGS = re.compile(r"(?ms)(?<=^const SETTINGS = )\{.*?\}(?=;$)")


class ScriptDocument:
    def __init__(self, text: str, name: str) -> None:
        found = _SETTINGS.search(text)
        if text and not found:
            raise BadInput(f"{name} is not the plugin that voiceprompt writes. Move it away first.")
        self.text = text
        self.data = JsonDocument(found[0], f"SETTINGS in {name}").data if found else {}

    @staticmethod
    def text_with(script: str, settings: dict[str, Any]) -> str:
        return _SETTINGS.sub(lambda _: json.dumps(settings), script, count=1)

    def set(self, keys: Keys, value: Any) -> None:
        self.data[keys[0]] = value
        self.text = self.text_with(self.text, self.data)

    def remove(self, keys: Keys) -> None:
        del self.data[keys[0]]
        self.text = self.text_with(self.text, self.data)

    def has_comments(self, keys: Keys) -> bool:
        return False
