"""How a reorder is asked."""

from voiceprompt.dialogue.fields.base import FieldWording
from voiceprompt.prompt.answers import ReorderAnswer
from voiceprompt.prompt.fields import Reorder


class ReorderWording(FieldWording[Reorder, ReorderAnswer]):
    def so_far(self, value: ReorderAnswer) -> str:
        if not value.removed_ids:
            return ""
        return self.language.say("reorder_removed", labels=self.names(value.removed_ids))

    def broken_limit(self, answer: ReorderAnswer) -> str:
        if fixed := [each for each in answer.removed_ids if each not in self.field.removable_ids]:
            return self.language.say("hint_not_removable", label=self.names(fixed[:1]))
        return self.language.say("hint_keep_at_least", count=self.field.min_items)

    def closing(self, attempt: int) -> str:
        return self.safe_closing("reorder_how", attempt)

    def heard(self, answer: ReorderAnswer) -> str:
        kept = self.language.say("heard_order", labels=self.names(answer.ordered_ids))
        return f"{kept if answer.ordered_ids else ''} {self.so_far(answer)}".strip()

    def advice(self) -> list[str]:
        return ["help_reorder"]

    def likely_replies(self, names: list[str]) -> list[str]:
        return [self.language.say("likely_keep"), *names]
