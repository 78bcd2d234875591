"""The five field types. Each knows what it shows first and which answers it accepts."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    NonNegativeInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from voiceprompt.base.errors import Refused
from voiceprompt.prompt.answers import (
    OTHER_ID,
    Answer,
    ConfirmAnswer,
    EditTextAnswer,
    MultiSelectAnswer,
    ReorderAnswer,
    SingleSelectAnswer,
)
from voiceprompt.prompt.lenient import Lenient, Name, Text, letters_of, unique_entries
from voiceprompt.prompt.presentation import Presentation

MAX_ITEMS = 1_000
MAX_ALIASES = 50
MAX_DRAFT_CHARS = 200_000


def _few_names(names: Any) -> Any:
    if not isinstance(names, list | tuple):
        return [names]
    if len(names) > MAX_ALIASES:
        raise ValueError(f"has {len(names):,} names, and the limit is {MAX_ALIASES}")
    return [name for name in names if name is not None]


class Choice(Lenient):
    """An option or an item. An item's `title` and `subtitle` are its label and description."""

    id: Name
    label: Name
    description: Text | None = None
    preview: Text | None = None  # a mock-up or a snippet: shown, never spoken
    aliases: Annotated[tuple[Text, ...] | None, BeforeValidator(_few_names)] = None  # only heard

    @classmethod
    def _other_names(cls) -> Mapping[str, str]:
        return {"title": "label", "subtitle": "description", "synonyms": "aliases"}

    @classmethod
    def _complete(cls, data: Any) -> Any:
        if isinstance(data, str | int | float):
            return {"id": data, "label": data}
        if isinstance(data, dict) and (name := data.get("id", data.get("label"))) is not None:
            return {"id": name, "label": name} | data
        return data


class SelectItem(Choice):
    badge: Text | None = None
    default_checked: bool = False


class ReorderItem(Choice):
    removable: bool | None = None


class BaseField(Lenient):
    id: Name
    label: Name
    description: Text | None = None
    presentation: Presentation | None = None

    @field_validator("presentation", mode="before")
    @classmethod
    def _only_our_own(cls, presentation: Any, info: ValidationInfo) -> Any:
        return presentation if isinstance(presentation, Presentation) or info.context else None

    @field_validator("id")
    @classmethod
    def _whole_characters(cls, name: str) -> str:
        """An id is a key of the answers, and a key with a lone surrogate is changed when stored."""
        if any("\ud800" <= letter <= "\udfff" for letter in name):
            raise ValueError("holds half of a character (a lone surrogate). Take that out")
        return name

    @property
    def choices(self) -> tuple[Choice, ...]:
        """The options or items, for the types that have them."""
        return ()

    @property
    def is_optional(self) -> bool:
        """Whether it only offers to take the next instruction, and needs no answer."""
        return self.presentation is not None and self.presentation.optional

    def initial(self) -> Answer | None:
        """What the screen shows first. It is no answer until the person submits or says so."""
        return None

    def _refuse(self, why: str) -> Refused:
        return Refused(f"{self.label}: {why}.")

    def _check_own_answer(self, text: str | None) -> None:
        if not 0 < len((text or "").strip()) <= MAX_DRAFT_CHARS:
            raise self._refuse(f"write your own answer, in up to {MAX_DRAFT_CHARS:,} letters")


def _within_items(count: int | None, info: ValidationInfo) -> int | None:
    if count is not None and "items" in info.data and count > len(info.data["items"]):
        raise ValueError(f"is {count}, but there are only {len(info.data['items'])} items")
    return count


class Confirm(BaseField):
    type: Literal["confirm"] = "confirm"
    default_value: bool | None = None
    confirm_label: Name = "Yes"
    deny_label: Name = "No"
    risky: bool = False

    @model_validator(mode="after")
    def _labels_differ(self) -> Self:
        if self.confirm_label.strip().casefold() == self.deny_label.strip().casefold():
            raise ValueError("confirmLabel and denyLabel must differ")
        return self

    def initial(self) -> ConfirmAnswer | None:
        return None if self.default_value is None else ConfirmAnswer(value=self.default_value)

    def accept(self, answer: Answer | None) -> ConfirmAnswer:
        if not isinstance(answer, ConfirmAnswer):
            raise self._refuse(f"choose {self.confirm_label} or {self.deny_label}")
        offered = self.presentation.grants if self.presentation and answer.value else ()
        if answer.grant and all(grant.id != answer.grant for grant in offered):
            raise self._refuse("choose one of the answers that it offers")
        return answer


class SingleSelect(BaseField):
    type: Literal["singleSelect"] = "singleSelect"
    options: Annotated[tuple[Choice, ...], unique_entries("option", MAX_ITEMS)]
    allow_other: bool = False

    @classmethod
    def _other_names(cls) -> Mapping[str, str]:
        return {"items": "options"}

    @field_validator("options")
    @classmethod
    def _no_reserved_id(cls, options: tuple[Choice, ...]) -> tuple[Choice, ...]:
        if any(option.id == OTHER_ID for option in options):
            raise ValueError(f"the id {OTHER_ID!r} is kept for free text; set allowOther instead")
        return options

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.options

    def accept(self, answer: Answer | None) -> SingleSelectAnswer:
        if not isinstance(answer, SingleSelectAnswer):
            raise self._refuse("choose an option")
        if answer.selected_id == OTHER_ID and self.allow_other:
            self._check_own_answer(answer.other_text)
            return answer
        if all(option.id != answer.selected_id for option in self.options):
            raise self._refuse("choose one of its options")
        return SingleSelectAnswer(selected_id=answer.selected_id)


