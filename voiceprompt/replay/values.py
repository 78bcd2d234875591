"""Answers as a scenario writes them: true, "staging", ["unit", "lint"], { other = "text" }."""

import json
from collections.abc import Mapping
from typing import Any, assert_never

from voiceprompt.base.errors import BadInput, Refused
from voiceprompt.base.validation import nearest
from voiceprompt.prompt.answers import (
    OTHER_ID,
    Answer,
    ConfirmAnswer,
    EditTextAnswer,
    MultiSelectAnswer,
    ReorderAnswer,
    SingleSelectAnswer,
)
from voiceprompt.prompt.fields import Confirm, EditText, Field, MultiSelect, Reorder, SingleSelect
from voiceprompt.prompt.lenient import number_as_text
from voiceprompt.prompt.presentation import Presentation

_FORMS = {
    "confirm": "true or false, without quotes",
    "singleSelect": 'an option\'s id, or { other = "text" }',
    "multiSelect": "a list of its items' ids",
    "reorder": "a list of the ids that are kept, in order",
    "editText": "text in quotes",
}
_MOST_SHOWN_CHARS = 400


def answer_from(value: Any, field: Field) -> Answer:
    """What the person could put on the screen, which the field may still refuse."""
    match field, value:
        case Confirm(), bool():
            return ConfirmAnswer(value=value)
        case Confirm(presentation=Presentation(grants=grants)), str() if any(
            grant.id == value for grant in grants
        ):
            return ConfirmAnswer(value=True, grant=value)
        case SingleSelect(), str() | int():
            return SingleSelectAnswer(selected_id=_id_in(field, value))
        case SingleSelect(), {"other": str(text)} if len(value) == 1:
            return SingleSelectAnswer(selected_id=OTHER_ID, other_text=text)
        case MultiSelect(allow_other=True), [*ids, {"other": str(text)}]:
            return answer_from(ids, field).model_copy(update={"other_text": text})
        case MultiSelect(), [*ids]:
            return MultiSelectAnswer(selected_ids=tuple(_id_in(field, each) for each in ids))
        case Reorder(), [*ids]:
            kept = tuple(_id_in(field, each) for each in ids)
            removed = tuple(item.id for item in field.choices if item.id not in kept)
            return ReorderAnswer(ordered_ids=kept, removed_ids=removed)
        case EditText(), str():
            return EditTextAnswer(text=value)
    raise _wrong_form(field)


def valid_answer_from(value: Any, field: Field) -> Answer:
    """In the form that a response gives it."""
    try:
        return field.accept(answer_from(value, field))
    except Refused as refusal:
        raise BadInput(f"the field can never have this answer ({refusal})") from None


def value_of(answer: Answer) -> Any:
    match answer:
        case ConfirmAnswer():
            return answer.grant or answer.value
        case SingleSelectAnswer():
            is_other = answer.selected_id == OTHER_ID
            return {"other": answer.other_text or ""} if is_other else answer.selected_id
        case MultiSelectAnswer():
            other = [{"other": answer.other_text}] if answer.other_text else []
            return [*answer.selected_ids, *other]
        case ReorderAnswer():
            return list(answer.ordered_ids)
        case EditTextAnswer():
            return answer.text
    assert_never(answer)


def shown(value: Any) -> str:
    """A value on one line, as it would be typed into a scenario."""
    if isinstance(value, Mapping):
        entries = ", ".join(f"{key} = {shown(entry)}" for key, entry in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    text = json.dumps(value, ensure_ascii=False, default=str)
    if len(text) > _MOST_SHOWN_CHARS:
        half = _MOST_SHOWN_CHARS // 2
        return f"{text[:half]} ... {text[-half:]} ({len(text):,} characters)"
    return text


def _id_in(field: Field, value: Any) -> str:
    name, ids = number_as_text(value), [choice.id for choice in field.choices]
    if not isinstance(name, str):
        raise _wrong_form(field)
    if name not in ids:
        raise BadInput(f"{name[:80]!r} is not an id in this field. {nearest(name, ids)}")
    return name


def _wrong_form(field: Field) -> BadInput:
    return BadInput(f"the answer to a {field.type} field is {_FORMS[field.type]}")
