"""What is said in a turn. The sentences themselves are in the language file."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.subject import (
    has_own_labels,
    is_dictation,
    listed,
    second_word,
    starting_value,
)
from voiceprompt.language import Language
from voiceprompt.language.speech import as_sentence, spoken, unspeakable
from voiceprompt.language.words import split_camel_case
from voiceprompt.prompt.answers import (
    Answer,
    ConfirmAnswer,
    EditTextAnswer,
    MultiSelectAnswer,
    ReorderAnswer,
    SingleSelectAnswer,
)
from voiceprompt.prompt.fields import Confirm, EditText, Field, MultiSelect, Reorder, SingleSelect
from voiceprompt.prompt.request import Prompt
from voiceprompt.routing.policy import Policy
from voiceprompt.routing.risk import is_risky, risky_choices

_MOST_NAMED_FIELDS = 3
_LONGEST_NAMED_LABEL = 60
_SHORTEST_BARE_QUESTION = 3
_VERDICTS = ("yes", "carry_on", "loose_yes", "approval", "faint_yes", "no", "stop", "cancel")
_AFTER = {Outcome.SILENCE: "after_silence", Outcome.UNCLEAR: "after_unclear"}
_HELP = {
    "singleSelect": "help_select",
    "multiSelect": "help_multi",
    "reorder": "help_reorder",
    "editText": "help_text",
}


@dataclass(frozen=True)
class Wording:
    text: str
    must_hear_chars: int  # a reply that begins before this much has played is early


class Notice(StrEnum):
    ON_SCREEN = "on_screen"  # takes the labels of the fields that wait there
    HANDED_OVER = "handed_over"
    HELD_BY_EDIT = "held_by_edit"
    WITHDRAWN = "withdrawn"
    TAKE_YOUR_TIME = "take_your_time"
    NOTHING_BEFORE = "nothing_before"
    ASKING_AGAIN = "asking_again"
    CANCELLED = "cancelled"
    NO_SCREEN = "no_screen"
    FROM_PROJECT = "from_project"  # takes the project's name
    TAKEN = "taken"  # takes the chosen option's label


def opening(prompt: Prompt, policy: Policy) -> str:
    language = policy.language
    return _joined(_sentence(prompt.title, language), _sentence(prompt.intro, language))


def question(
    question: Question, *, attempt: int = 0, after: Interpretation | None = None
) -> Wording:
    """The turn's words. A later attempt has other words, and first says what went wrong."""
    language = question.policy.language
    preface = _preface(after, attempt, language)
    if question.stage in (Stage.READING_BACK, Stage.CONFIRMING_RISK):
        text = _joined(preface, _read_back(question, language), closing(question, attempt))
        return Wording(text, len(text))
    field, policy = question.field, question.policy
    head = _joined(preface, _asked(field, language))
    text = _joined(
        head,
        "" if field.presentation else _sentence(field.description, language),
        "" if is_dictation(question) else _contents(question, language),
        closing(question, attempt),
    )
    risky = is_risky(field, policy, question.prompt) or risky_choices(field, policy)
    return Wording(text, len(text if risky else head))


def help(question: Question) -> Wording:
    """What can be said now. It ends by asking again, so that it can be answered."""
    language = question.policy.language
    if question.stage is Stage.READING_BACK:
        advice = language.say("help_read_back")
    elif question.stage is Stage.CONFIRMING_RISK or is_dictation(question):
        advice = ""  # the question itself says all that there is to say
    elif isinstance(question.field, Confirm):
        advice = language.say("help_confirm")
    else:
        advice = language.say(_HELP[question.field.type])
    lead = question.policy.dialogue.lead_word
    lead_advice = lead and language.say("hint_lead_word", word=spoken(lead, language))
    advice = _joined(advice, lead_advice, language.say("help_commands"))
    asked = _ask(question)
    return Wording(_joined(advice, asked.text), len(advice) + 1 + asked.must_hear_chars)


def notice(kind: Notice, policy: Policy, *labels: str) -> str:
    language = policy.language
    if kind is not Notice.ON_SCREEN:
        return language.say(
            kind, labels=_and([_name(label, language) for label in labels], language)
        )
    nameable = 0 < len(labels) <= _MOST_NAMED_FIELDS and not any(
        len(label) > _LONGEST_NAMED_LABEL or "?" in label or unspeakable(label, language)
        for label in labels
    )
    if nameable:
        names = _and([_name(label, language) for label in labels], language)
        return language.say("on_screen_several" if labels[1:] else "on_screen_one", labels=names)
    return language.say("on_screen_count" if labels[1:] else "on_screen_unnamed", count=len(labels))


def entries(question: Question, language: Language) -> str:
    """The numbered choices, as a question reads them out."""
    choices = listed(question)
    names = [_name(choice.label, language) for choice in choices]
    # "1, 2 replicas" would be heard as two numbers, and so would "2 point 4. 4, nightly".
    edges = [name[:1] for name in names] + [name[-1:] for name in names[:-1]]
    entry = "numeric_entry" if any(map(str.isdecimal, edges)) else "entry"
    said = []
    for number, (name, choice) in enumerate(zip(names, choices, strict=True), 1):
        said.append(language.say(entry, number=number, label=name))
        said.append(_sentence(choice.description, language))
    return _joined(*said)


_ask = question  # `help` has a parameter of that name


def _preface(after: Interpretation | None, attempt: int, language: Language) -> str:
    if after is None:
        return ""
    if after.outcome is Outcome.REJECT:
        return language.say("after_reject")
    if after.outcome in _AFTER:
        return after.hint or language.say(_AFTER[after.outcome], max(attempt - 1, 0))
    return ""


