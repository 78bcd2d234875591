"""The prompt, and the one place where a request is validated."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self, cast

from pydantic import ValidationError, ValidationInfo, WrapValidator

from voiceprompt.base.errors import BadInput
from voiceprompt.base.textfile import MAX_BYTES, parse_json, read_text, source_name
from voiceprompt.base.validation import nearest, path_of, problems_of, validate_with
from voiceprompt.prompt.fields import FIELD_TYPES, BaseField, Field, type_named
from voiceprompt.prompt.lenient import Lenient, Name, Text, letters_of, unique_entries

MAX_FIELDS = 100


def _typed_field(data: Any, handler: Callable[[Any], Field], info: ValidationInfo) -> Field:
    if isinstance(data, BaseField):
        return handler(data)
    if not isinstance(data, Mapping):
        raise ValueError("should be an object with a type, an id and a label")
    given = next((value for key, value in data.items() if letters_of(key) == "type"), None)
    if name := type_named(given):
        return FIELD_TYPES[name].model_validate({**data, "type": name}, context=info.context)
    fault = "is required" if given is None else f"{str(given)[:80]!r} is not a field type"
    problem = (("type",), f"{fault}. {nearest(str(given or ''), FIELD_TYPES)}")
    return cast(Field, validate_with(BaseField.model_validate, data, [problem]))  # always raises


class Prompt(Lenient):
    fields: Annotated[
        tuple[Annotated[Field, WrapValidator(_typed_field)], ...],
        unique_entries("field", MAX_FIELDS),
    ]
    title: Text | None = None
    intro: Text | None = None
    submit_label: Name = "Confirm"
    cancel_label: Name = "Cancel"

    @classmethod
    def restored(cls, saved: Any) -> Self:
        """From our own `to_dict`, with the presentations that a caller's request can't have."""
        return cls.model_validate(saved, context="our own")

    def field(self, field_id: str) -> Field:
        for field in self.fields:
            if field.id == field_id:
                return field
        hint = nearest(field_id, (field.id for field in self.fields))
        raise BadInput(f"The prompt has no field {field_id!r}. {hint}")


PromptLike = Prompt | Mapping[str, Any] | str


def parse_prompt(request: PromptLike, *, source: str = "The request") -> Prompt:
    """A prompt from a mapping or from JSON text. Raises BadInput, listing every problem."""
    if isinstance(request, Prompt):
        return request
    _refuse_oversize(request, source)
    data = parse_json(request, source) if isinstance(request, str) else request
    try:
        return Prompt.model_validate(data)
    except ValidationError as error:
        lines = [f"{path_of(place) or 'prompt'}: {text}" for place, text in problems_of(error)]
        raise BadInput(f"{source} is not a valid prompt:", lines) from None


def read_prompt(path: str | Path) -> Prompt:
    return parse_prompt(read_text(path), source=source_name(path))


def _refuse_oversize(request: Mapping[str, Any] | str, source: str) -> None:
    try:
        text = (
            request
            if isinstance(request, str)
            else json.dumps(request, ensure_ascii=False, separators=(",", ":"), default=str)
        )
    except (RecursionError, ValueError, TypeError):
        raise BadInput(f"{source} is nested too deeply, or is not plain JSON data.") from None
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise BadInput(f"{source} is over the limit of 1 MiB. Send a smaller prompt.")
