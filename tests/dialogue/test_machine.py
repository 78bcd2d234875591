import pytest

from rigs.samples import sample
from tests.support.conversation import Conversation
from voiceprompt import BadInput, Dialogue, Heard, Refused, actions, events
from voiceprompt.prompt.answers import (
    ConfirmAnswer,
    EditTextAnswer,
    ReorderAnswer,
    SingleSelectAnswer,
)
from voiceprompt.routing.loading import policy_from

YES, NO = ConfirmAnswer(value=True), ConfirmAnswer(value=False)
CANARY = SingleSelectAnswer(selected_id="canary")
NOTES = EditTextAnswer(text="New notes")
PENDING = {"pending": True, "promptId": "p"}
TARGET, _, _, PUBLISH = (field.to_dict() for field in sample("launch").fields)
TWO_SPOKEN = {"fields": [TARGET, PUBLISH]}


def confirm(**more):
    return {"fields": [{"type": "confirm", "id": "go", "label": "Go on?", **more}]}


@pytest.fixture
def at_publish():
    talk = Conversation(sample("launch"))
    talk.say("staging")
    talk.submit()
    return talk


def test_both_halves_merge_into_one_response():
    talk = Conversation(sample("launch"))
    assert talk.just(actions.ShowScreen)
    assert "Where should it go first?" in talk.said
    talk.say("staging")
    assert talk.view.asking is None
    assert "Announcement" in talk.said
    talk.submit(notes=NOTES)
    assert "Publish the notes now?" in talk.said
    talk.say("yes")
    response = talk.response
    assert list(response["answers"]) == ["target", "notes", "regions", "publish"]
    assert response["answers"]["notes"] == {"type": "editText", "text": "New notes", "edited": True}
    assert list(response["channels"].values()) == ["voice", "screen", "screen", "voice"]
    assert response["respondedBy"] == "mixed"


def test_a_prompt_that_is_all_voice_opens_no_screen():
    talk = Conversation(confirm())
    assert not talk.just(actions.ShowScreen)
    talk.say("no")
    assert talk.response["answers"] == {"go": {"type": "confirm", "value": False}}
    assert talk.response["respondedBy"] == "voice"


def test_a_policy_with_no_voice_rule_says_nothing():
    assert Conversation(confirm(), "screen-only").said == ""


@pytest.mark.parametrize("reply", ["", "purple monkey"])
def test_a_miss_is_asked_again_in_other_words_and_then_handed_over(reply):
    talk = Conversation(confirm(defaultValue=True))
    first = talk.said
    talk.say(reply)
    assert talk.said != first
    talk.say(reply, reply)
    assert talk.just(actions.ShowScreen)
    assert talk.view.fields["go"].channel == "screen"
    assert talk.response == PENDING


@pytest.mark.parametrize("reply", ["repeat", "help", "hold on", "go back"])
def test_commands_cost_no_retry_but_cannot_go_on_for_ever(reply):
    talk = Conversation(confirm())
    talk.say(*[reply] * 19)
    assert talk.view.asking == "go"
    talk.say(reply)
    assert talk.view.fields["go"].channel == "screen"


def test_wait_listens_longer_without_asking_again():
    talk = Conversation(confirm())
    talk.say("hold on")
    assert (talk.dialogue.turn.text, talk.dialogue.turn.timeout_seconds) == ("", 60)


def test_a_cancel_has_no_answers():
    talk = Conversation(TWO_SPOKEN)
    talk.say("staging", "cancel")
    assert talk.response == {
        "cancelled": True,
        "respondedBy": "voice",
        "respondedAt": 1,
        "promptId": "p",
    }


def test_a_risky_yes_needs_a_second_different_word():
    talk = Conversation(sample("risky"))
    talk.say("yes", "yes")
    assert talk.response == PENDING
    talk.say("confirm")
    assert talk.response["answers"]["go"]["value"] is True


def test_the_second_word_alone_does_not_skip_the_read_back():
    talk = Conversation(sample("risky"))
    talk.say("confirm")
    assert talk.response == PENDING


