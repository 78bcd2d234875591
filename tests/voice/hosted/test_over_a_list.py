"""Replies while the choices are read out. The question ends at 2 s, and its list at 32 s."""

import pytest

from tests.support.timelines import converse, said
from voiceprompt import actions

NEXT = {"base": "next"}
CONSENT = {
    "fields": [
        {
            "type": "singleSelect",
            "id": "go",
            "label": "Merge?",
            "options": ["Yes", "No", "Only the docs"],
        }
    ]
}
ORDER = {
    "fields": [{"type": "reorder", "id": "o", "label": "Which order?", "items": ["red", "blue"]}]
}


def over_list(request, timeline):
    return converse(request, timeline, interruptible=True)


def outcomes(events):
    return [e.interpretation.outcome for _, e in events if isinstance(e, actions.Replied)]


@pytest.mark.parametrize("timeline", [[(6, "the second one")], said(5, 6, "go with nightly")])
def test_a_reply_stops_the_list(timeline):
    answers, events = over_list("menu", timeline)
    assert (answers, outcomes(events)) == (NEXT, ["answer"])
    assert events[-1][0] < 9


def test_a_host_that_cannot_stop_its_speech_says_it_all_at_once():
    answers, events = converse("menu", [(1.5, "the second one")])
    assert answers == {}
    assert "Option 1: main" in next(text for _, text in events if isinstance(text, str))


def test_a_bare_name_may_be_an_echo_so_it_is_read_back():
    assert over_list("menu", [(6, "nightly")])[0] == {}
    answers, events = over_list("menu", [(6, "nightly"), (11, "yes")])
    assert (answers, outcomes(events)) == (NEXT, ["check", "answer"])


def test_a_change_of_mind_after_the_list_has_stopped_wins():
    timeline = said(5, 6, "the first one") + said(6.8, 8, "no wait, the second one")
    assert over_list("menu", [*timeline, (13, "yes")])[0] == NEXT


@pytest.mark.parametrize("noise", ["uh-huh", "okay", "did you feed the cat"])
def test_what_means_nothing_lets_the_list_go_on_and_spoils_no_reply(noise):
    for reply_at in (20, 33):
        answers, events = over_list("menu", [(5, noise), (reply_at, "the second one")])
        assert (answers, outcomes(events)) == (NEXT, ["answer"])


@pytest.mark.parametrize("lag", [-0.2, 0.5])
def test_a_line_that_echoes_does_not_stop_the_list(lag):
    echo = [(2 + lag, "Which branch is the base?"), (5, "one"), (6, "main"), (9, "two, nightly")]
    answers, events = over_list("menu", [*echo, (33, "nightly")])
    assert (answers, outcomes(events)) == (NEXT, ["answer"])


def test_a_reply_begun_in_the_question_itself_is_none():
    assert over_list("menu", said(1.5, 3, "the second one"))[0] == {}


@pytest.mark.parametrize(
    ("request_", "reply"), [(CONSENT, "yes please"), (CONSENT, "<1>"), (ORDER, "that's fine")]
)
def test_a_yes_counts_only_after_all_was_said(request_, reply):
    assert over_list(request_, [(6, reply)])[0] == {}
    assert over_list(request_, [(6, reply), (33, reply)])[0] != {}


def test_cancel_stops_the_list():
    events = over_list("menu", [(6, "cancel")])[1]
    assert next(at for at, event in events if event == actions.Settled("cancelled")) < 10
