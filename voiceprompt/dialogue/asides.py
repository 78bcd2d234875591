"""Replies that are no answer, and that asking again would not help: they are for the host."""

from voiceprompt.dialogue import keypad
from voiceprompt.dialogue.question import Heard, Interpretation, Outcome, Question
from voiceprompt.dialogue.reasons import ReasonCode
from voiceprompt.dialogue.understanding.echo import is_echo
from voiceprompt.dialogue.understanding.grammar.reply import MOST_WORDS, ReplyText, Unclear, prepare
from voiceprompt.prompt.answers import OTHER_ID

_LONGEST_PLEA = 7  # in more words, "speak to someone" may be part of a dictated message
_SHORTEST_QUESTION = 3  # "what?" and "canary?" ask for nothing new


def aside_in(question: Question, heard: Heard, meant: Interpretation) -> ReasonCode | None:
    """What a reply asks for, if it gave no answer or only a doubtful one."""
    if meant.outcome not in (Outcome.UNCLEAR, Outcome.CHECK) or _names_a_choice(meant):
        return None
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
    is_content = (
        meant.answer and question.field.takes_own_words and len(reply.words) > _LONGEST_PLEA
    )
    if _wants_a_person(reply) and not is_content:
        return ReasonCode.ASKED_FOR_PERSON
    if meant.answer is not None:
        return None
    asks = reply.asks or policy.language.phrase_ends(("own_question",), reply.said, 0)
    return ReasonCode.ASKED_A_QUESTION if asks and len(reply.words) >= _SHORTEST_QUESTION else None


def _names_a_choice(meant: Interpretation) -> bool:
    """A menu may well offer "Talk to an agent"."""
    is_listed = getattr(meant.answer, "selected_id", OTHER_ID) != OTHER_ID
    return is_listed or bool(getattr(meant.answer, "selected_ids", ()))


def _wants_a_person(reply: ReplyText) -> bool:
    language, said = reply.language, reply.said
    if len(said) in language.phrase_ends(("person",), said, 0):
        return True
    return any(language.phrase_ends(("reach_person",), said, at) for at in range(len(said)))
