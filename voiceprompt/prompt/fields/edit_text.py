"""A text to write, or a draft to change."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, NonNegativeInt, ValidationInfo, field_validator

from voiceprompt.prompt.answers import Answer, EditTextAnswer
from voiceprompt.prompt.fields.base import MAX_DRAFT_CHARS, BaseField
from voiceprompt.prompt.lenient import Text, letters_of


class EditText(BaseField):
    PLAIN_FORM = "text in quotes"
    IS_EDITED = True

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

    @property
    def takes_own_words(self) -> bool:
        return True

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

    def from_plain(self, value: object) -> EditTextAnswer:
        if not isinstance(value, str):
            raise self._wrong_form()
        return EditTextAnswer(text=value)

    def in_words(self, answer: Answer) -> str:
        assert isinstance(answer, EditTextAnswer)
        return answer.text
