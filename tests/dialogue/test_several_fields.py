"""What the dialogue does with a reply that bears on other fields than the one that was asked."""

import pytest

from tests.support.conversation import Conversation
from voiceprompt import Dialogue, events
from voiceprompt.dialogue import turns
from voiceprompt.dialogue.question import Interpretation, Outcome
from voiceprompt.prompt.answers import ConfirmAnswer, SingleSelectAnswer


def menu(name, *options):
    return {"type": "singleSelect", "id": name, "label": f"Which {name}?", "options": options}


BOOKING = {
    "fields": [
        menu("day", "Tuesday", "Friday"),
        menu("time", "Morning", "Evening", "Drop my other booking"),
        {"type": "confirm", "id": "book", "label": "Book the appointment?"},
    ]
}


def pick(option):
    return SingleSelectAnswer(selected_id=option)


@pytest.fixture
def mean(monkeypatch):
    """Replies with a given meaning, whatever words would have it."""

    def reply(talk, outcome, **meaning):
        with monkeypatch.context() as patch:
            patch.setattr(turns, "understand", lambda *_: Interpretation(outcome, **meaning))
            talk.say("words")

    return reply


def answered(talk):
    return {name: field.answer for name, field in talk.view.fields.items() if field.answer}


@pytest.fixture
def both(mean):
    talk = Conversation(BOOKING)
    mean(talk, Outcome.ANSWER, answer=pick("Tuesday"), ahead=(("time", pick("Evening")),))
    return talk


def test_two_fields_in_one_breath_have_one_read_back(both):
    assert both.said == "I heard Tuesday, and Evening. Is that what you meant?"
    assert answered(both) == {}
    both.dialogue = Dialogue.from_json(both.dialogue.to_json())
    both.say("yes")
    assert answered(both) == {"day": pick("Tuesday"), "time": pick("Evening")}
    assert both.said.startswith("Book the appointment?")


def test_a_no_to_the_read_back_drops_them_all(both):
    both.say("no", "Friday")
    assert answered(both) == {"day": pick("Friday")}


def test_a_change_to_one_keeps_the_other(both, mean):
    both.say("no, Friday")
    assert both.said.startswith("I heard Friday, and Evening.")
    mean(both, Outcome.ANSWER, answer=pick("Friday"), ahead=(("time", pick("Morning")),))
    assert both.said.startswith("I heard Friday, and Morning.")


def test_a_field_that_was_touched_meanwhile_is_left_alone(both):
    both.do(events.Edit("time", pick("Morning")))
    both.say("yes")
    assert answered(both) == {"day": pick("Tuesday")}


@pytest.mark.parametrize(
    "ahead", [("book", ConfirmAnswer(value=True)), ("time", pick("Drop my other booking"))]
)
def test_a_confirm_or_a_risky_choice_waits_for_its_own_question(mean, ahead):
    talk = Conversation(BOOKING)
    mean(talk, Outcome.ANSWER, answer=pick("Tuesday"), ahead=(ahead,))
    assert answered(talk) == {"day": pick("Tuesday")}


def test_a_correction_reopens_the_field_that_it_names_and_no_other(mean):
    talk = Conversation(BOOKING)
    talk.say("Tuesday", "Evening")
    assert [field.id for field in talk.dialogue.turn.question.earlier] == ["time", "day"]
    mean(talk, Outcome.BACK, field_id="day", correction=pick("Friday"))
    assert talk.said.startswith("I heard Friday.")
    talk.say("yes")
    assert answered(talk) == {"day": pick("Friday"), "time": pick("Evening")}
    assert talk.view.asking == "book"


@pytest.mark.parametrize("said", ["No, Friday morning.", "Yes, but Friday in the morning."])
def test_a_correction_of_two_fields_changes_both(said):
    talk = Conversation(BOOKING)
    talk.say("Tuesday", "Evening", said)
    assert talk.said.startswith("I heard Friday, and Morning.")
    talk.say("yes")
    assert answered(talk) == {"day": pick("Friday"), "time": pick("Morning")}


@pytest.mark.parametrize("said", ["Friday at three.", "Three on Friday."])
def test_another_option_of_an_earlier_field_is_a_correction_with_no_word_that_says_so(said):
    talk = Conversation({"fields": [BOOKING["fields"][0], menu("time", "2:00 PM", "3:00 PM")]})
    talk.say("Tuesday", said)
    assert talk.said.startswith("I heard Friday")
