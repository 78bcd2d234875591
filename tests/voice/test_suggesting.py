"""The sentence model widens what is understood, and never approves alone."""

import json
from dataclasses import replace

import pytest

from tests.support.command import voiceprompt
from tests.support.replies import asking, describe, every_labelled_reply, holds
from voiceprompt.dialogue.confidence import understand
from voiceprompt.dialogue.question import Heard, Outcome
from voiceprompt.dialogue.understanding import read
from voiceprompt.prompt.answers import ConfirmAnswer, SingleSelectAnswer
from voiceprompt.voice import suggesting
from voiceprompt.voice.models.catalog import SENTENCE_ENCODER

EVENTS = {"type": "singleSelect", "label": "What kind of event?", "options": ["Music", "Sports"]}
CONCERT = "I'd like to go to a concert"


@pytest.fixture(autouse=True, scope="module")
def model():
    suggesting.download()


def meaning(question, said):
    return understand(question, suggesting.with_suggestions(question, Heard.from_text(said)))


@pytest.mark.parametrize(
    ("field", "said", "meant"),
    [
        (EVENTS, CONCERT, "check Music"),
        (EVENTS, "a football game, please", "check Sports"),
        (EVENTS, "I'd like to pay my taxes", "unclear"),
        (EVENTS | {"allowOther": True}, "a comedy show", "check a comedy show"),
        ({"type": "confirm"}, "Yes, you have understood me", "check yes"),
        ({"type": "confirm"}, "that's completely untrue information", "answer no"),
    ],
)
def test_what_only_the_model_supports_is_read_back(field, said, meant):
    assert describe(meaning(asking(field), said)) == meant


def test_the_model_proposes_no_yes_where_a_reply_is_known_to_be_none():
    for question, said, label in every_labelled_reply():
        if question.field.type == "confirm" and label in ("none", "not yes"):
            assert holds("not yes", meaning(question, said)), said


def test_no_suggestion_makes_a_reply_count_at_once():
    for question, said, _ in every_labelled_reply():
        ids = [choice.id for choice in question.field.choices]
        suggested = SingleSelectAnswer(selected_id=ids[-1]) if ids else ConfirmAnswer(value=True)
        if (meant := read(question, said, suggested)).outcome is Outcome.ANSWER:
            assert meant == read(question, said), said


@pytest.mark.parametrize(
    "said", ["yes if the tests pass", "sure, but not today", "that's not great", "maybe, I suppose"]
)
def test_a_veto_beats_the_model(said):
    assert holds("not yes", read(asking({"type": "confirm"}), said, ConfirmAnswer(value=True)))


def test_a_risky_yes_is_never_the_models():
    question, said = asking({"type": "confirm"}), "you have my word on it"
    risky = replace(question, field=question.field.model_copy(update={"risky": True}))
    assert describe(read(question, said, ConfirmAnswer(value=True))) == "check yes"
    assert describe(read(risky, said, ConfirmAnswer(value=True))) == "unclear"


def test_a_model_that_is_missing_or_broken_changes_nothing(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("VOICEPROMPT_CACHE", str(tmp_path))
    assert describe(meaning(asking(EVENTS), CONCERT)) == "unclear"
    SENTENCE_ENCODER.folder.mkdir()
    for name in ("model.bin", "config.json", "tokenizer.json"):
        (SENTENCE_ENCODER.folder / name).write_text("{")
    assert describe(meaning(asking(EVENTS), CONCERT)) == "unclear"
    assert "models download --again" in caplog.text


def test_the_commands_get_the_suggestions(tmp_path):
    prompt = tmp_path / "prompt.json"
    prompt.write_text(json.dumps({"fields": [EVENTS | {"id": "kind"}]}))
    heard = json.loads(voiceprompt("hear", prompt, "--say", CONCERT).stdout)
    assert (heard["outcome"], heard["answer"]["selectedId"]) == ("check", "Music")
    try:
        asked = voiceprompt("ask", prompt, "--no-browser", "--say", CONCERT, "--say", "yes")
    finally:
        voiceprompt("hub", "stop")
    response = json.loads(asked.stdout)
    assert response["answers"]["kind"]["selectedId"] == "Music"
    assert response["notes"] == {"kind": CONCERT}