def _contents(question: Question, language: Language) -> str:
    field, note = question.field, ""
    match value := starting_value(question):
        case EditTextAnswer():
            return language.say("text_draft", text=_draft(value, field, language))
        case MultiSelectAnswer(selected_ids=ids) if ids:
            note = language.say("multi_selected", labels=_names(ids, field, language))
        case ReorderAnswer(removed_ids=ids) if ids:
            note = language.say("reorder_removed", labels=_names(ids, field, language))
    return _joined(entries(question, language), note)


def closing(question: Question, attempt: int) -> str:
    """How a turn ends: the words that are likeliest to come back through the microphone."""
    language = question.policy.language
    if question.stage is Stage.READING_BACK:
        return language.say("read_back_how", attempt)
    if question.stage is Stage.CONFIRMING_RISK:
        return language.say("risk_how", attempt, word=second_word(question, language))
    if is_dictation(question):
        return language.say("dictate_how", attempt)
    match field := question.field:
        case Confirm():
            return _how_to_confirm(field, attempt, language)
        case SingleSelect():
            other = language.say("select_other") if field.allow_other else ""
            return _joined(other, _safe_wording("select_how", attempt, field, language))
        case MultiSelect():
            return _safe_wording("multi_how", attempt, field, language)
        case Reorder():
            return _safe_wording("reorder_how", attempt, field, language)
        case EditText():
            return language.say("text_how", attempt)


def _how_to_confirm(field: Confirm, attempt: int, language: Language) -> str:
    if has_own_labels(field):
        yes, no = _name(field.confirm_label, language), _name(field.deny_label, language)
        return language.say("confirm_labels", attempt, yes=yes, no=no)
    if field.description or not _needs_no_advice(field.label, language):
        return language.say("confirm_how", attempt)
    return language.say("confirm_how", attempt - 1) if attempt else ""


def _needs_no_advice(label: str, language: Language) -> bool:
    """Whether the label is plainly a question, and no echo of its end could answer it."""
    words = language.words(label)
    verbs = language.classes["verb"] | language.classes["stopping_verb"]
    return (
        label.rstrip().endswith("?")
        and len(words) >= _SHORTEST_BARE_QUESTION
        and verbs.isdisjoint(words[1:-1])
        and not any(language.phrase_ends(_VERDICTS, words, at) for at in range(1, len(words)))
    )


def _safe_wording(sentence: str, attempt: int, field: Field, language: Language) -> str:
    """A wording that doesn't end on a word of some choice, which an echo would pick."""
    wordings = language.file.sentences[sentence]
    labels = language.words(split_camel_case(" ".join(choice.label for choice in field.choices)))
    keys = (language.stem_of, language.sound_of)  # "be" would pick "Plan B"
    taken = {key(word) for word in labels for key in keys}
    safe = [
        text
        for text in wordings
        if taken.isdisjoint(key(word) for word in language.words(text)[-1:] for key in keys)
    ] or wordings
    return safe[attempt % len(safe)]


def _read_back(question: Question, language: Language) -> str:
    field, heard = question.field, _heard(question.proposed, question.field, language)
    if question.stage is Stage.READING_BACK:
        return heard
    action = language.say("risk", label=_asked(field, language))
    return action if isinstance(field, Confirm) else _joined(action, heard)


def _heard(answer: Answer | None, field: Field, language: Language) -> str:
    match answer:
        case ConfirmAnswer(value=value):
            label = _asked(field, language)
            return language.say("heard_yes" if value else "heard_no", label=label)
        case SingleSelectAnswer(other_text=str(text)):
            return language.say("heard_choice", label=_name(text, language))
        case SingleSelectAnswer(selected_id=chosen):
            return language.say("heard_choice", label=_names([chosen], field, language))
        case MultiSelectAnswer(selected_ids=chosen_ids) if chosen_ids:
            return language.say("heard_selection", labels=_names(chosen_ids, field, language))
        case ReorderAnswer(ordered_ids=ordered, removed_ids=removed):
            kept = language.say("heard_order", labels=_names(ordered, field, language))
            dropped = language.say("reorder_removed", labels=_names(removed, field, language))
            return _joined(kept if ordered else "", dropped if removed else "")
        case EditTextAnswer(text=text) if text.strip():
            return language.say("heard_text", text=_draft(answer, field, language))
        case EditTextAnswer():
            return language.say("heard_empty_text")
        case _:
            return language.say("heard_nothing_selected")


def _draft(answer: EditTextAnswer, field: Field, language: Language) -> str:
    markdown = isinstance(field, EditText) and field.format == "markdown"
    return as_sentence(spoken(answer.text, language, markdown=markdown))


def _names(ids: Sequence[str], field: Field, language: Language) -> str:
    labels = {choice.id: choice.label for choice in field.choices}
    return _and([_name(labels[choice_id], language) for choice_id in ids], language)


def _and(names: Sequence[str], language: Language) -> str:
    if len(names) < 2:
        return "".join(names)
    return language.say("and", most=", ".join(names[:-1]), last=names[-1])


def _name(label: str, language: Language) -> str:
    return spoken(label, language).rstrip(".,;:!?…")


def _asked(field: Field, language: Language) -> str:
    return _sentence(field.presentation.spoken if field.presentation else field.label, language)


def _sentence(text: str | None, language: Language) -> str:
    return as_sentence(spoken(text, language)) if text else ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
