"""Which answers need a second word."""

import pytest

from tests.support.replies import POLICY, asking, describe, policy_with
from voiceprompt.dialogue.understanding import read
from voiceprompt.routing.risk import is_risky_answer


def meaning(field, said, policy=POLICY, **prompt):
    return describe(read(asking(field, policy, **prompt), said))


def confirm(label, **more):
    return {"type": "confirm", "label": label, **more}


@pytest.mark.parametrize(
    "label",
    [
        "DELETE the logs?",
        "Go on with the deletion?",
        "Is dropping the table okay?",
        "Run deleteAllUsers?",
        "Run drop_tables?",
        "Force-push it?",
        "Shut down the cluster?",
        "Shutdown the cluster?",
        "Shut the cluster down?",
        "Tear it down?",
        "Go on? This can\u2019t be undone.",
        "Mark the invoice as paid?",
        "Have the file overwritten?",
        "Irreversibly merge them?",
        "\uff24\uff45\uff4c\uff45\uff54\uff45 the logs?",
        "De\u00adle\u200bte the logs?",
    ],
)
def test_a_risk_word_counts_in_any_form(label):
    assert meaning(confirm(label), "yes") == "risky yes"
    assert meaning(confirm(label), "no") == "answer no"


@pytest.mark.parametrize(
    "label", ["Open the dropdown?", "Show the product?", "Log the payload?", "Use this skill?"]
)
def test_a_word_that_only_contains_one_does_not(label):
    assert meaning(confirm(label), "yes") == "answer yes"


def test_risk_is_found_wherever_the_prompt_has_it():
    assert meaning(confirm("Go on?", risky=True), "yes") == "risky yes"
    assert meaning(confirm("Go on?", description="It wipes the disk."), "yes") == "risky yes"
    assert meaning(confirm("Go on?", confirmLabel="Purge"), "yes") == "risky yes"
    assert meaning(confirm("Go on?"), "yes", title="Erase the disk") == "risky yes"


def test_a_caller_cannot_waive_it():
    assert meaning(confirm("Delete it?", risky=False), "yes") == "risky yes"


def test_only_the_risky_choice_is_risky():
    field = {"type": "singleSelect", "options": ["staging", "production"]}
    assert meaning(field, "staging") == "answer staging"
    assert meaning(field, "two") == "risky production"


def test_under_a_risky_label_all_but_choosing_nothing_is_risky():
    field = {"type": "multiSelect", "label": "Which should I delete?", "items": ["logs", "tags"]}
    assert meaning(field, "logs") == "risky logs"
    assert meaning(field, "none") == "check nothing"


def test_a_policy_adds_to_the_words_or_replaces_them():
    added, replaced = (policy_with(risk={key: ["deploy"]}) for key in ("extra_words", "words"))
    assert meaning(confirm("Start deploying?"), "yes", added) == "risky yes"
    assert meaning(confirm("Delete it?"), "yes", added) == "risky yes"
    assert meaning(confirm("Delete it?"), "yes", replaced) == "answer yes"


def test_an_answer_of_a_type_that_is_not_known_is_risky():
    question = asking(confirm("Go on?"))
    assert is_risky_answer(object(), question.field, POLICY)
