"""What is said of an agent's result or plan."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voiceprompt.agents.hooks import events
from voiceprompt.agents.hooks.prompts import prompt_for
from voiceprompt.dialogue.machine import Dialogue
from voiceprompt.routing.loading import load_policy

SESSION = events.AgentSession("codex", "1", "/code/shop")
POLICY = load_policy("default")
PLAN = """# Add tax

## 1. The total
Multiply by the rate.

### Rounding
Round half up.

## Tests
```sh
pytest
```
"""


def result(markdown):
    return prompt_for(events.TurnEnded(session=SESSION, markdown=markdown), POLICY, "shop").prompt


def plan(markdown):
    event = events.PlanProposed(session=SESSION, markdown=markdown)
    return prompt_for(event, POLICY, "shop").prompt.fields[0].presentation


@pytest.mark.parametrize(
    ("markdown", "gist"),
    [
        ("", ""),
        ("## Summary\n\n**Fixed** the [total](http://x.test/a).", "Fixed the total."),
        ("Here it is:\n\n```py\nsecret = 1\n```", "Here it is: A code block."),
        ("| a | b |\n|-|-|\n| 1 | 2 |", "A table."),
        ("Changed `src/shop/cart/total.md:12`.", "Changed total dot M D."),
        ("See https://example.com/a/b?c=1.", "See a link."),
        ("✅ The tests pass 🎉\n\n- ✔ Lint\n- ❌ Types", "The tests pass. Lint. cross mark Types."),
        ("Done.\n\nWhich one?\n\n1. Merge\n2. Rebase", "Done. Which one?"),
    ],
)
def test_a_result_is_said_in_its_own_words(markdown, gist):
    said = result(markdown).fields[0].presentation.spoken
    assert said == f"Codex finished in shop. {gist}".strip()


def test_a_long_result_keeps_its_opening_and_its_closing_question_and_all_of_it_is_at_hand():
    markdown = f"The cart now adds tax. {'It was a long job. ' * 40}\n\nShall I push?"
    shown = result(markdown).fields[0].presentation
    assert "The cart now adds tax." in shown.spoken and shown.spoken.endswith("job. Shall I push?")
    assert shown.exhibits[0].text == markdown
    assert shown.topics[0].spoken.count("long job") == 40


def test_the_inbox_names_a_result_by_its_first_words_and_a_plan_by_its_title():
    shown = result("## Summary\n\nI fixed `a.py`, and **all** pass.\nMore.").fields[0].presentation
    assert shown.summary == "I fixed a.py, and all pass."
    assert plan(PLAN).summary == "Add tax"


PIECES = ["word", "a b c d e f g h", "end.", "why?", "so:", "`a/b.py`", "`x && y`", "3.14", "—"]
PIECES += ["\n\n", "\n- ", "\n# ", "\n```\n", "\n> ", "| a |\n|-|\n", "**", "é", "\x00", "<b>"]


@given(st.lists(st.sampled_from(PIECES), max_size=80).map(" ".join))
def test_any_result_is_spoken_in_at_most_45_words(markdown):
    dialogue = Dialogue(result(markdown), POLICY)
    dialogue.start()
    assert len(dialogue.turn.text.split()) <= 45


def test_a_plan_is_said_by_its_title_and_outline_with_its_sections_on_request():
    shown = plan(PLAN)
    assert shown.spoken == "A plan: Add tax. In outline: The total. Tests. Approve this plan?"
    sections = {topic.title: topic.spoken for topic in shown.topics if topic.kind == "section"}
    assert sections["The total"].endswith("Multiply by the rate. Rounding. Round half up.")
    assert sections["Tests"] == "Tests. A code block."
    assert shown.exhibits[0].text == PLAN


def test_a_plan_without_headings_is_outlined_by_its_steps():
    said = plan("We add tax. It is easy.\n\n" + "1. Do a step. At length.\n" * 10).spoken
    assert said.startswith("A plan: We add tax. In outline: Do a step. Do a step.")
    assert said.endswith("And 2 more. Approve this plan?")
