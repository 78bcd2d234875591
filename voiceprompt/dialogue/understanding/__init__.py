"""What a transcript means: by the phrases of the language file, or failing that as a sentence."""

from dataclasses import replace
from functools import lru_cache

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.understanding import grants, instructions, recommendation, topics
from voiceprompt.dialogue.understanding.corrections import correction_in, looks_back
from voiceprompt.dialogue.understanding.echo import is_echo, is_part_of_a_turn
from voiceprompt.dialogue.understanding.fields import dispatch
from voiceprompt.dialogue.understanding.grammar import items, values
from voiceprompt.dialogue.understanding.grammar.reply import (
    ReplyText,
    Unclear,
    UnknownWords,
    prepare,
)
from voiceprompt.dialogue.understanding.interpret import Reading
from voiceprompt.dialogue.understanding.other_fields import earlier_field_in, in_one_breath
from voiceprompt.dialogue.understanding.remarks import command_beside_a_remark
from voiceprompt.dialogue.understanding.yes_no import SURE_ENOUGH
from voiceprompt.prompt.answers import Answer, ConfirmAnswer
from voiceprompt.prompt.fields import MAX_DRAFT_CHARS, Confirm

__all__ = ["meanings_for", "needs_a_suggestion", "read"]


@lru_cache(maxsize=8)  # one reply is read to end its turn, for the model, and for the dialogue
def read(question: Question, text: str, suggested: Answer | None = None) -> Interpretation:
    """The meaning of a transcript that is certain. `confidence` is how firm its wording is."""
    if not text.strip():
        return Interpretation(Outcome.SILENCE)
    if len(text) > MAX_DRAFT_CHARS:
        return Interpretation(Outcome.UNCLEAR, text)
    language = question.policy.language
    try:
        reply = prepare(text, language, question.policy.dialogue.lead_word, question.field)
        reply = replace(reply, suggested=suggested)
        if is_echo(question, reply):
            raise Unclear
        if aside := topics.asked_for(question, reply) or recommendation.taken(question, reply):
            return aside
        if question.field.is_optional:
            return instructions.meaning(question, reply)
        return grants.wished(question, reply) or grants.turned_down(
            question, _meaning(question, reply)
        )
    except Unclear as unclear:
        return Interpretation(Outcome.UNCLEAR, text, hint=unclear.hint)


def needs_a_suggestion(question: Question, text: str) -> bool:
    """Whether a model's suggestion could change what this text is taken for."""
    if question.stage is not Stage.ASKING or question.field.type in ("reorder", "editText"):
        return False
    meant = read(question, text, None)
    return meant.outcome is Outcome.UNCLEAR or bool(getattr(meant.answer, "other_text", None))


def meanings_for(question: Question) -> tuple[str, ...]:
    """The meanings whose phrases a reply to this question may use."""
    asked = filter(None, (question.field, question.previous))
    meanings = [
        m
        for field in asked
        for m in dispatch.meanings_of(field)
        + (items.MEANINGS + values.MEANINGS) * bool(field.choices)
    ]
    field = question.field
    meanings += topics.meanings_of(question) + recommendation.MEANINGS * bool(field.choices)
    if field.presentation:
        meanings += instructions.MEANINGS if field.is_optional else grants.MEANINGS
    return tuple(dict.fromkeys(meanings))


def _meaning(question: Question, reply: ReplyText) -> Interpretation:
    if several := in_one_breath(question, reply):
        return several
    try:
        meant = Reading(question, reply).meaning()
    except Unclear as unclear:
        if correction := correction_in(question, reply) or earlier_field_in(question, reply):
            return correction
        found = _sentence(question, reply, unclear)
        if found is None or is_part_of_a_turn(question, reply):
            raise
        meant = found
    two_confirms = isinstance(question.previous, Confirm) and isinstance(question.field, Confirm)
    if two_confirms and meant.answer is not None and looks_back(reply):
        # "Wait, no" may be about either, so the last one's yes must not stand unasked.
        takes_back = meant.answer == ConfirmAnswer(value=False)
        back = Interpretation(Outcome.BACK, reply.text, meant.confidence)
        return correction_in(question, reply) or (back if takes_back else meant)
    return meant


def _sentence(question: Question, reply: ReplyText, unclear: Unclear) -> Interpretation | None:
    if isinstance(unclear, UnknownWords):
        meant = Reading(question, reply).sentence()
        command = None if meant else command_beside_a_remark(reply)
        return Interpretation(command, reply.text, SURE_ENOUGH) if command else meant
    may_be_a_sentence = not unclear.hint or question.field.type == "singleSelect"
    return Reading(question, reply).second_look() if may_be_a_sentence else None
