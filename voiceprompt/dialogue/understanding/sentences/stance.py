"""Whether a sentence agrees or refuses."""

from voiceprompt.dialogue.understanding.grammar.parser import Slots
from voiceprompt.dialogue.understanding.grammar.reply import MOST_WORDS, ReplyText
from voiceprompt.dialogue.understanding.remarks import command_beside_a_remark
from voiceprompt.dialogue.understanding.sentences.agreeing import Agreement
from voiceprompt.dialogue.understanding.sentences.refusing import correction_in, refusal_in
from voiceprompt.dialogue.understanding.sentences.restating import asked_by
from voiceprompt.dialogue.understanding.sentences.segments import is_readable, segments_of
from voiceprompt.dialogue.understanding.yes_no import Stance


def may_mean_otherwise(reply: ReplyText, question_text: str, yes_label: str) -> bool:
    """Whether a yes has words that call for a read-back, though each of them is known."""
    asked = asked_by(question_text, reply.language)
    label = reply.language.words(yes_label)
    return any(
        segment.has_phrase("half_hearted") or asked.is_strayed_from(segment)
        for segment in segments_of(reply)
        if segment.said != label
    )


def stance_in_sentence(slots: Slots, question_text: str) -> Stance | None:
    reply = slots.reply
    asked = asked_by(question_text, reply.language)
    if not 0 < len(reply.words) <= MOST_WORDS or asked.is_echoed_by(reply):
        return None
    segments = segments_of(reply)
    if refusal := refusal_in(segments, slots, asked):
        return refusal
    if not is_readable(reply):
        return None
    correction = correction_in(segments, slots, asked)
    if correction and not correction.is_guess:
        return correction
    if command_beside_a_remark(reply):
        return None
    return Agreement(segments, slots, asked).stance() or correction
