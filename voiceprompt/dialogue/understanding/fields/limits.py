"""Says which of a field's limits an answer breaks."""

from voiceprompt.language import Language
from voiceprompt.language.speech import spoken
from voiceprompt.prompt.answers import Answer, EditTextAnswer, MultiSelectAnswer, ReorderAnswer
from voiceprompt.prompt.fields import MAX_DRAFT_CHARS, EditText, Field, MultiSelect, Reorder


def limit_hint(field: Field, answer: Answer | None, language: Language) -> str:
    """The sentence for an answer that the field has refused."""
    match field, answer:
        case MultiSelect(min_selected=least, max_selected=most), MultiSelectAnswer(
            selected_ids=ids
        ):
            if len(ids) < least:
                return language.say("hint_at_least", count=least)
            return language.say("hint_at_most", count=most)
        case Reorder() as order, ReorderAnswer(removed_ids=ids):
            fixed = set(ids) - order.removable_ids
            if label := next((item.label for item in order.items if item.id in fixed), None):
                return language.say("hint_not_removable", label=spoken(label, language))
            return language.say("hint_keep_at_least", count=order.min_items)
        case EditText(min_length=least, max_length=most), EditTextAnswer(text=text):
            if len(text.strip()) < least:
                return language.say("hint_too_short", count=least)
            longest = MAX_DRAFT_CHARS if most is None else min(most, MAX_DRAFT_CHARS)
            return language.say("hint_too_long", count=longest)
    return ""
