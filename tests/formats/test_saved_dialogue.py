"""A dialogue that an earlier version saved still goes on. Never regenerate the sample."""

import json
from pathlib import Path

import pytest

from voiceprompt import BadInput, Dialogue, Heard, events

SAVED = (Path(__file__).parent / "dialogue-v1.json").read_text()


def say(dialogue, words):
    dialogue.handle(events.Reply(dialogue.turn.id, Heard.from_text(words)))


def test_version_1_resumes_in_the_middle_of_a_risky_read_back():
    dialogue = Dialogue.from_json(SAVED)
    say(dialogue, "yes")
    assert dialogue.view().fields["target"].answer is None
    say(dialogue, "confirm")
    dialogue.handle(events.Submit(dialogue.view().revision, {}))
    say(dialogue, "yes")
    response = dialogue.response(prompt_id="p", at_ms=0)
    assert response.answers["target"].selected_id == "prod"
    assert response.answers["notes"].text == "Out now."
    assert response.answers["regions"].ordered_ids == ("oslo", "lisbon")
    assert response.answers["publish"].value is True


def test_version_2_resumes_with_two_fields_read_back_and_a_grant_to_offer():
    dialogue = Dialogue.from_json((Path(__file__).parent / "dialogue-v2.json").read_text())
    for words in ("yes", "yes, for this session", "confirm"):
        say(dialogue, words)
    answers = dialogue.response(prompt_id="p", at_ms=0).answers
    assert [answer.plain for answer in answers.values()] == ["Tuesday", "Evening", "session"]


@pytest.mark.parametrize(
    "text",
    [SAVED[:500], "[]", "{}", '{"version": 1}', json.dumps(json.loads(SAVED) | {"version": 3})],
    ids=["cut off", "a list", "empty", "no state", "from a later version"],
)
def test_anything_else_is_bad_input(text):
    with pytest.raises(BadInput, match="saved dialogue"):
        Dialogue.from_json(text)
