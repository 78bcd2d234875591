"""What is said in a turn. The sentences themselves are in the language file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from voiceprompt.dialogue.question import Interpretation, Outcome, Question, Stage
from voiceprompt.dialogue.subject import (
    grants_offered,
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
from voiceprompt.routing.script import Entry, script_of

_MOST_NAMED_FIELDS = 3
_LONGEST_NAMED_LABEL = 60
_SHORTEST_BARE_QUESTION = 3
_VERDICTS = ("yes", "carry_on", "loose_yes", "approval", "faint_yes", "no", "stop", "cancel")
_AFTER = {Outcome.SILENCE: "after_silence", Outcome.UNCLEAR: "after_unclear"}
_HELP = {
    "confirm": "help_confirm",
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
    NOTHING_SENT = "nothing_sent"
    NO_SCREEN = "no_screen"
    FROM_PROJECT = "from_project"  # takes the project's name
    TAKEN = "taken"  # takes the chosen option's label


def opening(prompt: Prompt, policy: Policy) -> str:
    language = policy.language
    return _joined(_sentence(prompt.title, language), _sentence(prompt.intro, language))


def question(
    question: Question, *, attempt: int = 0, after: Interpretation | None = None
) -> Wording:
    """The turn's words. A later attempt first says what went wrong, and is shorter."""
    preface = _preface(after, attempt, question.policy.language)
    return _after(preface, _turn(question, attempt, again=attempt > 0))


def help(question: Question, told: str = "") -> Wording:
    """What was asked for, or else what can be said now. It then asks again."""
    if told:
        return _after(told, _turn(question, 0, again=True))
    language, lead = question.policy.language, question.policy.dialogue.lead_word
    advice = [language.say(sentence) for sentence in _advice(question)]
    lead_advice = lead and language.say("hint_lead_word", word=spoken(lead, language))
    preface = _joined(*advice, lead_advice, language.say("help_commands"))
    return _after(preface, _turn(question, 0, again=question.field.is_optional))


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


def entries(question: Question, language: Language, *, again: bool = False) -> str:
    """The numbered choices, as a question reads them out."""
    script = script_of(question.field, question.policy)
    choices = [script.entries[choice.id] for choice in listed(question)]
    names = [_entry_name(entry, language) for entry in choices]
    # "1, 2 replicas" would be heard as two numbers, and so would "2 point 4. 4, nightly".
    edges = [name[:1] for name in names] + [name[-1:] for name in names[:-1]]
    entry = "numeric_entry" if any(map(str.isdecimal, edges)) else "entry"
    said = []
    for number, (name, choice) in enumerate(zip(names, choices, strict=True), 1):
        said.append(language.say(entry, number=number, label=name))
        if choice.risky or not (again or script.brief):
            said.append(_sentence(choice.description, language))
    return _joined(*said)


def _entry_name(entry: Entry, language: Language) -> str:
    name = ", ".join(_name(text, language) for text in (entry.label, entry.badge) if text)
    return language.say("recommended", label=name) if entry.recommended else name


def _turn(question: Question, attempt: int, *, again: bool) -> Wording:
    field, policy, language = question.field, question.policy, question.policy.language
    if question.stage.reads_back:
        text = _joined(_read_back(question, language), closing(question, attempt))
        return Wording(text, len(text))
    script, risky = script_of(field, policy), is_risky(field, policy, question.prompt)
    head, description = _sentence(script.question, language), script.description
    if again and not risky and (field.choices or _is_a_document(field)):
        head, description = "" if field.is_optional else _closing_question(head), ""
    text = _joined(
        head,
        _sentence(description, language),
        "" if is_dictation(question) else _contents(question, language, again=again),
        "" if again or is_dictation(question) else _offers(question, language),
        closing(question, attempt),
    )
    return Wording(text, len(text if risky or risky_choices(field, policy) else head))


def _after(preface: str, words: Wording) -> Wording:
    text = _joined(preface, words.text)
    return Wording(text, len(text) - len(words.text) + words.must_hear_chars)


