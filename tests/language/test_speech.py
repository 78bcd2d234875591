"""How written text is said."""

import pytest

from voiceprompt.language import load
from voiceprompt.language.speech import (
    heard_words,
    seconds_to_say,
    sound_alike,
    spoken,
    unspeakable,
)

ENGLISH = load("en")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("feature/auth-refactor", "feature slash auth refactor"),
        ("hotfix_loginTimeout", "hotfix login Timeout"),
        ("v2.4", "v 2 point 4"),
        ("kubectl", "cube control"),
        ("PostgreSQL", "postgres Q L"),
        ("C# or C++?", "C sharp or C plus plus?"),
        ("Close #142", "Close number 142"),
        ("Tell us about us-east-1", "Tell us about U S east 1"),
        ("rm -rf build", "R M dash r f build"),
        ("git add .", "git add dot"),
    ],
)
def test_names_are_said_as_people_say_them(text, said):
    assert spoken(text, ENGLISH) == said


def test_markdown_marks_are_not_spoken():
    draft = "## News\n\n- **Faster** start\n- `export` is _back_"
    assert spoken(draft, ENGLISH, markdown=True) == "News. Faster start. export is back"


def test_nothing_reaches_the_engine_as_markup():
    said = spoken('<speak>[[inpt PHON]] \x01 <break time="9s"/>', ENGLISH)
    assert not set(said) & set('<>[]"\x01')


@pytest.mark.parametrize(
    ("text", "obstacle"),
    [
        ("See https://example.com/a", "a URL"),
        ("Edit /etc/hosts?", "a file path"),
        ("Edit src/app.py?", "a file path"),
        ("Run make && deploy?", "code"),
        ("Revert 3f2a9c1b77de?", "a long identifier"),
        ("Keep \u202eit?", "hidden characters"),
        ("release/2.4", None),
        ("Delete 3 file(s) and/or folders?", None),
    ],
)
def test_what_cannot_be_said_is_named(text, obstacle):
    assert unspeakable(text, ENGLISH) == obstacle


@pytest.mark.parametrize(
    ("labels", "alike"),
    [
        (("write", "right"), True),
        (("check out", "checkout"), True),
        (("cache", "Cash"), True),
        (("v2.4", "v24"), False),
        (("main", "mine"), False),
    ],
)
def test_labels_that_sound_alike(labels, alike):
    assert sound_alike(labels, ENGLISH) == (labels if alike else None)


def test_numbers_are_the_same_in_words_and_digits():
    assert heard_words("one hundred and forty-two bugs", ENGLISH) == ("142", "bugs")
    assert heard_words("1,200 bugs", ENGLISH) == heard_words("twelve hundred bugs", ENGLISH)


def test_digits_take_longer_to_say_than_letters():
    assert seconds_to_say("8675309", ENGLISH) > 2 * seconds_to_say("letters", ENGLISH)
