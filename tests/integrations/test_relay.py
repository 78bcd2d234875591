import pytest

import voiceprompt
from tests.support.hosts import policy_with, prompt
from voiceprompt import BadInput, Refused, Relay


def hear(relay, *replies):
    for words in replies:
        cue = relay.hear(relay.cue.turn_id, words)
    return cue


def answer(relay, **value):
    return relay.answer(relay.cue.turn_id, value)


def test_it_gives_routes_with_reasons_and_the_sentences_to_speak():
    relay = Relay(prompt("launch"))
    assert relay.routes == voiceprompt.route(prompt("launch"))
    assert list(relay.sentences) == ["target", "publish"]
    assert relay.cue.say.endswith(relay.sentences["target"])
    assert (relay.cue.field_id, relay.cue.show_screen) == ("target", True)


def test_the_models_values_the_screens_and_the_persons_words_merge():
    relay = Relay(prompt("launch"))
    assert answer(relay, selectedId="canary").turn_id is None
    cue = relay.submit(relay.view().revision, {"notes": {"type": "editText", "text": "Out now."}})
    assert (cue.field_id, cue.response) == ("publish", None)
    response = hear(relay, "yes, go ahead").response.to_dict()
    assert response["answers"]["target"]["selectedId"] == "canary"
    assert response["answers"]["notes"] == {"type": "editText", "text": "Out now.", "edited": True}
    assert response["answers"]["publish"]["value"] is True
    assert response["respondedBy"] == "mixed"


@pytest.mark.parametrize("value", [True, False])
def test_a_confirms_value_is_refused_unless_the_host_opts_in(value):
    relay = Relay(prompt("confirm"))
    with pytest.raises(Refused, match="own words"):
        answer(relay, value=value)
    assert relay.view().fields["go"].answer is None
    trusting = Relay(prompt("confirm"), trust_confirm_values=True)
    assert answer(trusting, value=value).response.answers["go"].value is value


@pytest.mark.parametrize("words", ["", "yes if the tests pass", "hmm", "Apply the patch."])
def test_words_that_are_no_consent_have_the_question_asked_again(words):
    cue = hear(Relay(prompt("confirm")), words)
    assert (cue.response, cue.field_id) == (None, "go")
    assert "Apply the patch" in cue.say


def test_an_option_named_in_the_questions_own_words_is_read_back():
    relay = Relay(prompt("menu"))
    assert hear(relay, "Option two, nightly.").response is None
    assert hear(relay, "yes").response.answers["base"].selected_id == "next"


def test_a_risky_yes_needs_the_persons_second_word_even_from_a_trusted_model():
    relay = Relay(prompt("risky"), trust_confirm_values=True)
    for _ in range(3):
        assert answer(relay, value=True).response is None
    assert hear(relay, relay.cue.say).response is None
    assert hear(relay, "confirm").response.answers["go"].value is True


def test_a_risky_option_from_the_model_is_read_back():
    relay = Relay(prompt("launch"))
    assert "production" in answer(relay, selectedId="prod").say.lower()
    assert relay.view().fields["target"].answer is None
    hear(relay, "confirm")
    assert relay.view().fields["target"].answer.selected_id == "prod"


def test_a_reply_to_a_question_that_is_over_is_refused():
    relay = Relay(prompt("launch"))
    first = relay.cue.turn_id
    hear(relay, "canary")
    with pytest.raises(Refused, match="No question"):
        relay.hear(relay.cue.turn_id, "yes")
    relay.submit(relay.view().revision, {})
    with pytest.raises(Refused, match="Publish the notes"):
        relay.hear(first, "yes")


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        ({"selectedId": "moon"}, Refused, "choose one of its options"),
        ({"type": "confirm", "value": True}, Refused, "choose an option"),
        ({"selected": "main"}, BadInput, "selectedId"),
        ("main", BadInput, "not an answer"),
    ],
)
def test_a_bad_value_says_why_and_changes_nothing(value, error, message):
    relay = Relay(prompt("menu"))
    with pytest.raises(error, match=message):
        relay.answer(relay.cue.turn_id, value)
    assert hear(relay, "main").response.answers["base"].selected_id == "main"


def test_a_value_passed_as_words_is_refused():
    with pytest.raises(BadInput, match="own words"):
        hear(Relay(prompt("confirm")), True)


def test_a_stale_submit_is_refused_and_a_cancel_has_no_answers():
    relay = Relay(prompt("launch"))
    revision = relay.view().revision
    hear(relay, "staging")
    with pytest.raises(Refused, match="changed"):
        relay.submit(revision, {})
    response = relay.cancel().response
    assert (response.cancelled, response.answers) == (True, None)


def test_with_no_screen_the_policy_refuses_or_speaks():
    request = {"fields": [prompt("launch")["fields"][2]]}
    with pytest.raises(voiceprompt.Unavailable, match="no screen"):
        Relay(request, has_screen=False)
    speaking = policy_with(dialogue={"without_screen": "speak"})
    relay = Relay(request, speaking, has_screen=False)
    assert relay.routes["regions"].rule == "no-screen"
    assert "Auckland" in relay.cue.say
    assert hear(relay, "", "", "").response.pending


def test_a_subscriber_gets_every_event_and_its_failure_is_only_logged(caplog):
    kinds = []

    def subscriber(event):
        kinds.append(type(event).__name__)
        raise ValueError

    assert hear(Relay(prompt("confirm"), on_event=subscriber), "no").response.answers
    assert kinds == ["Routed", "Asked", "Replied", "Answered", "Settled"]
    assert "subscriber failed" in caplog.text
