"""Claude Code's multiple-choice questions, as fields and back."""

from collections.abc import Mapping
from typing import Any

from voiceprompt.base.errors import BadInput

TOOL = "AskUserQuestion"


def fields_for(given: Mapping[str, Any]) -> list[dict[str, Any]]:
    try:
        fields = [_field(str(place), asked) for place, asked in enumerate(given["questions"])]
        if len({field["label"] for field in fields}) == len(fields):
            return fields
    except (KeyError, TypeError, AttributeError):
        pass
    raise BadInput(f"The input of {TOOL} is not a list of distinct questions with options.")


def answered(given: Mapping[str, Any], answers: Mapping[str, Any]) -> dict[str, Any]:
    """The tool's input with the answers in it, which is how a hook gives them."""
    texts = {}
    for place, asked in enumerate(given["questions"]):
        answer = answers[str(place)]
        if "otherText" in answer:
            texts[asked["question"]] = answer["otherText"]
        else:
            chosen = answer["selectedIds"] if "selectedIds" in answer else [answer["selectedId"]]
            texts[asked["question"]] = ", ".join(asked["options"][int(n)]["label"] for n in chosen)
    return {**given, "answers": texts}


def _field(field_id: str, asked: Mapping[str, Any]) -> dict[str, Any]:
    options = [
        {"id": str(place), "label": option["label"], "description": option.get("description")}
        for place, option in enumerate(asked["options"])
    ]
    field = {"id": field_id, "label": asked["question"], "options": options}
    if asked.get("multiSelect"):
        return field | {"type": "multiSelect", "minSelected": 1}
    return field | {"type": "singleSelect", "allowOther": True}
