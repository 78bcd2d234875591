"""Replies that are no answer, and that asking again would not help: they are for the host."""

from voiceprompt.dialogue import keypad
from voiceprompt.dialogue.question import Heard, Question
from voiceprompt.dialogue.reasons import ReasonCode
from voiceprompt.dialogue.understanding.echo import is_echo
from voiceprompt.dialogue.understanding.grammar.reply import MOST_WORDS, ReplyText, Unclear, prepare

_SHORTEST_QUESTION = 3  # "what?" and "canary?" ask for nothing new


def aside_in(question: Question, heard: Heard) -> ReasonCode | None:
    """What a reply that was not understood asks for."""
    if heard.keys == keypad.OPERATOR:
        return ReasonCode.ASKED_FOR_PERSON
    policy = question.policy
    surest = max((hypothesis.confidence for hypothesis in heard.hypotheses), default=0)
    if heard.overran or surest < policy.confidence.read_back:
        return None
    try:
        reply = prepare(heard.text, policy.language, policy.dialogue.lead_word, question.field)
    except Unclear:
        return None
    if not 0 < len(reply.words) <= MOST_WORDS or is_echo(question, reply):
        return None
    if _wants_a_person(reply):
        return ReasonCode.ASKED_FOR_PERSON
    asks = reply.asks or policy.language.phrase_ends(("own_question",), reply.said, 0)
    return ReasonCode.ASKED_A_QUESTION if asks and len(reply.words) >= _SHORTEST_QUESTION else None


def _wants_a_person(reply: ReplyText) -> bool:
    language, said = reply.language, reply.said
    if len(said) in language.phrase_ends(("person",), said, 0):
        return True
    return any(language.phrase_ends(("reach_person",), said, at) for at in range(len(said)))
