"""How a singleSelect is asked."""

from voiceprompt.dialogue.fields.base import FieldWording
from voiceprompt.prompt.answers import SingleSelectAnswer
from voiceprompt.prompt.fields import SingleSelect


class SingleSelectWording(FieldWording[SingleSelect, SingleSelectAnswer]):
    def closing(self, attempt: int) -> str:
        return self.safe_closing("select_how", attempt)

    def heard(self, answer: SingleSelectAnswer) -> str:
        return self.language.say("heard_choice", label=self.chosen(answer))

    def chosen(self, answer: SingleSelectAnswer) -> str:
        return self.names([] if answer.other_text else [answer.selected_id], answer.other_text)

    def advice(self) -> list[str]:
        return ["help_select"] + ["select_other"] * self.field.allow_other

    def likely_replies(self, names: list[str]) -> list[str]:
        return names + [self.language.say("likely_other")] * self.field.allow_other
