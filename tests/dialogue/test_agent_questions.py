"""Questions as coding agents write them: long descriptions, paths, a recommendation."""

import pytest

from tests.support.conversation import Conversation
from tests.support.replies import asking, describe, policy_with
from voiceprompt import actions
from voiceprompt.dialogue.understanding import read

STORES = [
    ("SQLite (Recommended)", "One file in `var/lib/shop.db`, with nothing to run beside the app."),
    ("Postgres", "A separate server, which copes better with many writers at the same time."),
    ("Flat files", "Easy to read and to compare, but slow once there are thousands of them."),
]
QUESTION = "The carts are kept in memory today. Where should they be stored?"


def menu(options=STORES, label=QUESTION, kind="singleSelect", **more):
    entries = [
        {"id": str(place), "label": name, "description": description}
        for place, (name, description) in enumerate(options, 1)
    ]
    return {"type": kind, "id": "q", "label": label, "options": entries, "allowOther": True} | more


def talk_about(field, policy="default"):
    return Conversation({"fields": [field]}, policy)


def test_a_long_question_says_its_labels_and_offers_the_rest():
    assert talk_about(menu()).said == (
        f"{QUESTION} 1, S Q lite, which is recommended. 2, postgres. 3, Flat files. "
        "Details on request. Which will it be?"
    )


def test_a_policy_can_have_every_description_said():
    patient = policy_with(dialogue={"brief_after_seconds": 60})
    assert "One file in shop dot D B, with nothing" in talk_about(menu(), patient).said


@pytest.mark.parametrize("miss", ["", "purple monkey"])
def test_a_second_asking_is_shorter(miss):
    talk = talk_about(menu(allowOther=False))
    first = talk.said
    talk.say(miss)
    assert "Where should they be stored? 1, S Q lite" in talk.said
    assert len(talk.said.split()) < len(first.split())


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("Tell me more about two.", "postgres: A separate server"),
        ("What does flat files mean?", "Flat files: Easy to read"),
        ("What's the difference?", "S Q lite: One file in shop dot D B"),
        ("Which do you recommend?", "S Q lite, which is recommended."),
    ],
)
def test_a_description_is_said_on_request(said, told):
    talk = talk_about(menu())
    talk.say(said)
    assert talk.said.startswith(told)
    talk.say("the second one")
    assert talk.response["answers"]["q"]["selectedId"] == "2"


def test_a_description_that_cannot_be_said_is_shown_on_request():
    talk = talk_about(menu([*STORES, ("Hosted", "See https://example.com/pricing for the cost.")]))
    talk.say("tell me more about hosted")
    assert talk.just(actions.ShowScreen)


def test_an_option_that_is_called_details_is_chosen():
    assert (
        describe(read(asking(menu([("Summary", "a"), ("Details", "b")])), "details")) == "answer 2"
    )


def test_a_description_that_makes_an_option_risky_is_always_said_with_its_whole_path():
    talk = talk_about(menu([*STORES, ("Start afresh", "Deletes var/lib/shop.db first.")]))
    warning = "Deletes var slash lib slash shop dot D B first."
    assert warning in talk.said
    talk.say("")
    assert warning in talk.said


def test_a_risky_description_is_said_with_its_operators():
    talk = talk_about(menu([*STORES, ("Rebuild", "Runs `make clean && rm shop.db`.")]))
    assert "make clean and then R M shop dot D B" in talk.said


def test_details_are_offered_once_in_a_prompt():
    talk = Conversation({"fields": [menu(), menu(id="again")]})
    talk.say("Postgres")
    assert talk.said.endswith("3, Flat files. Which will it be?")


@pytest.mark.parametrize(
    ("labels", "said"),
    [
        (["/pr-review", "/review"], "slash review"),
        (["Environment variable", "--verbose flag"], "dash dash verbose flag"),
        (["lib/shop/order.rb", "lib/shop/cart.rb"], "cart dot rb"),
        (["web/index.html", "shop/index.html"], "shop slash index dot html"),
        (["C", "C++"], "C plus plus"),
    ],
)
def test_a_label_is_taken_as_it_was_said(labels, said):
    assert describe(read(asking(menu([(label, None) for label in labels])), said)) == "answer 2"


def test_labels_that_only_count_come_with_their_descriptions():
    options = [(f"Option {letter}", text) for letter, (_, text) in zip("ABC", STORES, strict=True)]
    assert "A separate server" in talk_about(menu(options)).said


@pytest.mark.parametrize(
    ("said", "meaning"),
    [
        ("Go with your recommendation.", "answer 1"),
        ("The recommended one, please", "answer 1"),
        ("Maybe what you recommend", "check 1"),
        ("SQLite", "answer 1"),
    ],
)
def test_a_recommendation_can_be_taken(said, meaning):
    assert describe(read(asking(menu()), said)) == meaning


@pytest.mark.parametrize("said", ["Not the recommended one", "Don't go with your recommendation"])
def test_a_recommendation_that_is_refused_is_not_taken(said):
    meant = read(asking(menu()), said)
    assert getattr(meant.answer, "selected_id", None) != "1"


def test_with_no_recommendation_none_is_taken():
    meant = read(asking(menu(STORES[1:])), "go with your recommendation")
    assert (meant.answer, meant.hint) == (None, "None of them is recommended.")


def previewed(*labels):
    options = [
        {"label": label, "description": "As drawn", "preview": label * 3} for label in labels
    ]
    return {"type": "singleSelect", "id": "q", "label": "Which layout?", "options": options}


def test_options_that_only_their_previews_tell_apart_are_shown():
    assert "previews" in talk_about(previewed("Layout A", "Layout B")).view.fields["q"].reason
    assert "Say show me for the previews." in talk_about(previewed("Sidebar", "Top bar")).said


@pytest.mark.parametrize("limit", [{"minSelected": 1}, {"maxSelected": 2}])
def test_what_would_be_refused_is_never_offered(limit):
    talk = talk_about(menu(kind="multiSelect", **limit))
    for said in ("", "help"):
        talk.say(said)
        assert not {"none", "all"} & set(talk.said.replace(",", "").split())


@pytest.mark.parametrize(
    ("label", "description", "meaning"),
    [
        ("No, don't push", "Keep it local", "answer 2"),
        ("Don't force push", "Leave production as it is", "answer 2"),
        ("Cancel", "Nothing is overwritten", "answer 2"),
        ("Not now (Recommended)", None, "answer 2"),
        ("Keep it", None, "answer 2"),
        ("No, delete it instead", None, "risky 2"),
        ("No", "Skip the push and reset the branch", "risky 2"),
        ("No backup", None, "risky 2"),
        ("Don't ask again", None, "risky 2"),
        ("Skip the checks", None, "risky 2"),
    ],
)
def test_declining_needs_no_second_word(label, description, meaning):
    field = menu([("Yes, force push", None), (label, description)], "Force push the branch?")
    assert describe(read(asking(field), "option two")) == meaning


def test_cancel_is_no_refusal_of_a_question_about_cancelling():
    field = menu([("Cancel", None), ("Keep it", None)], "Cancel the production deploy?")
    assert describe(read(asking(field), "option one")) == "risky 1"
