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

MEANINGS = ("send", "nothing_more", "more_to_say", "said_instead")
_BESIDE_A_SEND = ("yes", "loose_yes", "approval", "faint_yes", "assent", "agreement", "filler")
_LONGEST_SEND = 6
_SHORTEST_STRETCH = 3  # of words that are taken for more of the instruction


def meaning(question: Question, reply: ReplyText) -> Interpretation:
    if question.stage is Stage.READING_BACK:
        return _at_read_back(question, reply)
    reading = Reading(question, reply)
    if _is_only(reply, "nothing_more", "loose_yes", "assent", "filler"):
        return Interpretation(Outcome.CANCEL, reply.text, 1.0)
    meant = reading.meaning()
    if meant.outcome not in (Outcome.CHECK, Outcome.BACK):  # "undo that" is for the agent
        return meant
    return reading.offer(EditTextAnswer(text=dictated(_without_a_send(reply))), check=True)


def _at_read_back(question: Question, reply: ReplyText) -> Interpretation:
    if _is_only(reply, "send", "nothing_more", *_BESIDE_A_SEND) and _sends(reply):
        return Reading(question, reply).offer(question.proposed)
    if _is_only(reply, "nothing_more", "filler", least=2):
        return Interpretation(Outcome.CANCEL, reply.text, 1.0)
    if _is_only(reply, "said_instead", "filler"):
        return Interpretation(Outcome.REJECT, reply.text, 1.0)
    reply = _without_a_send(reply)
    try:
        meant = Reading(question, reply).meaning()
    except Unclear:
        meant = Interpretation(Outcome.UNCLEAR, reply.text)
    if meant.outcome is Outcome.ANSWER and _is_only(reply, "yes", *_BESIDE_A_SEND):
        hint = reply.language.say("hint_send")
        return (
            Interpretation(Outcome.HELP, reply.text, 1.0, hint=hint)
            if question.continued
            else meant
        )
    if meant.outcome is not Outcome.REJECT and _is_only(
        reply, "nothing_more", "loose_yes", "filler"
    ):
        return Interpretation(Outcome.CANCEL, reply.text, 1.0)
    if meant.outcome is Outcome.ANSWER:
        raise Unclear(reply.language.say("hint_send"))  # "yeah" and "okay" are in any talk
    return _dictated_on(question, reply, meant) or meant


def _dictated_on(
    question: Question, reply: ReplyText, meant: Interpretation
) -> Interpretation | None:
    """More of the instruction, or another in its place. `meant` is the reply as an edit."""
    draft, reading = question.proposed, Reading(question, reply)
    if not isinstance(draft, EditTextAnswer) or parse(yes_no.MEANINGS, Slots(reply)):
        return None
    more = dictated(reply)
    longer = EditTextAnswer(text=f"{as_sentence(draft.text)} {more[:1].upper()}{more[1:]}")
    if _after("more_to_say", reply):
        return reading.offer(longer, check=True)
    if meant.outcome not in (Outcome.UNCLEAR, Outcome.REJECT):
        return None
    if start := _after("said_instead", reply):
        return reading.offer(EditTextAnswer(text=dictated(reply, start)), check=True)
    if not reply.language.phrases["send"]:
        return None  # nothing could send it
    is_echo = " ".join(reply.language.words(draft.text)) in " ".join(reply.said)
    if is_echo or reply.asks or len(reply.words) < _SHORTEST_STRETCH or _after("correction", reply):
        return None
    hint = reply.language.say("hint_continued")
    return replace(reading.offer(longer, check=True), continues=True, hint=hint)


def _is_only(reply: ReplyText, needed: str, *beside: str, least: int = 1) -> bool:
    clauses = parse((needed, *beside), Slots(reply))
    return any(each.meaning == needed and each.end - each.start >= least for each in clauses)


def _sends(reply: ReplyText) -> bool:
    """False for "don't send it", "send it, nope" and "send it?"."""
    negations = reply.language.classes["negation"]
    return negations.isdisjoint(reply.said) and not (reply.asks or reply.has_phrase("plain_no"))


def _after(meaning: str, reply: ReplyText) -> int:
    """Where the reply goes on after an opening with this meaning, or 0."""
    ends = reply.language.phrase_ends((meaning,), reply.said, 0)
    return ends[-1] if ends and ends[-1] < len(reply.words) else 0


def _without_a_send(reply: ReplyText) -> ReplyText:
    """A closing "Send it." is no part of the words, and what is left is still read back."""
    words = reply.words
    for at in range(max(len(words) - _LONGEST_SEND, 1), len(words)):
        ends_a_sentence = "." in reply.text[words[at - 1].end : words[at].start]
        if ends_a_sentence and _is_only(replace(reply, words=words[at:]), "send", "filler"):
            return replace(reply, text=reply.text[: words[at].start].rstrip(), words=words[:at])
    return reply
