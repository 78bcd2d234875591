""" "Go with your recommendation"."""

from dataclasses import replace

from voiceprompt.dialogue.question import Interpretation, Question, Stage
from voiceprompt.dialogue.understanding.grammar.parser import Slots, parse
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, Unclear
from voiceprompt.dialogue.understanding.interpret import Reading
from voiceprompt.dialogue.understanding.yes_no import DOUBTFUL
from voiceprompt.prompt.answers import MultiSelectAnswer, SingleSelectAnswer
from voiceprompt.prompt.fields import MultiSelect, SingleSelect
from voiceprompt.routing.script import script_of

MEANINGS = ("take_recommended",)
_AROUND = ("filler", "request", "correction", "hedge", "yes", "loose_yes")


def taken(question: Question, reply: ReplyText) -> Interpretation | None:
    field = question.field
    if not isinstance(field, SingleSelect | MultiSelect) or question.stage is Stage.DICTATING:
        return None
    meanings = [clause.meaning for clause in parse((*MEANINGS, *_AROUND), Slots(reply))]
    entries = script_of(field, question.policy).entries
    ids = tuple(choice_id for choice_id, entry in entries.items() if entry.recommended)
    if "take_recommended" not in meanings:
        return None
    if not ids:
        if any("recommended" in entry.label.lower() for entry in entries.values()):
            return None  # "Recommended settings" is a label like any other
        raise Unclear(reply.language.say("no_recommendation"))
    reading = Reading(replace(question, stage=Stage.ASKING), reply)
    firmness = DOUBTFUL if reply.asks or "hedge" in meanings else 1.0
    if isinstance(field, MultiSelect):
        return reading.offer(MultiSelectAnswer(selected_ids=ids), firmness, check=True)
    if len(ids) > 1:
        raise Unclear(reply.language.say("hint_ambiguous"))
    return reading.offer(SingleSelectAnswer(selected_id=ids[0]), firmness)
