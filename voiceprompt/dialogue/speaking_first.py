"""What a person may say while no question is asked. None of it can become an answer."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from voiceprompt.dialogue.question import Heard, Question
from voiceprompt.dialogue.understanding.grammar.parser import Slots, parse
from voiceprompt.dialogue.understanding.grammar.reply import Unclear, prepare
from voiceprompt.dialogue.view import View
from voiceprompt.language import Language
from voiceprompt.language.speech import as_sentence, seconds_to_say, spoken, unspeakable
from voiceprompt.prompt.request import Prompt, parse_prompt
from voiceprompt.routing.policy import Policy
from voiceprompt.routing.script import script_of

_MOST_LISTED = 4
_LONGEST_SUBJECT_SECONDS = 8


class Command(StrEnum):
    LIST = "first_list"
    AGAIN = "first_again"
    MUTE = "first_mute"
    STRAY_REPLY = "stray_reply"  # whoever said it must be told that it counted for nothing


_COMMANDS = {
    "first_list": Command.LIST,
    "first_again": Command.AGAIN,
    "first_mute": Command.MUTE,
    "yes": Command.STRAY_REPLY,
    "no": Command.STRAY_REPLY,
}


class Waiting(NamedTuple):
    project: str
    prompt: Prompt
    policy: Policy
    view: View


def listening_question(policy: Policy) -> Question:
    """Tells a recognizer what to expect. It belongs to no caller's prompt."""
    options = list(policy.language.file.sentences["likely_first"])
    field = {"type": "singleSelect", "id": "command", "label": "?", "options": options}
    prompt = parse_prompt({"fields": [field]})
    return Question(prompt, prompt.fields[0], policy)


def command_in(heard: Heard, policy: Policy) -> Command | None:
    """Only the lead word and one command, with nothing else said around them."""
    evidence: dict[Command | None, float] = defaultdict(float)
    for hypothesis in () if heard.overran else heard.hypotheses:
        evidence[_command(hypothesis.text, policy)] += hypothesis.confidence
    needed = policy.confidence.no  # as little as for a refusal, since these approve nothing either
    return next((each for each, share in evidence.items() if share >= needed), None)


def whats_waiting(waiting: Sequence[Waiting], policy: Policy) -> str:
    language = policy.language
    said = [_one_waiting(each, language) for each in waiting[:_MOST_LISTED]]
    if len(waiting) > _MOST_LISTED:
        said.append(language.say("first_in_all", count=len(waiting)))
    if any(each.view.can_ask_aloud for each in waiting):
        said.append(language.say("first_hint", word=spoken(policy.dialogue.lead_word, language)))
    else:
        said.append(language.say("first_on_screen"))
    return " ".join(said)


def _command(text: str, policy: Policy) -> Command | None:
    try:
        reply = prepare(text, policy.language, policy.dialogue.lead_word)
    except Unclear:
        return None
    clauses = parse((*_COMMANDS, "filler", "request"), Slots(reply))
    meant = {_COMMANDS[clause.meaning] for clause in clauses if clause.meaning in _COMMANDS}
    return meant.pop() if len(meant) == 1 else None


def _one_waiting(waiting: Waiting, language: Language) -> str:
    project = spoken(waiting.project, language)
    who = language.say("first_project", project=project) if project else language.say("first_one")
    fields = waiting.view.fields
    unanswered = [field for field in waiting.prompt.fields if fields[field.id].answer is None]
    subject = script_of(unanswered[0], waiting.policy).question if unanswered else ""
    if (
        unspeakable(subject, language)
        or seconds_to_say(subject, language) > _LONGEST_SUBJECT_SECONDS
    ):
        return who
    return f"{who} {as_sentence(spoken(subject, language))}".strip()
