"""What a rule can test about a field. Each fact is worked out only if a rule asks for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from voiceprompt import language
from voiceprompt.language import speech
from voiceprompt.prompt.fields import Confirm, EditText, Field, SelectItem
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing import risk
from voiceprompt.routing.policy import Policy


@dataclass(frozen=True)
class _Passage:
    part: str
    text: str
    markdown: bool = False


@dataclass
class _Script:
    """Text that would have to be said."""

    passages: list[_Passage]
    tongue: language.Language

    @cached_property
    def unspeakable(self) -> str | None:
        for passage in self.passages:
            if what := speech.unspeakable(passage.text, self.tongue, markdown=passage.markdown):
                return f"{passage.part} holds {what}, which can't be said faithfully"
        return None

    @cached_property
    def seconds(self) -> float:
        return sum(speech.seconds_to_say(passage.text, self.tongue) for passage in self.passages)


@dataclass
class Facts:
    field: Field
    prompt: Prompt
    policy: Policy
    _opening: _Script  # a question may mean nothing without the title and the intro
    _own: _Script

    @property
    def items(self) -> int:
        return len(self.field.choices)

    @property
    def chars(self) -> int:
        if isinstance(self.field, EditText):
            return len(self.field.initial_text)
        return len(self.field.label) + len(self.field.description or "")

    @property
    def seconds(self) -> float:
        return self._opening.seconds + self._own.seconds

    @property
    def unspeakable(self) -> str | None:
        if self.field.presentation and self.field.presentation.spoken is None:
            return "it can't be said whole"
        return self._own.unspeakable or self._opening.unspeakable

    @cached_property
    def alike(self) -> tuple[str, str] | None:
        labels = [choice.label for choice in self.field.choices]
        if isinstance(self.field, Confirm):
            labels = [self.field.confirm_label, self.field.deny_label]
        return speech.sound_alike(labels, self._own.tongue)

    @cached_property
    def risky(self) -> bool:
        return risk.is_risky(self.field, self.policy, self.prompt) or bool(
            risk.risky_choices(self.field, self.policy)
        )


def facts_of(prompt: Prompt, policy: Policy) -> list[Facts]:
    tongue = policy.language
    parts = {"the title": prompt.title, "the intro": prompt.intro}
    opening = _Script([_Passage(part, text) for part, text in parts.items() if text], tongue)
    return [
        Facts(field, prompt, policy, opening, _Script(list(_passages(field)), tongue))
        for field in prompt.fields
    ]


def _passages(field: Field) -> Iterator[_Passage]:
    if field.presentation:
        yield _Passage("the question", field.presentation.spoken or "")
        return
    yield _Passage("the label", field.label)
    if field.description:
        yield _Passage("the description", field.description)
    if isinstance(field, Confirm):
        yield _Passage("the confirm label", field.confirm_label)
        yield _Passage("the deny label", field.deny_label)
    if isinstance(field, EditText) and field.initial_text:
        yield _Passage("the draft", field.initial_text, field.format == "markdown")
    for number, choice in enumerate(field.choices, 1):
        badge = choice.badge if isinstance(choice, SelectItem) else None
        for text in filter(None, (choice.label, choice.description, badge)):
            yield _Passage(f"choice {number}", text)
