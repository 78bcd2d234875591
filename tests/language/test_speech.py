"""How written text is said."""

import random
import unicodedata

import pytest

from voiceprompt.language import code, load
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


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Use the **fast** path", "Use the fast path"),
        ("Use `npm ci`, _not_ yarn", "Use N P M C I, not yarn"),
        ("Ship ~~today~~ soon", "Ship crossed out, today, soon"),
        ("2*3*4", "2 star 3 star 4"),
        ("*.log and *.txt", "star dot log and star dot txt"),
        ("Use the *fast* path", "Use the fast path"),
        ("Remove *.log*", "Remove star dot log star"),
        ("Run rm -r *cache*", "Run R M dash r star cache star"),
        ("> 5 items", "greater than 5 items"),
    ],
)
def test_a_label_loses_its_markdown_and_keeps_marks_that_only_look_like_it(text, said):
    assert spoken(text, ENGLISH) == said


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("−5", "minus 5"),
        ("- 5", "minus 5"),
        ("UTC-5", "UTC minus 5"),
        ("1e-3", "1 e minus 3"),
        ("1..5", "1 to 5"),
        ("[x] lint [ ] types", "check mark lint types"),
        ("status ≠ ok", "status not equal to ok"),
        ("≥ 80%", "at least 80 percent"),
        ("main ← dev", "main from dev"),
        ("Tests ❌, lint ✅", "Tests cross mark, lint check mark"),
        ("~5 minutes", "about 5 minutes"),
        ("10²", "10 squared"),
        ("₩900", "won 900"),
        ("👍🏽", "thumbs up"),
        ("De\u00adlete", "Delete"),
    ],
)
def test_a_sign_that_carries_meaning_is_said(text, said):
    assert spoken(text, ENGLISH) == said


def is_harmless(character):
    """Punctuation that only groups or parts words, and marks that only shape their neighbours."""
    character = unicodedata.normalize("NFC", character)[0]  # the Greek question mark is ";"
    category = unicodedata.category(character)
    return (
        category in ("Ps", "Pe", "Pi", "Pf", "Pd", "Pc")
        or character in "\"'`´.,;:!?…·•¿¡。、？！，；：＇．＂｀\u20e3\ufe0e\ufe0f"
        or "FITZPATRICK" in unicodedata.name(character, "")
    )


@pytest.mark.parametrize("label", ["Set x {} y?", "Set x{}y?", "Set {}5?", "Set 5{}", "{}set it"])
def test_any_printable_character_is_spoken_or_harmless_or_needs_the_screen(label):
    printable = [chr(point) for point in range(0x21, 0x1FB00) if chr(point).isprintable()]
    signs = [each for each in printable if unicodedata.category(each)[0] in "PS"]
    chance = random.Random(label)
    for character in [
        *printable[:400],
        *chance.sample(signs, 1500),
        *chance.sample(printable, 500),
    ]:
        text = label.format(character)
        if not (is_harmless(character) or unspeakable(text, ENGLISH)):
            said = spoken(text, ENGLISH).replace(" ", "")
            assert said != spoken(label.format(" "), ENGLISH).replace(" ", ""), ascii(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Put it in `lib/shop/cart.rb`.", "Put it in cart dot rb."),
        (
            "web/index.html or shop/index.html",
            "web slash index dot html or shop slash index dot html",
        ),
        ("Run /review first", "Run slash review first"),
        ("read/write/admin", "read slash write slash admin"),
        ("`Map<K, Vec<V>>`", "Map K, Vec v"),
        ("Call Cart::total()", "Call Cart total"),
        ("`make && run`", "make and then run"),
        ("$5/month", "5 dollars per month"),
    ],
)
def test_paths_and_short_code_are_said_by_name(text, said):
    worded = code.by_name(text, ENGLISH, code.paths_in(text))
    assert (spoken(worded, ENGLISH), unspeakable(worded, ENGLISH)) == (said, None)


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
