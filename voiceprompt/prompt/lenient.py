"""Takes a request as models really write it."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, WrapValidator, model_validator

from voiceprompt.base.errors import BadInput
from voiceprompt.base.textfile import parse_json
from voiceprompt.base.validation import Problem, validate_with
from voiceprompt.prompt.answers import Wire


def letters_of(name: object) -> str:
    """A name without its letter case and separators: `single_select` is `singleSelect`."""
    return re.sub(r"[\s_-]", "", str(name)).lower()


def number_as_text(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    return str(value)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


Text = Annotated[str, BeforeValidator(number_as_text)]
Name = Annotated[Text, AfterValidator(_not_blank)]


class Lenient(Wire):
    """Takes `null` as absent, keys in any letter case, and a property under its other name."""

    @classmethod
    def _other_names(cls) -> Mapping[str, str]:
        return {}

    @classmethod
    def _complete(cls, data: Any) -> Any:
        return data

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            given = {letters_of(key): value for key, value in data.items() if value is not None}
            for other, name in cls._other_names().items():
                if other in given and given.get(name) in (None, "", []):
                    given[name] = given[other]
            aliases = (field.alias or name for name, field in cls.model_fields.items())
            data = {name: given[name.lower()] for name in aliases if name.lower() in given}
        return cls._complete(data)


def id_of(entry: Any) -> Any:
    """The id that an entry of a list has, or will be given."""
    if isinstance(entry, Mapping):
        names = (entry.get(key) for key in ("id", "title", "label"))
        entry = next((name for name in names if name is not None), None)
    return number_as_text(getattr(entry, "id", entry))


def unique_entries(noun: str, limit: int) -> WrapValidator:
    """Validates a list of one to `limit` entries with distinct ids, also as a JSON string."""

    def validate(entries: Any, handler: Callable[[Any], Any]) -> Any:
        if isinstance(entries, str):
            try:
                entries = parse_json(entries, "the string")
            except BadInput as error:
                raise ValueError(f"should be a list, and {error}") from None
        if not isinstance(entries, list | tuple):
            raise ValueError(f"should be a list of {noun}s")
        if not entries:
            raise ValueError(f"needs at least one {noun}")
        if len(entries) > limit:
            raise ValueError(f"has {len(entries):,} {noun}s, and the limit is {limit:,}")
        first_use: dict[str, int] = {}
        found: list[Problem] = []
        for index, name in enumerate(map(id_of, entries)):
            if isinstance(name, str) and first_use.setdefault(name, index) != index:
                found.append(((index, "id"), f"{name[:80]!r} is used twice; ids must be unique"))
        return validate_with(handler, entries, found)

    return WrapValidator(validate)