def test_a_doubled_yes_does_not_fill_the_next_field():
    talk = Conversation({"fields": [PUBLISH, PUBLISH | {"id": "again"}]})
    doubled = events.Reply(talk.dialogue.turn.id, Heard.from_text("yes"))
    talk.do(doubled)
    talk.do(doubled)
    assert talk.view.asking == "again"
    assert talk.response == PENDING


def test_a_fault_of_the_voice_moves_the_field_with_its_reason():
    talk = Conversation(TWO_SPOKEN)
    talk.do(events.VoiceFailed(talk.dialogue.turn.id, "The headset was unplugged."))
    assert talk.view.fields["target"].reason == "The headset was unplugged."
    talk.submit(target=CANARY)
    assert talk.view.asking == "publish"


def test_with_no_voice_everything_is_on_the_screen_until_asked_aloud():
    talk = Conversation(TWO_SPOKEN, voice_problem="There is no microphone.")
    assert talk.said == ""
    assert {field.reason for field in talk.view.fields.values()} == {"There is no microphone."}
    talk.do(events.AskAloud())
    assert talk.view.asking == "target"


def test_in_whole_prompt_mode_a_hand_over_takes_the_rest_along():
    policy = policy_from({"version": 1, "mode": "whole-prompt"}, source="test", name="test")
    talk = Conversation(TWO_SPOKEN, policy)
    talk.say("show me")
    assert {field.channel for field in talk.view.fields.values()} == {"screen"}


def test_with_no_screen_giving_up_is_no_answer():
    talk = Conversation(confirm(defaultValue=True), has_screen=False)
    talk.say("show me", "", "", "")
    assert talk.just(actions.Settled)
    assert talk.response == PENDING | {"reason": "no_reply", "heard": "show me"}


def test_the_screen_may_answer_everything():
    talk = Conversation(sample("launch"))
    talk.submit(target=CANARY, publish=NO)
    assert talk.just(actions.Hush)
    assert talk.response["respondedBy"] == "screen"


def test_submitting_the_screens_part_leaves_a_spoken_default_to_the_voice():
    talk = Conversation({"fields": [TARGET, PUBLISH | {"defaultValue": True}]})
    talk.say("show me")
    talk.submit(target=CANARY)
    assert talk.view.asking == "publish"
    assert talk.response == PENDING


def test_a_confirm_on_the_screen_needs_a_value_or_a_default():
    talk = Conversation(confirm(), "screen-only")
    with pytest.raises(Refused, match="choose Yes or No"):
        talk.submit()
    talk = Conversation(confirm(defaultValue=True), "screen-only")
    talk.submit()
    assert talk.response["answers"]["go"]["value"] is True


def test_an_untouched_default_does_not_override_a_spoken_no():
    talk = Conversation({"fields": [PUBLISH | {"defaultValue": True}, TARGET]})
    talk.say("no", "show me")
    talk.submit(target=CANARY)
    assert talk.response["answers"]["publish"]["value"] is False


def test_a_submit_of_a_stale_view_is_refused():
    talk = Conversation(sample("launch"))
    shown = talk.view.revision
    talk.say("staging")
    with pytest.raises(Refused, match="changed just now"):
        talk.do(events.Submit(shown, {"publish": YES}))


def test_a_refused_submit_changes_nothing():
    talk = Conversation(sample("launch"))
    before = talk.view
    with pytest.raises(Refused, match="Rollout order"):
        talk.submit(target=CANARY, regions=ReorderAnswer(ordered_ids=["oslo"]))
    assert talk.view == before


def test_a_settled_prompt_takes_nothing_more():
    talk = Conversation(confirm())
    talk.say("no")
    with pytest.raises(Refused, match="already answered"):
        talk.submit(go=YES)
    talk.do(events.Withdraw())
    assert talk.response["answers"]["go"]["value"] is False


