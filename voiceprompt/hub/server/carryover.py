"""What a new prompt takes over from the same request, asked before and never delivered.

All of it arrives as drafts, which only a fresh submit can send.
"""

import hashlib
import json

from voiceprompt.hub.store.prompts import DAY_MS, StoredPrompt
from voiceprompt.prompt.answers import Answer
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing.policy import Policy
from voiceprompt.routing.router import route_prompt

KEPT_MS = DAY_MS


def likeness_of(project: str, prompt: Prompt) -> str:
    return hashlib.sha256(json.dumps([project, prompt.to_dict()]).encode()).hexdigest()


def drafts_from(entry: StoredPrompt) -> dict[str, Answer]:
    if entry.view.status == "cancelled":
        return {}
    is_withdrawn = entry.view.status == "withdrawn"
    found = {}
    for field_id, field in entry.view.fields.items():
        if (value := field.draft or field.answer) is None:
            continue
        was_spoken = field.draft is None and field.answered_by == "voice"
        # A draft calls the person to the screen. To say one word again is less trouble.
        is_one_word = value.type == "confirm" or (was_spoken and value.type == "singleSelect")
        if not (is_withdrawn and is_one_word) and not (was_spoken and entry.terms.scripted):
            found[field_id] = value
    return found


def only_on_screen(drafts: dict[str, Answer], prompt: Prompt, policy: Policy) -> dict[str, Answer]:
    """A draft keeps its field from being asked aloud, which would put a script out of step."""
    routes = route_prompt(prompt, policy)
    return {name: draft for name, draft in drafts.items() if routes[name].channel == "screen"}
