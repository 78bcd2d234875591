"""Answers that arrive as JSON, from a host's screen or from its model."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from voiceprompt.base.errors import BadInput
from voiceprompt.base.validation import path_of, problems_of
from voiceprompt.prompt.answers import Answer

AnswerLike = Answer | Mapping[str, Any]

_ANSWER: TypeAdapter[Answer] = TypeAdapter(Answer)


def parse_answer(answer: AnswerLike) -> Answer:
    """An answer from the form that it has in a response. Raises BadInput."""
    try:
        return _ANSWER.validate_python(answer)
    except ValidationError as error:
        # The first step of a place is the answer's type, which is no key of the data.
        lines = [f"{path_of(place[1:]) or 'answer'}: {text}" for place, text in problems_of(error)]
        example = '{"type": "singleSelect", "selectedId": "a"}'
        raise BadInput(f"This is not an answer, such as {example}:", lines[:10]) from None
