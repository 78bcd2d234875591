"""Talk that is not for us sends a question to the screen without more tries."""

import pytest

from tests.support.conversation import Conversation
from voiceprompt import Heard, actions, events

CONFIRM = {"fields": [{"type": "confirm", "id": "go", "label": "Go on?"}]}


@pytest.mark.parametrize(
    ("heard", "has_screen", "is_asked_again"),
    [
        ({"overran": True, "seconds": 10}, True, False),
        ({"early": True, "seconds": 3}, True, False),
        ({"early": True, "seconds": 3}, False, False),
        ({"early": True, "seconds": 0.5}, True, True),
        ({"crowded": True, "seconds": 3}, True, False),
        ({"crowded": True, "seconds": 0.5}, True, True),
        ({"seconds": 6}, True, True),
        ({"overran": True, "seconds": 10}, False, True),
    ],
)
def test_only_long_speech_that_ignores_the_question_ends_the_tries(
    heard, has_screen, is_asked_again
):
    talk = Conversation(CONFIRM, has_screen=has_screen)
    (ask,) = talk.just(actions.Ask)
    talk.do(events.Reply(ask.turn.id, Heard(sound=True, **heard)))
    assert bool(talk.just(actions.Ask)) is is_asked_again
    assert bool(talk.just(actions.ShowScreen)) is (has_screen and not is_asked_again)
