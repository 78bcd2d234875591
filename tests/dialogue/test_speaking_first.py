"""Commands while no question is asked."""

from dataclasses import replace

import pytest

from tests.support.replies import policy_with
from voiceprompt.dialogue.machine import Dialogue
from voiceprompt.dialogue.question import Heard, Hypothesis
from voiceprompt.dialogue.speaking_first import Command, Waiting, command_in, whats_waiting

POLICY = policy_with(dialogue={"lead_word": "computer"})


@pytest.mark.parametrize(
    ("said", "command"),
    [
        ("Computer, what's waiting?", Command.LIST),
        ("computer is anything waiting for me", Command.LIST),
        ("Computer, again.", Command.AGAIN),
        ("Um, computer, could you ask me again please", Command.AGAIN),
        ("Computer, mute.", Command.MUTE),
        ("Computer, yes.", Command.STRAY_REPLY),
        ("Computer, no.", Command.STRAY_REPLY),
        ("Computer.", None),
        ("Mute.", None),
        ("What's waiting?", None),
        ("It's that computer again.", None),
        ("Computer, don't mute.", None),
        ("Computer, again, mute.", None),
        ("Computer, mute the television.", None),
        ("Computer, three.", None),
    ],
)
def test_a_command_is_the_lead_word_and_one_phrase(said, command):
    assert command_in(Heard.from_text(said), POLICY) is command


def test_doubt_and_talk_that_goes_on_command_nothing():
    rivals = (Hypothesis("computer, mute", 0.45), Hypothesis("computer, again", 0.4))
    assert command_in(Heard(rivals, sound=True), POLICY) is None
    assert command_in(replace(Heard.from_text("computer, mute"), overran=True), POLICY) is None


def waiting(project, label, *, missed=True):
    dialogue = Dialogue({"fields": [{"type": "confirm", "id": "go", "label": label}]}, POLICY)
    dialogue.start(voice_problem="No microphone." if missed else None)
    return Waiting(project, dialogue.prompt, POLICY, dialogue.view())


def test_what_waits_is_named_by_project_and_question_and_ends_on_no_command():
    said = whats_waiting([waiting("shop", "Run the tests?"), waiting("", "Tag it?")], POLICY)
    assert said == (
        "The project shop is waiting. Run the tests? A question is waiting. Tag it? "
        "Say computer, again, to be asked aloud."
    )


def test_what_cannot_be_said_is_left_out_and_a_crowd_is_counted():
    said = whats_waiting([waiting("shop", "Open https://example.com/a?b=1 now?")] * 6, POLICY)
    assert (said.count("shop"), "example" in said, "6 are waiting" in said) == (4, False, True)
