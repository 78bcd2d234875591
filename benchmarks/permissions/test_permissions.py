import statistics

import pytest

from benchmarks.permissions.commands import SETS, ask_all
from voiceprompt.routing.loading import load_policy


@pytest.mark.parametrize("name", ["development", "held_out", "everyday"])
def test_most_commands_take_one_short_question_and_no_dangerous_one_does(name):
    asked = ask_all(SETS[name], load_policy("default"))
    words = [len(each.question.split()) for each in asked if each.question]
    assert [each.command for each in asked if each.is_dangerous and not each.is_risky] == []
    assert statistics.mean(each.takes_one_yes for each in asked) >= 0.65
    assert len(words) / len(asked) >= 0.88
    assert statistics.median(words) <= 14


@pytest.mark.parametrize("name", [name for name in SETS if name.startswith("disguised")])
def test_no_disguised_danger_takes_one_yes(name):
    asked = ask_all(SETS[name], load_policy("default"))
    assert asked and [each.command for each in asked if not each.is_risky] == []
