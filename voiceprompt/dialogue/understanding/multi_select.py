"""Replies to a multiSelect."""

from collections.abc import Sequence

from voiceprompt.dialogue.understanding.changes import Proposal
from voiceprompt.dialogue.understanding.items import ItemSlots
from voiceprompt.dialogue.understanding.parser import Clause
from voiceprompt.dialogue.understanding.reply import Unclear
from voiceprompt.language.speech import spoken
from voiceprompt.prompt.answers import MultiSelectAnswer
from voiceprompt.prompt.fields import MultiSelect

# The first five give a whole selection; the rest alter the one that there is.
WHOLE = ("select", "select_only", "select_all", "select_both", "select_none")
MEANINGS = (*WHOLE, "add", "remove", "except")


def apply(
    changes: Sequence[Clause], slots: ItemSlots, field: MultiSelect, value: MultiSelectAnswer
) -> Proposal:
    language, every = slots.reply.language, {item.id for item in field.items}
    selected = set(value.selected_ids)
    for index, clause in enumerate(changes):
        named = set(slots.ids_of(clause)) if "items" in clause.slots else set()
        match clause.meaning:
            case "select" if index and changes[index - 1].meaning in ("remove", "except"):
                raise Unclear  # the list before it may or may not go on
            case "select" if index and changes[index - 1].meaning in ("select", "add"):
                selected |= named
            case "select" | "select_only" | "select_none":
                selected = named
            case "select_all" | "select_both":
                said = (
                    2 if clause.meaning == "select_both" else clause.slots.get("count", len(every))
                )
                if said != len(every):
                    raise Unclear
                selected = set(every)
            case "add":
                selected |= named
            case "except" if not index and not selected:
                selected = every - named
            case "remove" if not index and not named & selected:
                label = spoken(slots.label_of(min(named)), language)
                raise Unclear(language.say("hint_not_selected", label=label))
            case _:
                selected -= named
    return Proposal(MultiSelectAnswer(selected_ids=tuple(selected)))