def _is_a_document(field: Field) -> bool:
    """Whether its question only sums up a longer text, such as a plan."""
    topics = field.presentation.topics if field.presentation else ()
    return any(topic.kind == "all" for topic in topics)


def _closing_question(said: str) -> str:
    """The last sentence, if that is the question and the rest led up to it."""
    *lead, last = re.split(r"(?<=\w\w[.!]) (?=[A-Z])", said)
    return last if lead and last.endswith("?") and last.count(" ") > 1 else said


def _offers(question: Question, language: Language) -> str:
    """What there is besides the choices that were read out."""
    field, script = question.field, script_of(question.field, question.policy)
    offers = []
    if any(script.said_of(entry) != entry.description for entry in script.entries.values()):
        offers.append("details_on_request")
    elif getattr(field, "allow_other", False):
        offers.append("select_other")
    if any(choice.preview for choice in field.choices):
        offers.append("previews_on_request")
    return _joined(*map(language.say, offers))


def _advice(question: Question) -> list[str]:
    field = question.field
    if field.is_optional:
        return ["help_send" if question.stage.reads_back else "help_instruction"]
    if question.stage is Stage.READING_BACK:
        return ["help_read_back"]
    if question.stage is Stage.CONFIRMING_RISK or is_dictation(question):
        return []  # the question itself says all that there is to say
    advice = [_HELP[field.type] + _limited(field)]
    advice += ["select_other"] * getattr(field, "allow_other", False)
    advice += ["help_topics"] * bool(field.presentation and field.presentation.topics)
    return advice + ["help_grants"] * bool(grants_offered(question))


def _limited(field: Field) -> str:
    """The ending of a sentence's key, where "all" or "none" would be refused."""
    if not isinstance(field, MultiSelect):
        return ""
    too_many = field.max_selected is not None and field.max_selected < len(field.items)
    return "_limited" if field.min_selected or too_many else ""


def _preface(after: Interpretation | None, attempt: int, language: Language) -> str:
    if after is None:
        return ""
    if after.outcome is Outcome.REJECT:
        return language.say("after_reject")
    if after.outcome in _AFTER:
        return after.hint or language.say(_AFTER[after.outcome], max(attempt - 1, 0))
    return ""


def _contents(question: Question, language: Language, *, again: bool) -> str:
    field, note = question.field, ""
    match value := starting_value(question):
        case EditTextAnswer():
            return language.say("text_draft", text=_draft(value, field, language))
        case MultiSelectAnswer(selected_ids=ids) if ids:
            note = language.say("multi_selected", labels=_names(ids, question))
        case ReorderAnswer(removed_ids=ids) if ids:
            note = language.say("reorder_removed", labels=_names(ids, question))
    return _joined(entries(question, language, again=again), note)


def closing(question: Question, attempt: int) -> str:
    """How a turn ends: the words that are likeliest to come back through the microphone."""
    language = question.policy.language
    if question.field.is_optional:
        return language.say("send_how" if question.stage.reads_back else "instruction_how")
    if question.stage is Stage.READING_BACK:
        return language.say("read_back_how", attempt)
    if question.stage is Stage.CONFIRMING_RISK:
        return language.say("risk_how", attempt, word=second_word(question, language))
    if is_dictation(question):
        return language.say("dictate_how", attempt)
    match field := question.field:
        case Confirm():
            return _how_to_confirm(field, attempt, question.policy)
        case SingleSelect():
            return _safe_wording("select_how", attempt, field, language)
        case MultiSelect():
            return _safe_wording(f"multi_how{_limited(field)}", attempt, field, language)
        case Reorder():
            return _safe_wording("reorder_how", attempt, field, language)
        case EditText():
            return language.say("text_how", attempt)


def _how_to_confirm(field: Confirm, attempt: int, policy: Policy) -> str:
    language, script = policy.language, script_of(field, policy)
    if has_own_labels(field):
        yes, no = _name(field.confirm_label, language), _name(field.deny_label, language)
        return language.say("confirm_labels", attempt, yes=yes, no=no)
    if script.description or not _needs_no_advice(script.question, field, language):
        return language.say("confirm_how", attempt)
    return language.say("confirm_how", attempt - 1) if attempt else ""


