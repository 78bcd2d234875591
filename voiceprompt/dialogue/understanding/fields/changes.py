"""What the fields with choices or a text have in common."""

from collections.abc import Sequence
from typing import NamedTuple

from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.grammar.parser import Clause
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, Unclear
from voiceprompt.prompt.answers import Answer

_TAKING_BACK = ("no", "stop", "correction", "wait", "cancel")


class Proposal(NamedTuple):
    answer: Answer
    firmness: float = 1.0
    says_more: bool = False  # the reply's words go to the caller


def changes_in(
    clauses: Sequence[Clause], meanings: Sequence[str], reply: ReplyText
) -> list[Clause]:
    """The clauses that bear on the value, without those that the person took back."""
    changes: list[Clause] = []
    taken_back = refused = False
    for clause in clauses:
        if clause.meaning in meanings:
            if taken_back and changes and changes[-1].meaning == clause.meaning:
                changes.pop()
            changes.append(clause)
            taken_back = refused = False
        elif clause.meaning in _TAKING_BACK:
            if clause.meaning in ("stop", "cancel") and not _stands_apart(clause, reply):
                raise Unclear  # "cancel the second one"
            taken_back, refused = True, refused or clause.meaning != "correction"
        elif clause.meaning in yes_no.COMMANDS:
            raise Unclear
    if refused:  # "main... no"
        raise Unclear
    return changes


def _stands_apart(clause: Clause, reply: ReplyText) -> bool:
    return (
        clause.end - clause.start > 1
        or clause.end == len(reply.words)
        or reply.words[clause.end].pause
    )
