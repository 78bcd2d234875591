"""A telephone's keys as replies. Each question takes two seconds to say."""

import pytest

import voiceprompt
from tests.support.hosts import policy_with
from tests.support.timelines import START, STOP, converse, said


def menu(labels, kind="singleSelect"):
    return {"fields": [{"type": kind, "id": "pick", "label": "Which one?", "options": labels}]}


def keys(pressed, at=3, gap=0.4):
    return [(at + gap * number, f"<{key}>") for number, key in enumerate(pressed)]


def speech(events):
    return [text for _, text in events if isinstance(text, str)]


LONG = policy_with(dialogue={"without_screen": "speak"})
CITIES = [
    "Oslo",
    "Rome",
    "Bern",
    "Riga",
    "Lima",
    "Doha",
    "Kyiv",
    "Baku",
    "Suva",
    "Apia",
    "Male",
    "Cairo",
]


@pytest.mark.parametrize(("pressed", "value"), [("1", True), ("1#", True), ("2", False)])
def test_one_is_yes_and_two_is_no(pressed, value):
    assert converse("confirm", keys(pressed))[0] == {"go": value}


@pytest.mark.parametrize(
    "timeline",
    [
        keys("1", at=-1),
        keys("1", at=0.1),
        keys("1", at=1.9),
        keys("12"),
        keys("3"),
        keys("#"),
        keys("9"),
        keys("1" * 300),
        keys("1") + said(3.3, 4, "no, wait"),
        [(3, "no"), *keys("1", at=3.2)],
    ],
)
def test_this_is_no_yes(timeline):
    assert converse("confirm", timeline)[0] == {}


def test_noise_without_words_does_not_spoil_a_key():
    assert converse("confirm", [(2.9, START), *keys("1"), (3.3, STOP)])[0] == {"go": True}


def test_a_key_that_bounces_does_not_answer_the_next_question():
    request = {
        "fields": [
            *menu(CITIES[:3])["fields"],
            {"type": "confirm", "id": "go", "label": "Book it?"},
        ]
    }
    assert converse(request, keys("11", gap=1))[0] == {"pick": "Oslo"}


@pytest.mark.parametrize(
    ("second", "answers"), [("9", {"go": True}), ("1", {}), ("2", {"go": False})]
)
def test_a_risky_yes_takes_another_key_which_is_named(second, answers):
    found, events = converse("risky", keys("1") + keys(second, at=7))
    assert found == answers
    assert "9 goes ahead" in speech(events)[1]


@pytest.mark.parametrize(
    ("pressed", "city"),
    [("1", "Oslo"), ("12", "Cairo"), ("1#", "Oslo"), ("13", None), ("02", None)],
)
def test_a_number_may_have_two_digits(pressed, city):
    timeline = keys(pressed, gap=1.5)
    assert converse(menu(CITIES), timeline, policy=LONG)[0].get("pick") == city


def test_a_key_that_is_also_another_options_value_is_read_back():
    replicas = menu(["2 replicas", "4 replicas", "8 replicas"])
    assert converse(replicas, keys("2"))[0] == {}
    assert converse(replicas, keys("2") + keys("1", at=7))[0] == {"pick": "4 replicas"}
    assert converse(replicas, keys("3"))[0] == {"pick": "8 replicas"}


@pytest.mark.parametrize(
    ("count", "pressed", "chosen"), [(4, "31#", ["Oslo", "Bern"]), (12, "1*12#", ["Oslo", "Cairo"])]
)
def test_several_are_picked_and_read_back(count, pressed, chosen):
    request = menu(CITIES[:count], "multiSelect")
    assert converse(request, keys(pressed), policy=LONG)[0] == {}
    assert converse(request, keys(pressed) + keys("1", at=9), policy=LONG)[0] == {"pick": chosen}


def test_star_repeats_and_the_keys_are_named_once():
    answers, events = converse("confirm", keys("*") + keys("2", at=7), keypad=True)
    assert answers == {"go": False}
    assert speech(events) == [
        "On your keypad, 1 is yes and 2 is no. Apply the patch?",
        "Apply the patch?",
    ]


@pytest.mark.parametrize("key", [1, "", "12", "x"])
def test_what_is_no_key_is_refused(key):
    with pytest.raises(voiceprompt.BadInput, match="one character"):
        voiceprompt.TranscriptVoice(print).press(key)
