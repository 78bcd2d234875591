"""A command beside a remark in words of the person's own: "hang on, I'm on the phone"."""

from dataclasses import replace
from itertools import pairwise

from voiceprompt.dialogue.question import Outcome
from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.grammar.parser import Slots, parse
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText

_MOST_WORDS = 20
_HARMLESS = (Outcome.WAIT, Outcome.REPEAT, Outcome.HELP, Outcome.SCREEN, Outcome.BACK)


def command_beside_a_remark(reply: ReplyText) -> Outcome | None:
    """One that punctuation sets apart. Nothing is known of the remark, so it must do no harm."""
    if len(reply.words) > _MOST_WORDS:
        return None
    pauses = [at for at, word in enumerate(reply.words) if at and word.pause]
    for start, end in pairwise([0, *pauses, len(reply.words)]):
        part = replace(reply, words=reply.words[start:end])
        clauses = parse(yes_no.MEANINGS, Slots(part))
        command = yes_no.command_in(clauses) if yes_no.is_coherent(clauses, part) else None
        # "What" and "again" are in any talk.
        if command in _HARMLESS and (end - start > 1 or command is Outcome.WAIT):
            return command
    return None
