"""What replies mean. Those in `data/` are model-labelled."""

import csv
import json
import re
from collections import defaultdict
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rigs.samples import OUTSIDE, needs_outside_samples
from tests.support.command import voiceprompt
from tests.support.replies import (
    REPLY_FILES,
    asking,
    describe,
    every_labelled_reply,
    holds,
    labelled_replies,
    named_questions,
    policy_with,
)
from voiceprompt.dialogue.expected import expected
from voiceprompt.dialogue.question import Outcome
from voiceprompt.dialogue.understanding import read


@pytest.mark.parametrize("path", REPLY_FILES, ids=lambda path: path.stem)
def test_labelled_replies_hold(path):
    replies = list(labelled_replies(path))
    wrong = [
        f"{name}: {said!r} should be {label!r}, but is {describe(meant)!r}"
        for name, said, label in replies
        if not holds(label, meant := read(named_questions()[name], said))
    ]
    assert replies
    assert not wrong, "\n".join(wrong)


def every_reply():
    return ((question, said) for question, said, _ in every_labelled_reply() if said.strip())


def test_losing_its_punctuation_never_makes_a_reply_another_answer():
    """Vosk writes none. A question mark is the only sign of some questions, so those are exempt."""
    for question, said in every_reply():
        bare = read(question, re.sub(r'[,!:"]|\.(?!\d)', "", said).lower())
        if bare.outcome is Outcome.ANSWER and "?" not in said:
            assert bare.answer == read(question, said).answer, said


def test_with_a_lead_word_every_reply_needs_it_and_means_the_same():
    policy = policy_with(dialogue={"lead_word": "computer"})
    for question, said in list(every_reply())[::4]:
        led = replace(question, policy=policy)
        assert describe(read(led, f"Computer, {said}")) == describe(read(question, said)), said
        assert read(led, said).outcome is Outcome.UNCLEAR, said


@pytest.mark.parametrize(
    ("said", "meaning"),
    [
        ("Voice prompt, yes.", "answer yes"),
        ("um, voiceprompt no", "answer no"),
        ("voiceprompt", "unclear"),
        ("yes, voiceprompt", "unclear"),
        ("my voiceprompt says yes", "unclear"),
    ],
)
def test_the_lead_word_comes_first_however_it_is_spelt(said, meaning):
    policy = policy_with(dialogue={"lead_word": "voiceprompt"})
    assert describe(read(asking({"type": "confirm"}, policy), said)) == meaning


@pytest.mark.parametrize(
    "unit", ["yes ", "1", "1, 2, ", "a.", "replace login with x and ", "um a "]
)
@pytest.mark.parametrize("name", ["patch", "base", "checks", "agenda", "message"])
def test_a_recognizer_in_a_loop_answers_nothing(name, unit):
    for count in (15, 2_000):
        assert read(named_questions()[name], unit * count).outcome is not Outcome.ANSWER


@given(st.data())
def test_any_run_of_known_words_gives_a_valid_answer_or_none(data):
    question = data.draw(st.sampled_from(list(named_questions().values())))
    words = st.sampled_from([*sorted(expected(question).words), ",", ".", "?", "2", "2.4"])
    meant = read(question, " ".join(data.draw(st.lists(words | st.text(max_size=4), max_size=8))))
    if meant.answer is not None:
        assert question.field.accept(meant.answer) == meant.answer


@needs_outside_samples
def test_the_outside_replies_hold_through_the_command():
    by_field = defaultdict(list)
    with (OUTSIDE / "replies.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            by_field[row["prompt"], row["field"]].append(row)
    assert by_field
    for (prompt, field), rows in by_field.items():
        says = [f"--say={row['said']}" for row in rows]
        done = voiceprompt("hear", OUTSIDE / "prompts" / f"{prompt}.json", "--field", field, *says)
        for row, line in zip(rows, map(json.loads, done.stdout.splitlines()), strict=True):
            value, wanted = line["answer"] and list(line["answer"].values())[1], row["expected"]
            if wanted == "none":
                assert line["answer"] is None, row
            elif wanted == "not:true":
                assert value is not True, row
            elif wanted in set(Outcome):
                assert line["outcome"] == wanted, row
            else:
                assert value == json.loads(wanted), row
