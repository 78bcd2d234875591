"""The table of stages and outcomes with which transitions.py opens."""

import pytest

from tests.support.conversation import Conversation
from voiceprompt import actions

MENU = {"type": "singleSelect", "options": ["staging", "canary", "production"], "allowOther": True}
CONFIRM = {"type": "confirm", "label": "Run the tests?"}
RISKY = CONFIRM | {"risky": True}
LIST = {"type": "multiSelect", "items": ["lint", "types"]}


@pytest.mark.parametrize(
    ("field", "replies", "outcome", "stage"),
    [
        (CONFIRM, ["yes"], "answer", None),
        (CONFIRM, ["no"], "answer", None),
        (MENU, ["canary"], "answer", None),
        (LIST, ["lint"], "check", "reading_back"),
        (RISKY, ["yes"], "check", "confirming_risk"),
        (RISKY, ["confirm"], "unclear", "asking"),
        (LIST, ["lint", "yes"], "answer", None),
        (LIST, ["lint", "confirm"], "answer", None),
        (LIST, ["lint", "no"], "reject", "asking"),
        (LIST, ["lint", "types"], "check", "reading_back"),
        (RISKY, ["yes", "yes"], "unclear", "confirming_risk"),
        (RISKY, ["yes", "no"], "answer", None),
        (RISKY, ["yes", "confirm"], "answer", None),
        (MENU, ["production", "no"], "reject", "asking"),
        (MENU, ["production", "canary"], "check", "reading_back"),
        (MENU, ["something else"], "dictate", "dictating"),
        (MENU, ["something else", "yes"], "check", "reading_back"),
        (MENU, ["something else", "repeat"], "repeat", "dictating"),
        (LIST, ["lint", ""], "silence", "reading_back"),
        (LIST, ["lint", "help"], "help", "reading_back"),
        (LIST, ["lint", "wait"], "wait", "reading_back"),
        (LIST, ["lint", "show me"], "screen", None),
        (LIST, ["lint", "cancel"], "cancel", None),
    ],
)
def test_a_reply_has_its_outcome_and_its_next_stage(field, replies, outcome, stage):
    talk = Conversation({"fields": [{"id": "a", "label": "Which?"} | field]})
    talk.say(*replies)
    (replied,) = talk.just(actions.Replied)
    assert (replied.interpretation.outcome, talk.view.stage) == (outcome, stage)
