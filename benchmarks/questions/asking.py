"""One call of AskUserQuestion, answered by a person who names an option as they heard it."""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path

from voiceprompt import Dialogue, Heard, actions, events, load_policy
from voiceprompt.agents import agent_named
from voiceprompt.agents.hooks.prompts import prompt_for
from voiceprompt.dialogue.question import Stage
from voiceprompt.dialogue.subject import second_word
from voiceprompt.language.speech import spoken
from voiceprompt.routing.script import script_of

FILES = sorted(Path(__file__).parent.glob("*.toml"))


@dataclass
class Result:
    said: list[str]  # with every read-back and second asking
    by_voice: bool
    wrong: bool
    reason: str

    @property
    def words(self):
        return len(" ".join(self.said).split())


def calls_in(path):
    for questions in tomllib.loads(path.read_text("utf-8")).values():
        yield [
            question
            | {"options": [{"label": k, "description": v} for k, v in question["options"].items()]}
            for question in questions
        ]


def ask(questions):
    policy = load_policy("default")
    payload = {"hook_event_name": "PreToolUse", "tool_name": "AskUserQuestion", "cwd": "."}
    event = agent_named("claude-code").read(payload | {"tool_input": {"questions": questions}})
    prompt = prompt_for(event, policy, "project").prompt
    wanted = {f.id: random.Random(f.label).choice(f.choices).id for f in prompt.fields}
    dialogue = Dialogue(prompt, policy)
    done = dialogue.start()
    while turn := dialogue.turn:
        reply = _reply(turn.question, wanted[turn.question.field.id])
        done += dialogue.handle(events.Reply(turn.id, Heard.from_text(reply)))
    fields = dialogue.view().fields
    return Result(
        said=[getattr(a, "turn", a).text for a in done if isinstance(a, actions.Ask | actions.Say)],
        by_voice=dialogue.status == "answered",
        wrong=any(f.answer and f.answer.chosen_ids != {wanted[id]} for id, f in fields.items()),
        reason=" ".join(field.reason for field in fields.values() if field.channel == "screen"),
    )


def _reply(question, option_id):
    language = question.policy.language
    if question.stage is Stage.ASKING:
        return spoken(script_of(question.field, question.policy).entries[option_id].label, language)
    if question.proposed is None or question.proposed.chosen_ids != {option_id}:
        return "no"
    return second_word(question, language) if question.stage is Stage.CONFIRMING_RISK else "yes"