class MultiSelect(BaseField):
    type: Literal["multiSelect"] = "multiSelect"
    items: Annotated[tuple[SelectItem, ...], unique_entries("item", MAX_ITEMS)]
    min_selected: NonNegativeInt = 0
    max_selected: NonNegativeInt | None = None
    allow_other: bool = False

    _enough_items = field_validator("min_selected")(_within_items)

    @classmethod
    def _other_names(cls) -> Mapping[str, str]:
        return {"options": "items"}

    @field_validator("max_selected")
    @classmethod
    def _not_below_minimum(cls, most: int | None, info: ValidationInfo) -> int | None:
        if most is not None and most < info.data.get("min_selected", 0):
            raise ValueError("is less than minSelected")
        return most

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.items

    def initial(self) -> MultiSelectAnswer:
        return MultiSelectAnswer(selected_ids=tuple(i.id for i in self.items if i.default_checked))

    def accept(self, answer: Answer | None) -> MultiSelectAnswer:
        if not isinstance(answer, MultiSelectAnswer):
            raise self._refuse("select from its items")
        chosen = set(answer.selected_ids)
        in_order = tuple(item.id for item in self.items if item.id in chosen)
        if len(in_order) != len(chosen):
            raise self._refuse("select only from its items")
        other = answer.other_text if self.allow_other else None
        if other is not None:
            self._check_own_answer(other)
        count = len(chosen) + (other is not None)
        if count < self.min_selected:
            raise self._refuse(f"select at least {self.min_selected}")
        if self.max_selected is not None and count > self.max_selected:
            raise self._refuse(f"select at most {self.max_selected}")
        return MultiSelectAnswer(selected_ids=in_order, other_text=other)


class Reorder(BaseField):
    type: Literal["reorder"] = "reorder"
    items: Annotated[tuple[ReorderItem, ...], unique_entries("item", MAX_ITEMS)]
    min_items: NonNegativeInt | None = None

    _enough_items = field_validator("min_items")(_within_items)

    @classmethod
    def _other_names(cls) -> Mapping[str, str]:
        return {"options": "items"}

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.items

    @property
    def removable_ids(self) -> frozenset[str]:
        usual = self.min_items is not None
        return frozenset(
            i.id for i in self.items if (usual if i.removable is None else i.removable)
        )

    def initial(self) -> ReorderAnswer:
        return ReorderAnswer(ordered_ids=tuple(item.id for item in self.items))

    def accept(self, answer: Answer | None) -> ReorderAnswer:
        if not isinstance(answer, ReorderAnswer):
            raise self._refuse("put its items in order")
        ids = [item.id for item in self.items]
        if sorted(answer.ordered_ids + answer.removed_ids) != sorted(ids):
            raise self._refuse("list each item once, as ordered or as removed")
        removed = set(answer.removed_ids)
        if not removed <= self.removable_ids:
            raise self._refuse("keep the items that can't be removed")
        if len(answer.ordered_ids) < (self.min_items or 0):
            raise self._refuse(f"keep at least {self.min_items}")
        return ReorderAnswer(
            ordered_ids=answer.ordered_ids, removed_ids=tuple(i for i in ids if i in removed)
        )


class EditText(BaseField):
    type: Literal["editText"] = "editText"
    initial_text: Text = ""
    format: Annotated[Literal["markdown", "plain"], BeforeValidator(letters_of)] = "markdown"
    placeholder: Text | None = None
    min_length: NonNegativeInt = 0
    max_length: NonNegativeInt | None = None

    @field_validator("initial_text", "min_length")
    @classmethod
    def _within_limit(cls, value: str | int) -> str | int:
        length = len(value) if isinstance(value, str) else value
        if length > MAX_DRAFT_CHARS:
            raise ValueError(f"is {length:,} characters, and the limit is {MAX_DRAFT_CHARS:,}")
        return value

    @field_validator("max_length")
    @classmethod
    def _not_below_minimum(cls, most: int | None, info: ValidationInfo) -> int | None:
        if most is not None and most < info.data.get("min_length", 0):
            raise ValueError("is less than minLength")
        return most

    def initial(self) -> EditTextAnswer:
        return EditTextAnswer(text=self.initial_text)

    def accept(self, answer: Answer | None) -> EditTextAnswer:
        if not isinstance(answer, EditTextAnswer):
            raise self._refuse("give a text")
        most = MAX_DRAFT_CHARS if self.max_length is None else min(self.max_length, MAX_DRAFT_CHARS)
        if len(answer.text.strip()) < self.min_length:
            raise self._refuse(f"write at least {self.min_length:,} characters")
        if len(answer.text) > most:
            raise self._refuse(f"write at most {most:,} characters")
        return EditTextAnswer(text=answer.text, edited=answer.text != self.initial_text)


# `accept` returns an answer in its canonical form, or raises Refused with what is wrong.
Field = Confirm | SingleSelect | MultiSelect | Reorder | EditText

FIELD_TYPES: dict[str, type[Field]] = {
    "confirm": Confirm,
    "singleSelect": SingleSelect,
    "multiSelect": MultiSelect,
    "reorder": Reorder,
    "editText": EditText,
}


def type_named(name: object) -> str | None:
    """The field type that a name means, in whatever letter case it was written."""
    return next((known for known in FIELD_TYPES if known.lower() == letters_of(name)), None)
