"""Replies that are partly a remark in words of the person's own: "hang on, I'm on the phone".

Nothing is known about the remark, so what stands beside it never counts at once. It is a command
that does no harm, or an answer that is read back.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.dictation import dictated
from voiceprompt.dialogue.understanding.grammar.items import ItemSlots
from voiceprompt.dialogue.understanding.grammar.parser import Slots, parse
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, Unclear
from voiceprompt.prompt.answers import ConfirmAnswer
from voiceprompt.prompt.fields import Confirm, EditText

_MOST_WORDS = 20
_HARMLESS = (Outcome.WAIT, Outcome.REPEAT, Outcome.HELP, Outcome.SCREEN, Outcome.BACK)


def beside_a_remark(
    question: Question, reply: ReplyText, meaning: Callable[[ReplyText], Interpretation]
) -> Interpretation | None:
    if not 0 < len(reply.words) <= _MOST_WORDS:
        return None
    if command := command_beside_a_remark(reply):
        return Interpretation(command, reply.text, yes_no.SURE_ENOUGH)
    if question.stage is not Stage.ASKING or reply.asks or isinstance(question.field, EditText):
        return None
    for said, remark in _cuts(question, reply):
        if _may_qualify(remark, question):
            continue
        try:
            meant = meaning(said)
        except Unclear:
            continue
        # "Sure, because that went so well" is no yes.
        loose = isinstance(meant.answer, ConfirmAnswer) and not (
            meant.answer.value and meant.confidence == 1
        )
        if meant.answer is not None and not loose:
            firmness = min(meant.confidence, yes_no.DOUBTFUL)
            return replace(
                meant,
                outcome=Outcome.CHECK,
                confidence=firmness,
                doubtful=True,
                note=dictated(reply),
            )
    return None


def command_beside_a_remark(reply: ReplyText) -> Outcome | None:
    """A command that punctuation sets apart from the rest."""
    for start, end in pairwise([0, *_pauses(reply), len(reply.words)]):
        part = _part(reply, start, end)
        clauses = parse(yes_no.MEANINGS, Slots(part))
        command = yes_no.command_in(clauses) if yes_no.is_coherent(clauses, part) else None
        # "What" and "again" are in any talk.
        if command in _HARMLESS and (end - start > 1 or command is Outcome.WAIT):
            return command
    return None


def _cuts(question: Question, reply: ReplyText) -> Iterator[tuple[ReplyText, ReplyText]]:
    """Each way to part the reply into a would-be answer and a remark, longest answer first."""
    length, said = len(reply.words), reply.said
    # "Yes, I'll call you back" is how any talk sounds, so a yes takes no remark but a reason.
    is_confirm = isinstance(question.field, Confirm)
    leads = ("because",) if is_confirm else ("because", "purpose")
    reasons = [at for at in range(1, length) if reply.language.phrase_ends(leads, said, at)]
    pauses = [] if is_confirm else _pauses(reply)
    cuts = [((0, at), (at, length)) for at in sorted({*reasons, *pauses}, reverse=True)]
    cuts += [((at, length), (0, at)) for at in pauses]
    for answer, remark in cuts:
        part = _part(reply, *answer)
        # "Right, where was I" doesn't choose the option named Right.
        if is_confirm or _is_about_choices(part, question):
            yield part, _part(reply, *remark)


def _is_about_choices(part: ReplyText, question: Question) -> bool:
    if parse(yes_no.MEANINGS, Slots(part)):
        return False
    names = ItemSlots(part, question)
    return len(part.words) > 1 or bool(names.fillings("mention", 0))


def _may_qualify(remark: ReplyText, question: Question) -> bool:
    """Whether the remark could be a condition, a question, a denial or about some choice."""
    language, said = remark.language, remark.said
    if not (language.classes["limiting"] | language.classes["negation"]).isdisjoint(said):
        return True
    if remark.is_a("asking", 0) or not language.file.numbers.keys().isdisjoint(said[:1]):
        return True
    names = ItemSlots(remark, question)
    return any(
        names.fillings("opening", at)
        or language.phrase_ends(("correction", "cancel", "stop", "wait"), said, at)
        for at in range(len(said))
    )


def _pauses(reply: ReplyText) -> list[int]:
    return [at for at, word in enumerate(reply.words) if at and word.pause]


def _part(reply: ReplyText, start: int, end: int) -> ReplyText:
    return replace(reply, words=reply.words[start:end])
