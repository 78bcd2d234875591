"""Once a dialogue is made, it opens no file: not a language, a model or a module."""

import subprocess
import sys

from rigs.samples import ROOT

CONVERSATION = """
import sys
from voiceprompt import Dialogue, Heard, events

dialogue = Dialogue({"fields": [
    {"type": "singleSelect", "id": "a", "label": "Where?", "options": ["**staging**", "nightly"]},
    {"type": "multiSelect", "id": "b", "label": "Which checks?", "items": ["lint", "types"]},
    {"type": "reorder", "id": "c", "label": "In which order?", "items": ["red", "green"]},
    {"type": "editText", "id": "d", "label": "The note", "initialText": "Out *now*."},
    {"type": "confirm", "id": "e", "label": "Delete the old build?"},
]})
opened = []
sys.addaudithook(
    lambda event, args: event in ("open", "os.listdir", "os.scandir") and opened.append(args[0])
)
dialogue.start()
for said in ("purple monkey dishwasher", "help", "the first one", "lint and types", "yes",
             "swap them", "yes", "change now to today", "yes", "that would suit me nicely",
             "yes", "confirm"):
    if dialogue.turn:
        dialogue.handle(events.Reply(dialogue.turn.id, Heard.from_text(said)))
print(dialogue.status, opened)
"""


def test_a_whole_conversation_opens_no_file():
    done = subprocess.run(
        [sys.executable, "-c", CONVERSATION], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert done.stdout.strip() == "answered []"
