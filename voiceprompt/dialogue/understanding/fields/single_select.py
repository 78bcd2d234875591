"""Replies to a singleSelect."""

from collections.abc import Sequence
from itertools import pairwise

from voiceprompt.dialogue.understanding.dictation import dictated
from voiceprompt.dialogue.understanding.fields.changes import Proposal
from voiceprompt.dialogue.understanding.grammar.items import Item, ItemSlots
from voiceprompt.dialogue.understanding.grammar.parser import Clause
from voiceprompt.dialogue.understanding.grammar.reply import Unclear
from voiceprompt.dialogue.understanding.yes_no import DOUBTFUL
from voiceprompt.prompt.answers import OTHER_ID, SingleSelectAnswer

MEANINGS = ("choose", "rule_out")
OWN_ANSWER = ("other", "dictate", "other_text")


def apply(changes: Sequence[Clause], slots: ItemSlots) -> Proposal:
    if changes[-1].meaning == "other_text":
        return Proposal(own_answer(dictated(slots.reply, changes[-1].slots["text"])), DOUBTFUL)
    chosen: list[Item] = []
    for clause in changes:
        if clause.meaning == "choose":
            chosen.append(clause.slots["item"])
        elif clause.meaning == "rule_out":
            chosen = [item for item in chosen if item.ids != clause.slots["item"].ids]
        else:
            raise Unclear
    if not chosen:
        raise Unclear
    for item in chosen:
        if not item.ids:
            slots.id_of(item)
    # "Two, develop" names one option twice, and "release, the third one" narrows it down.
    ids = tuple(set.intersection(*(set(item.ids) for item in chosen)))
    if not ids:
        raise Unclear(slots.reply.language.say("hint_one_only"))
    answer = SingleSelectAnswer(selected_id=slots.id_of(Item(ids)))
    # Without a pause, "not main develop" may rule out both, and "three fifteen" is one value.
    run_on = any(
        (one.meaning == "rule_out" or (slots.values.at(one.end - 1) and slots.values.at(one.end)))
        and not slots.reply.words[other.start].pause
        for one, other in pairwise(changes)
    )
    return Proposal(answer, DOUBTFUL if run_on else max(item.firmness for item in chosen))


def own_answer(text: str) -> SingleSelectAnswer:
    # Recognizers end everything with a full stop, which a name shouldn't have.
    return SingleSelectAnswer(
        selected_id=OTHER_ID, other_text=text if ". " in text else text.rstrip(".")
    )