def _needs_no_advice(label: str, field: Confirm, language: Language) -> bool:
    """Whether the label is plainly a question, and no echo of its end could answer it."""
    words = language.words(label)
    verbs = language.classes["verb"] | language.classes["stopping_verb"]
    verbs &= set(language.words(field.label))  # a reply may repeat only these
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
    field, answer = question.field, question.proposed
    for grant in grants_offered(question):
        if isinstance(answer, ConfirmAnswer) and answer.grant == grant.id:
            return _sentence(grant.spoken, language)
    note = question.note and language.say("heard_note", text=_sentence(question.note, language))
    if question.stage is Stage.READING_BACK:
        return _joined(_heard_with_ahead(question, language), note)
    action = language.say("risk", label=_asked(question))
    return _joined(action, "" if isinstance(field, Confirm) else _heard(question, language), note)


def _heard_with_ahead(question: Question, language: Language) -> str:
    """All that one breath answered. Plain choices share a sentence: "I heard large, and latte"."""
    parts = [question] + [
        replace(question, field=question.prompt.field(field_id), proposed=answer)
        for field_id, answer in question.ahead
    ]
    chosen = [each.proposed for each in parts if isinstance(each.proposed, SingleSelectAnswer)]
    if len(chosen) < len(parts):
        return _joined(*(_heard(each, language) for each in parts))
    names = [
        _names([] if answer.other_text else [answer.selected_id], each, answer.other_text)
        for each, answer in zip(parts, chosen, strict=True)
    ]
    return language.say("heard_choice", label=_and(names, language))


def _heard(question: Question, language: Language) -> str:
    match answer := question.proposed:
        case ConfirmAnswer(value=value):
            return language.say("heard_yes" if value else "heard_no", label=_asked(question))
        case SingleSelectAnswer(other_text=str(text)):
            return language.say("heard_choice", label=_name(text, language))
        case SingleSelectAnswer(selected_id=chosen):
            return language.say("heard_choice", label=_names([chosen], question))
        case MultiSelectAnswer(selected_ids=ids, other_text=other) if ids or other:
            return language.say("heard_selection", labels=_names(ids, question, other))
        case ReorderAnswer(ordered_ids=ordered, removed_ids=removed):
            kept = language.say("heard_order", labels=_names(ordered, question))
            dropped = language.say("reorder_removed", labels=_names(removed, question))
            return _joined(kept if ordered else "", dropped if removed else "")
        case EditTextAnswer(text=text) if text.strip():
            sentence = "heard_instruction" if question.field.is_optional else "heard_text"
            return language.say(sentence, text=_draft(answer, question.field, language))
        case EditTextAnswer():
            return language.say("heard_empty_text")
        case _:
            return language.say("heard_nothing_selected")


def _draft(answer: EditTextAnswer, field: Field, language: Language) -> str:
    markdown = isinstance(field, EditText) and field.format == "markdown"
    return as_sentence(spoken(answer.text, language, markdown=markdown))


def _names(ids: Sequence[str], question: Question, other: str | None = None) -> str:
    language, script = question.policy.language, script_of(question.field, question.policy)
    labels = [*(script.entries[choice_id].label for choice_id in ids), other]
    return _and([_name(label, language) for label in labels if label], language)


def _and(names: Sequence[str], language: Language) -> str:
    if len(names) < 2:
        return "".join(names)
    return language.say("and", most=", ".join(names[:-1]), last=names[-1])


def _name(label: str, language: Language) -> str:
    return spoken(label, language).rstrip(".,;:!?…")


def _asked(question: Question) -> str:
    field, policy = question.field, question.policy
    said = _sentence(script_of(field, policy).question, policy.language)
    return _closing_question(said) if _is_a_document(field) else said


def _sentence(text: str | None, language: Language) -> str:
    return as_sentence(spoken(text, language)) if text else ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
