"""What holds for any sequence of events."""

import contextlib
import random

import pytest

from rigs.samples import sample
from voiceprompt import Dialogue, Heard, Refused, actions, events, load_policy, parse_prompt
from voiceprompt.prompt.answers import (
    ConfirmAnswer,
    EditTextAnswer,
    MultiSelectAnswer,
    ReorderAnswer,
    SingleSelectAnswer,
)

FIELDS = [
    field.to_dict()
    for name in ("launch", "checks", "agenda", "message", "risky", "confirm")
    for field in sample(name).fields
] + [{"type": "confirm", "label": "Go on?", "defaultValue": True}]
POLICIES = [load_policy(name) for name in ("default", "hands-free", "cautious", "screen-only")]
APPROVING = ["yes", "confirm"]
OTHER_REPLIES = [
    *["no", "staging", "two", "all of them", "keep it", "swap one and two", "dictate"],
    *["go back", "repeat", "hold on", "show me", "no, I meant canary", "", "yes wait no"],
]
NO_ACTS = [Heard(), Heard(sound=True), Heard(Heard.from_text("yes").hypotheses, overran=True)]


def any_value(rng, field):
    ids = [choice.id for choice in field.choices]
    some = rng.sample(ids, rng.randint(0, len(ids)))
    return {
        "confirm": ConfirmAnswer(value=rng.random() < 0.5),
        "singleSelect": SingleSelectAnswer(selected_id=rng.choice([*ids, "bogus"])),
        "multiSelect": MultiSelectAnswer(selected_ids=some),
        "reorder": ReorderAnswer(ordered_ids=some, removed_ids=[i for i in ids if i not in some]),
        "editText": EditTextAnswer(text=rng.choice(["", "New text"])),
    }[field.type]


def non_act(rng, dialogue):
    """Anything that can happen without the person answering."""
    turn_id = dialogue.turn.id if dialogue.turn else 0
    field = rng.choice(dialogue.prompt.fields)
    return rng.choice(
        [
            events.Reply(turn_id, rng.choice(NO_ACTS)),
            events.Reply(turn_id - 1, Heard.from_text("yes")),
            events.Submit(dialogue.view().revision - 1, {field.id: any_value(rng, field)}),
            events.VoiceFailed(turn_id, "Fault."),
            events.TimerDone(rng.randrange(20)),
            events.Touch(field.id),
            events.Edit(field.id, rng.choice([None, any_value(rng, field)])),
            rng.choice([events.VoiceOff("Muted."), events.AskAloud(), events.AskAloud()]),
        ]
    )


def act(rng, dialogue):
    if rng.random() < 0.02:
        return rng.choice([events.Cancel(), events.Withdraw()])
    if dialogue.turn and rng.random() < 0.8:
        text = rng.choice(rng.choice([APPROVING, OTHER_REPLIES]))
        return events.Reply(dialogue.turn.id, Heard.from_text(text))
    given = {f.id: any_value(rng, f) for f in dialogue.prompt.fields if rng.random() < 0.5}
    return events.Submit(dialogue.view().revision, given)


def any_dialogue(rng):
    chosen = rng.choices(FIELDS, k=rng.randint(1, 4))
    prompt = parse_prompt({"fields": [f | {"id": f"f{i}"} for i, f in enumerate(chosen)]})
    dialogue = Dialogue(prompt, rng.choice(POLICIES))
    dialogue.start()
    return dialogue


def answers_of(dialogue):
    return {name: field.answer for name, field in dialogue.view().fields.items() if field.answer}


def check_new_answers(dialogue, before, event, turn, was_act):
    for name, answer in answers_of(dialogue).items():
        field = dialogue.prompt.field(name)
        assert field.accept(answer) == answer
        if answer == before.get(name):
            continue
        assert was_act, f"{event} gave {answer}"
        if isinstance(event, events.Reply):
            assert turn.question.field.id == name
            if answer == ConfirmAnswer(value=True):
                assert event.heard.text in (["confirm"] if field.risky else APPROVING)


@pytest.mark.parametrize("batch", range(4))
def test_it_settles_once_on_valid_answers_that_the_person_gave(batch):
    endings = set()
    for seed in range(batch * 150, (batch + 1) * 150):
        rng = random.Random(seed)
        dialogue, settled = any_dialogue(rng), []
        for _ in range(40):
            was_act = rng.random() < 0.6
            event = (act if was_act else non_act)(rng, dialogue)
            before, turn = answers_of(dialogue), dialogue.turn
            with contextlib.suppress(Refused):
                settled += [a for a in dialogue.handle(event) if isinstance(a, actions.Settled)]
            check_new_answers(dialogue, before, event, turn, was_act)
            if rng.random() < 0.02:
                dialogue = Dialogue.from_json(dialogue.to_json())
        assert len(settled) == (dialogue.status != "open"), f"seed {seed}"
        response = dialogue.response(prompt_id="p", at_ms=1)
        complete = [field.id for field in dialogue.prompt.fields]
        assert list(response.answers or []) == (complete if dialogue.status == "answered" else [])
        endings.add(dialogue.status)
    assert endings >= {"answered", "cancelled", "withdrawn"}
