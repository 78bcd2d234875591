"""How a multiSelect is asked."""

from voiceprompt.dialogue.fields.base import FieldWording
from voiceprompt.prompt.answers import MultiSelectAnswer
from voiceprompt.prompt.fields import MultiSelect


class MultiSelectWording(FieldWording[MultiSelect, MultiSelectAnswer]):
    def so_far(self, value: MultiSelectAnswer) -> str:
        if not value.selected_ids:
            return ""
        return self.language.say("multi_selected", labels=self.names(value.selected_ids))

    def broken_limit(self, answer: MultiSelectAnswer) -> str:
        if len(answer.chosen_ids) < self.field.min_selected:
            return self.language.say("hint_at_least", count=self.field.min_selected)
        return self.language.say("hint_at_most", count=self.field.max_selected)

    def closing(self, attempt: int) -> str:
        return self.safe_closing("multi_how_limited" if self._is_limited else "multi_how", attempt)

    def heard(self, answer: MultiSelectAnswer) -> str:
        if labels := self.names(answer.selected_ids, answer.other_text):
            return self.language.say("heard_selection", labels=labels)
        return self.language.say("heard_nothing_selected")

    def advice(self) -> list[str]:
        own = "help_multi_limited" if self._is_limited else "help_multi"
        return [own] + ["select_other"] * self.field.allow_other

    def likely_replies(self, names: list[str]) -> list[str]:
        return [*self.language.file.sentences["likely_multi"], *names]

    @property
    def _is_limited(self) -> bool:
        """Whether "all" or "none" would be refused, and so must not be offered."""
        least, most = self.field.min_selected, self.field.max_selected
        return least > 0 or (most is not None and most < len(self.field.items))
