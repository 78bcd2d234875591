"""The next instruction after an agent's turn. Nobody was asked for one, so it may be any talk."""

from dataclasses import replace

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.dictation import dictated
from voiceprompt.dialogue.understanding.grammar.parser import Slots, parse
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, Unclear
from voiceprompt.dialogue.understanding.interpret import Reading
from voiceprompt.language.speech import as_sentence
from voiceprompt.prompt.answers import EditTextAnswer

MEANINGS = ("send", "nothing_more", "more_to_say")
_BESIDE_A_SEND = ("yes", "loose_yes", "approval", "faint_yes", "assent", "agreement", "filler")
_LONGEST_SEND = 6


def meaning(question: Question, reply: ReplyText) -> Interpretation:
    if question.stage is Stage.READING_BACK:
        return _at_read_back(question, reply)
    reading = Reading(question, reply)
    if _is_only(reply, "nothing_more", "loose_yes", "assent", "filler"):
        return Interpretation(Outcome.CANCEL, reply.text, 1.0)
    meant = reading.meaning()
    if meant.outcome not in (Outcome.CHECK, Outcome.BACK):  # "undo that" is for the agent
        return meant
    return reading.offer(EditTextAnswer(text=_without_a_send(reply)), check=True)


def _at_read_back(question: Question, reply: ReplyText) -> Interpretation:
    reading, draft = Reading(question, reply), question.proposed
    if _is_only(reply, "send", "nothing_more", *_BESIDE_A_SEND) and _sends(reply):
        return reading.offer(draft)
    try:
        meant = reading.meaning()
    except Unclear:
        if not (_adds(reply) or _is_only(reply, "nothing_more", "loose_yes", "filler")):
            raise
        meant = Interpretation(Outcome.UNCLEAR, reply.text)
    if meant.outcome is Outcome.ANSWER and _is_only(reply, "yes", *_BESIDE_A_SEND):
        return meant
    if meant.outcome is Outcome.REJECT and not _is_only(reply, "nothing_more", "filler", least=2):
        return meant
    if _is_only(reply, "nothing_more", "loose_yes", "filler"):
        return Interpretation(Outcome.CANCEL, reply.text, 1.0)
    if meant.outcome is Outcome.ANSWER:
        raise Unclear  # "yeah" and "okay" are in any talk
    if isinstance(draft, EditTextAnswer) and _adds(reply):
        more = _without_a_send(reply)
        text = f"{as_sentence(draft.text)} {more[:1].upper()}{more[1:]}"
        return reading.offer(EditTextAnswer(text=text), check=True)
    return meant


def _is_only(reply: ReplyText, needed: str, *beside: str, least: int = 1) -> bool:
    clauses = parse((needed, *beside), Slots(reply))
    return any(each.meaning == needed and each.end - each.start >= least for each in clauses)


def _sends(reply: ReplyText) -> bool:
    """False for "don't send it", "no, send it" and "send it?"."""
    negations = reply.language.classes["negation"]
    return not reply.asks and negations.isdisjoint(reply.said)


def _adds(reply: ReplyText) -> bool:
    ends = reply.language.phrase_ends(("more_to_say",), reply.said, 0)
    return bool(ends) and ends[-1] < len(reply.words) and not parse(yes_no.MEANINGS, Slots(reply))


def _without_a_send(reply: ReplyText) -> str:
    """The dictated words. A closing "Send it." is not among them, and the rest is read back."""
    words = reply.words
    for at in range(max(len(words) - _LONGEST_SEND, 1), len(words)):
        ends_a_sentence = "." in reply.text[words[at - 1].end : words[at].start]
        if ends_a_sentence and _is_only(replace(reply, words=words[at:]), "send", "filler"):
            return dictated(reply, 0, at)
    return dictated(reply)
