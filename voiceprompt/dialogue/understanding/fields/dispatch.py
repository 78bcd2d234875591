"""Sends a reply to the grammar of its field's type. A sixth type would be added here."""

from collections.abc import Sequence

from voiceprompt.dialogue.question import Question
from voiceprompt.dialogue.subject import starting_value
from voiceprompt.dialogue.understanding import yes_no
from voiceprompt.dialogue.understanding.fields import (
    edit_text,
    multi_select,
    reorder,
    single_select,
)
from voiceprompt.dialogue.understanding.fields.changes import Proposal
from voiceprompt.dialogue.understanding.fields.confirm import ConfirmSlots
from voiceprompt.dialogue.understanding.fields.edit_text import TextSlots
from voiceprompt.dialogue.understanding.grammar import items
from voiceprompt.dialogue.understanding.grammar.items import ItemSlots
from voiceprompt.dialogue.understanding.grammar.parser import Clause, Slots, parse
from voiceprompt.dialogue.understanding.grammar.reply import ReplyText, Unclear
from voiceprompt.prompt.answers import EditTextAnswer, MultiSelectAnswer, ReorderAnswer
from voiceprompt.prompt.fields import Confirm, EditText, Field, MultiSelect, Reorder, SingleSelect

# Meanings whose result doesn't depend on the value that the field has.
WHOLE = (*single_select.MEANINGS, *multi_select.WHOLE, *reorder.WHOLE, *edit_text.WHOLE)
_KEEPING = ("keep", "reset")
_BETWEEN_CHANGES = ("done", "joiner")


def own_meanings(field: Field) -> tuple[str, ...]:
    """The meanings that say something about this field's value."""
    match field:
        case Confirm():
            return ()
        case SingleSelect():
            return single_select.MEANINGS + single_select.OWN_ANSWER * field.allow_other
        case MultiSelect():
            other = ("other",) * field.allow_other
            # "None of these" asks for an answer of one's own only where none would be refused.
            if field.min_selected:
                return (*other, *_KEEPING, *multi_select.MEANINGS)
            return (*_KEEPING, *multi_select.MEANINGS, *other)
        case Reorder():
            return (*_KEEPING, *reorder.MEANINGS)
        case EditText():
            return (*_KEEPING, "dictate", *edit_text.MEANINGS)


def meanings_of(field: Field) -> tuple[str, ...]:
    """Every meaning that a reply to this field can have, in order of precedence."""
    between = () if isinstance(field, Confirm | SingleSelect) else _BETWEEN_CHANGES
    return (*own_meanings(field), *yes_no.MEANINGS, *between)


def parse_for(question: Question, reply: ReplyText) -> tuple[tuple[Clause, ...], Slots]:
    field, value, language = question.field, starting_value(question), reply.language
    slots: Slots
    if isinstance(field, Confirm):
        slots = ConfirmSlots(reply, field)
    elif isinstance(value, EditTextAnswer):
        slots = TextSlots(reply, value.text)
    else:
        slots = ItemSlots(reply, question)
    meanings = meanings_of(field)
    clauses = parse(meanings, slots)
    if not clauses and field.choices:
        # Only now are words that belong to no phrase taken for labels that were misheard.
        slots = ItemSlots(reply, question, known=language.vocabulary(meanings + items.MEANINGS))
        clauses = parse(meanings, slots)
    if clauses and not yes_no.is_coherent(clauses, reply):
        raise Unclear
    return clauses, slots


def apply(question: Question, changes: Sequence[Clause], slots: Slots) -> Proposal:
    """The value that the changes make. Raises Unclear if they make none that is allowed."""
    match question.field, starting_value(question), slots:
        case SingleSelect(), _, ItemSlots() as found:
            return single_select.apply(changes, found)
        case MultiSelect() as field, MultiSelectAnswer() as value, ItemSlots() as found:
            return multi_select.apply(changes, found, field, value)
        case Reorder() as field, ReorderAnswer() as value, ItemSlots() as found:
            return reorder.apply(changes, found, field, value)
        case EditText(), _, TextSlots() as words:
            return edit_text.apply(changes, words)
    raise Unclear