def test_an_edit_holds_the_prompt_open_and_the_voice_says_so(at_publish):
    late = events.Reply(at_publish.dialogue.turn.id, Heard.from_text("yes"))
    at_publish.do(events.Edit("notes", NOTES))
    assert at_publish.just(actions.Hush)
    assert at_publish.just(actions.Say)
    at_publish.do(late)
    assert at_publish.response == PENDING
    at_publish.submit()
    at_publish.say("yes")
    assert at_publish.response["answers"]["notes"]["text"] == "New notes"


def test_an_edit_that_is_taken_back_lets_the_voice_go_on(at_publish):
    at_publish.do(events.Edit("target", CANARY))
    at_publish.do(events.Edit("target", SingleSelectAnswer(selected_id="staging")))
    assert at_publish.view.asking == "publish"


def test_a_touch_stops_the_question_for_a_while():
    talk = Conversation(confirm())
    talk.do(events.Touch("go"))
    assert talk.view.asking is None
    [timer] = talk.just(actions.StartTimer)
    talk.do(events.TimerDone(timer.timer_id))
    assert talk.view.asking == "go"


def test_a_spoken_confirm_is_asked_again_when_a_field_before_it_changes():
    talk = Conversation({"fields": [TARGET, PUBLISH, PUBLISH | {"id": "tell"}]})
    talk.say("staging", "yes")
    talk.submit(target=CANARY, publish=YES, tell=YES)
    assert talk.view.asking == "publish"
    assert talk.response == PENDING


def test_a_change_on_the_screen_restarts_a_risky_read_back():
    talk = Conversation({"fields": [TARGET, PUBLISH | {"risky": True}]})
    talk.say("staging", "yes")
    talk.submit(target=CANARY)
    talk.say("confirm")
    assert talk.response == PENDING


def test_going_back_asks_the_field_before():
    talk = Conversation(TWO_SPOKEN)
    talk.say("staging", "go back", "canary", "yes")
    assert talk.response["answers"]["target"]["selectedId"] == "canary"


def test_a_correction_is_read_back():
    talk = Conversation(TWO_SPOKEN)
    talk.say("staging", "no, I meant canary")
    assert talk.view.asking == "target"
    talk.say("yes", "yes")
    assert talk.response["answers"]["target"]["selectedId"] == "canary"


def test_going_back_to_the_screen_keeps_what_was_submitted():
    talk = Conversation({"fields": [sample("launch").fields[1].to_dict(), PUBLISH]})
    talk.submit(notes=NOTES)
    talk.say("go back")
    assert talk.view.fields["notes"].draft.text == "New notes"


def test_a_changed_list_counts_only_after_its_read_back():
    talk = Conversation(sample("agenda"))
    talk.say("swap one and two", "no", "three, one, two")
    assert talk.view.fields["topics"].answer is None
    talk.say("yes")
    assert talk.view.fields["topics"].answer.ordered_ids == ("office", "budget", "hiring")


def test_dictation_that_is_handed_over_is_kept_as_a_draft():
    talk = Conversation(sample("message"))
    talk.say("dictate", "Retry the upload twice", "show me")
    assert talk.view.fields["message"].draft.text == "Retry the upload twice"


def test_answers_that_were_filled_in_take_a_fresh_submit():
    talk = Conversation(confirm(), drafts={"go": YES})
    assert talk.just(actions.ShowScreen)
    assert talk.response == PENDING
    talk.submit()
    assert talk.response["channels"] == {"go": "screen"}


def test_a_saved_dialogue_goes_on_in_mid_turn():
    talk = Conversation(sample("risky"))
    talk.say("yes")
    talk.dialogue = Dialogue.from_json(talk.dialogue.to_json())
    talk.say("confirm")
    assert talk.response["answers"]["go"]["value"] is True


@pytest.mark.parametrize("text", ["[]", "{}", '{"version": 9}', "{"])
def test_a_damaged_save_is_bad_input(text):
    with pytest.raises(BadInput):
        Dialogue.from_json(text)


def test_starting_again_says_the_opening_again():
    talk = Conversation({"title": "Schema change", **confirm()})
    talk.do(events.VoiceOff("Muted."))
    talk.last = talk.dialogue.start()
    assert talk.said.startswith("Schema change.")
